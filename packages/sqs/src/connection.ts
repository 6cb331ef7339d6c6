import { SQSClient, type SQSClientConfig } from '@aws-sdk/client-sqs';
import { abortable, sleep, systemClock } from '@redeliver/core/driver';
import { reconnectDelayMs } from '@redeliver/core/internal';
import { classify, isWorthRepeating } from './errors.ts';
import type { Settings } from './options.ts';
import { useFastPath } from './protocol/fast-path.ts';
import { HttpPool } from './protocol/http.ts';

/** Any of the SDK's commands, known by its output. */
interface Command<Output> {
  resolveMiddleware(...parameters: never[]): (input: never) => Promise<{ output: Output }>;
}

type AnyCommand = Parameters<SQSClient['send']>[0];

/** For a request that SQS did not act on. `provision` makes a dozen, and one that is throttled must not fail them all. */
const TRIES = 3;

const DEFAULTS: SQSClientConfig = {
  // Core retries, and knows what is safe to repeat.
  maxAttempts: 1,
  // These two save 40% of the SDK's CPU time. TLS and the request's signature already cover the bytes.
  cacheMiddleware: true,
  md5: false,
  // A signed request goes only where the user pointed it.
  useQueueUrlAsEndpoint: false,
};

function clientOf(config: SQSClientConfig): SQSClient {
  const pool = new HttpPool();
  const client = new SQSClient({ ...DEFAULTS, requestHandler: pool.handlerOptions, ...config });
  // Any other setting may be one that the fast path would skip, such as a proxy or a logger. In Lambda the SDK adds each
  // invocation's trace header.
  const plain = Object.keys(config).every((name) => ['region', 'endpoint', 'credentials'].includes(name));
  if (plain && !process.env.AWS_LAMBDA_FUNCTION_NAME) useFastPath(client, pool);
  return client;
}

/** The SDK's client, with coded errors. */
export class Connection {
  /** For messages. */
  readonly server: string;
  readonly #settings: Settings;
  #own: SQSClient | undefined;
  #hadCredentials = false;

  constructor(settings: Settings) {
    const { endpoint, region } = settings.config;
    this.server =
      typeof endpoint === 'string' ? `SQS at ${endpoint}` : `SQS${typeof region === 'string' ? ` in ${region}` : ''}`;
    this.#settings = settings;
  }

  /** `cached` must be false for a command with middleware of its own, which the SDK's cache would ignore. */
  async call<Output>(queue: string, command: Command<Output>, signal: AbortSignal, cached = true): Promise<Output> {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      try {
        const output = await abortable(this.#send(command as unknown as AnyCommand, signal, cached), signal);
        this.#hadCredentials = true;
        return output as Output;
      } catch (thrown) {
        signal.throwIfAborted();
        if (tries === TRIES || !isWorthRepeating(thrown))
          throw classify(thrown, this.server, queue, this.#hadCredentials);
      }
      await sleep(systemClock, reconnectDelayMs(tries), signal);
    }
  }

  #send(command: AnyCommand, abortSignal: AbortSignal, cached: boolean): Promise<unknown> {
    const { client, config } = this.#settings;
    if (client) return client.send(command, { abortSignal });
    this.#own ??= clientOf(config);
    // A signal would turn the SDK's cache off. An abandoned request ends with its socket's timeout, or with `close`.
    return this.#own.send(command, cached ? undefined : { abortSignal });
  }

  close(): void {
    this.#own?.destroy();
  }
}
