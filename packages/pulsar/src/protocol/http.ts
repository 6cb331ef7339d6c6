import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { accessDenied, RedeliverError, unreachable } from '@redeliver/core/driver';
import { withDeadline } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { firstAnswer } from './first-answer.ts';
import { tlsOptions } from './tls.ts';

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const TIMEOUT_MS = 30_000;
/** How long a host may be silent before the next is asked too. */
const NEXT_HOST_AFTER_MS = 2000;
const MAX_REDIRECTS = 10;
/** Shorter than the server's idle limit, so that it never closes a socket just as we use it. */
const POOL = { keepAlive: true, timeout: 5000, maxSockets: 16 };

/** Requests to the admin API. `fetch` would drop the credentials when one broker redirects to a topic's owner. */
export class AdminHttp {
  readonly #settings: Settings;
  #agent: http.Agent | undefined;
  /** The one that answered last comes first. */
  #hosts: readonly string[];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#hosts = settings.admin;
  }

  /** Asks the host that answered last, and the next one too if that fails or is slow. Every request is safe to repeat. */
  async request(method: string, path: string, signal: AbortSignal, body?: unknown): Promise<Answer> {
    if (this.#hosts.length === 0) {
      const message = `This needs Pulsar's admin API. Add its address to the URL, as in "?admin=http://localhost:8080".`;
      throw new RedeliverError('INVALID_OPTION', message);
    }
    const answered = new AbortController();
    const ask = (host: string): Promise<Answer> =>
      withDeadline(TIMEOUT_MS, answered.signal, (within) => this.#request(host, method, path, within, body));
    try {
      return await withDeadline(TIMEOUT_MS, signal, () => firstAnswer(this.#hosts, NEXT_HOST_AFTER_MS, ask));
    } finally {
      answered.abort();
    }
  }

  close(): void {
    this.#agent?.destroy();
  }

  async #request(admin: string, method: string, path: string, signal: AbortSignal, body: unknown): Promise<Answer> {
    const transport = admin.startsWith('https:') ? https : http;
    this.#agent ??= new transport.Agent({ ...POOL, ...tlsOptions(this.#settings) });
    const options = { method, signal, agent: this.#agent, headers: await this.#headers() };
    const name = `Pulsar's admin API at ${admin}`;

    let url = new URL(path, `${admin}/admin/v2/`);
    for (let redirects = 0; ; redirects++) {
      let response: IncomingMessage;
      let answer: Answer;
      try {
        // The transport refuses a redirect to another protocol, so credentials never leave TLS.
        const request = transport.request(url, options).on('error', () => {});
        [response] = await once(request.end(JSON.stringify(body)), 'response');
        answer = { status: response.statusCode ?? 0, headers: response.headers, body: await buffer(response) };
      } catch (cause) {
        throw signal.aborted ? signal.reason : unreachable(name, cause);
      }
      if (answer.status === 401 || answer.status === 403) throw accessDenied(name, new Error(`HTTP ${answer.status}`));
      if (answer.status !== 307 || !response.headers.location || redirects === MAX_REDIRECTS) {
        this.#hosts = [admin, ...this.#hosts.filter((host) => host !== admin)];
        return answer;
      }
      url = new URL(response.headers.location, url);
    }
  }

  async #headers(): Promise<Record<string, string>> {
    const { token, basic, adminHeaders } = this.#settings;
    return {
      'content-type': 'application/json',
      ...(basic && { authorization: `Basic ${Buffer.from(`${basic.username}:${basic.password}`).toString('base64')}` }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...(await adminHeaders?.()),
    };
  }
}
