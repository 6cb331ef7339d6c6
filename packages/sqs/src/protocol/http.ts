import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';

export interface HttpRequest {
  readonly method: string;
  readonly protocol: string;
  readonly hostname: string;
  readonly port?: number | undefined;
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly body?: Buffer;
}

export interface HttpResponse {
  readonly statusCode: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const CONNECT_MS = 5000;
/** Longer than the longest poll. */
const SILENCE_MS = 30_000;
// Every subscription keeps a poll open, so a fixed number of sockets would let polls starve deletes.
const AGENT = { keepAlive: true, maxSockets: Number.POSITIVE_INFINITY };

/** The sockets of a client that the driver has made. The SDK's own HTTP handler shares them. */
export class HttpPool {
  readonly #httpAgent = new http.Agent(AGENT);
  readonly #httpsAgent = new https.Agent(AGENT);

  /** For the SDK's `requestHandler`. Destroying the client destroys the agents. */
  get handlerOptions() {
    return {
      connectionTimeout: CONNECT_MS,
      socketTimeout: SILENCE_MS,
      httpAgent: this.#httpAgent,
      httpsAgent: this.#httpsAgent,
    };
  }

  /** `request` is looked up at each call, since proxy libraries and tracers wrap it. */
  send({ method, protocol, hostname, port, path, headers, body }: HttpRequest): Promise<HttpResponse> {
    const [transport, agent] = protocol === 'https:' ? [https, this.#httpsAgent] : [http, this.#httpAgent];
    const host = hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
    return new Promise((resolve, reject) => {
      const request = transport.request(
        { method, host, port, path, headers, agent, timeout: CONNECT_MS },
        (response) => {
          const { statusCode = 0, headers } = response;
          const chunks: Buffer[] = [];
          response.on('error', reject).on('data', (chunk) => chunks.push(chunk));
          response.on('end', () => resolve({ statusCode, headers, body: Buffer.concat(chunks) }));
        },
      );
      // This timeout replaces the first once the socket is connected.
      request.setTimeout(SILENCE_MS, () => request.destroy(timedOut()));
      request.on('error', reject).end(body);
    });
  }
}

const timedOut = (): Error => Object.assign(new Error('The connection timed out'), { name: 'TimeoutError' });
