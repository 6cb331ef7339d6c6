import type { Socket } from 'node:net';
import { abortable, accessDenied, RedeliverError, unreachable } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import type { ISocketFactory } from 'kafkajs';
import type { Settings } from './options.ts';
import {
  type Address,
  type Channel,
  type Decoder,
  defaultSocketFactory,
  dial,
  type Encoder,
} from './protocol/internals.ts';
import type { Requests } from './protocol/requests.ts';

/**
 * One socket to one broker, which is never opened again once it has ended. A broker answers a socket's requests one
 * after another, so whatever may block for long needs its own.
 */
export class Connection {
  readonly address: Address;
  readonly #name: string;
  readonly #timeoutMs: number;
  readonly #channel: Promise<Channel>;
  readonly #waiting = new Set<(cause: unknown) => void>();
  readonly #ended = new AbortController();
  #socket: Socket | undefined;

  constructor(address: Address, client: Settings['client']) {
    this.address = address;
    this.#name = `Kafka at ${address.host}:${address.port}`;
    this.#timeoutMs = client.requestTimeout;
    const socketFactory: ISocketFactory = (target) => {
      this.#socket = (client.socketFactory ?? defaultSocketFactory)(target);
      return this.#socket
        .setNoDelay(true)
        .on('error', (cause) => this.close(cause))
        .on('close', () =>
          this.close(new Error('it closed the connection, as it also does when TLS or SASL is missing')),
        );
    };
    this.#channel = abortable(dial(address, { ...client, socketFactory }), this.#ended.signal);
    this.#within(client.connectionTimeout, () => this.#channel).catch((cause) => this.close(cause));
  }

  get ended(): boolean {
    return this.#ended.signal.aborted;
  }

  request<A extends keyof Requests>(api: A, parameters: Requests[A][0], timeoutMs = this.#timeoutMs) {
    return this.#within(timeoutMs, (channel) => channel.request(api, parameters)) as Promise<Requests[A][1]>;
  }

  /** `blocksMs` is how long the request asks the broker to wait. */
  exchange(api: string, version: number, body: Encoder, blocksMs = 0): Promise<Decoder> {
    return this.#within(this.#timeoutMs + blocksMs, (channel) => {
      if (channel.supports(api, version)) return channel.exchange(api, version, body);
      throw new RedeliverError(
        'UNSUPPORTED',
        `${this.#name} lacks version ${version} of ${api}. Use Kafka 2.3 or later.`,
      );
    });
  }

  /** Drops the socket, and fails the requests that are open. */
  close(cause: unknown = new Error('the connection was closed')): void {
    if (this.ended) return;
    this.#ended.abort(this.#explain(cause));
    // With an error, so that kafkajs clears its timers.
    this.#socket?.destroy(new Error('closed'));
    for (const fail of this.#waiting) fail(this.#ended.signal.reason);
  }

  #within<T>(timeoutMs: number, call: (channel: Channel) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#ended.signal.throwIfAborted();
      const timer = setTimeout(() => this.close(new Error(`no answer within ${formatMs(timeoutMs)}`)), timeoutMs);
      const settle = <V>(to: (value: V) => void, value: V): void => {
        clearTimeout(timer);
        this.#waiting.delete(fail);
        to(value);
      };
      const fail = (cause: unknown): void => settle(reject, this.#explain(cause));
      this.#waiting.add(fail);
      this.#channel.then(call).then((value) => settle(resolve, value), fail);
    });
  }

  #explain(cause: unknown): RedeliverError {
    if (cause instanceof RedeliverError) return cause;
    const { name, type, message } = cause as { name?: string; type?: string; message?: string };
    // kafkajs also blames the credentials for a connection that drops during SASL.
    const refused =
      /SASL/.test(`${name}${type}`) && !/Closed connection|Connection error|Not connected/.test(`${message}`);
    return refused ? accessDenied(this.#name, cause) : unreachable(this.#name, cause);
  }
}
