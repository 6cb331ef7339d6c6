import type { Socket } from 'node:net';
import { abortable, accessDenied, RedeliverError, unreachable } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import type { ISocketFactory } from 'kafkajs';
import { ConnectionError, NoResponse } from './errors.ts';
import type { Settings } from './options.ts';
import { type RawRequest, Reader, Writer } from './protocol/codec.ts';
import { type Address, defaultSocketFactory, openTransport, type Transport } from './protocol/internals.ts';
import type { Requests } from './protocol/requests.ts';

export interface ConnectionOwner {
  /** A response is overdue. Called every second until it arrives or times out. */
  slow(connection: Connection): void;
  ended(connection: Connection): void;
}

const SLOW_MS = 1000;

export const hostAndPort = ({ host, port }: Address): string => `${host}:${port}`;

/**
 * One socket to one broker. It does not reconnect. A broker processes a socket's requests one after another, so a
 * request that blocks for long, such as a fetch or a join, needs a connection of its own.
 */
export class Connection {
  readonly address: Address;
  readonly #name: string;
  readonly #timeoutMs: number;
  readonly #owner: ConnectionOwner;
  readonly #transport: Promise<Transport>;
  readonly #waiting = new Set<(cause: unknown) => void>();
  readonly #ended = new AbortController();
  #socket: Socket | undefined;
  #throttledUntil = 0;

  constructor(address: Address, client: Settings['client'], owner: ConnectionOwner) {
    this.address = address;
    this.#name = `Kafka at ${hostAndPort(address)}`;
    this.#timeoutMs = client.requestTimeout;
    this.#owner = owner;
    const socketFactory: ISocketFactory = (target) => {
      this.#socket = (client.socketFactory ?? defaultSocketFactory)(target);
      return this.#socket
        .setNoDelay(true)
        .on('error', (cause) => this.close(cause))
        .on('close', () =>
          this.close(new Error('it closed the connection, as it also does when TLS or SASL is missing')),
        );
    };
    const connecting = abortable(
      openTransport(address, { ...client, socketFactory }, this.#throttled),
      this.#ended.signal,
    );
    this.#transport = this.#within(connecting, client.connectionTimeout);
    this.#transport.catch((cause) => this.close(cause));
  }

  get ended(): boolean {
    return this.#ended.signal.aborted;
  }

  /** For how much longer a quota makes the broker ignore this connection. */
  get throttledMs(): number {
    return Math.max(0, this.#throttledUntil - performance.now());
  }

  /** After `timeoutMs` the connection closes, with a `NoResponse` about `api` as the cause. */
  async request<A extends keyof Requests>(api: A, parameters: Requests[A][0], timeoutMs = this.#timeoutMs) {
    const transport = await this.#transport;
    return this.#within(transport.request(api, parameters), timeoutMs, api) as Promise<Requests[A][1]>;
  }

  async rawRequest<T>({ api, versions, flexibleFrom, blocksMs, write, read }: RawRequest<T>): Promise<T> {
    const version = await this.versionOf(api, versions);
    const transport = await this.#transport;
    this.#ended.signal.throwIfAborted();
    const flexible = version >= (flexibleFrom ?? Number.POSITIVE_INFINITY);
    // The header before the body is a structure too.
    const request = new Writer(version, flexible).endStruct();
    write(request);
    const answer = transport.rawRequest(api, version, request.endStruct().parts);
    const bytes = await this.#within(answer, this.#timeoutMs, api, blocksMs);
    return read(new Reader(bytes, version, flexible).endStruct(), this.#throttled);
  }

  async supports(api: string, version: number): Promise<boolean> {
    return (await this.#transport).supports(api, version);
  }

  /** The first of these versions that the broker knows. Throws `UNSUPPORTED` if it knows none. */
  async versionOf(api: string, versions: readonly number[]): Promise<number> {
    const transport = await this.#transport;
    const version = versions.find((each) => transport.supports(api, each));
    if (version !== undefined) return version;
    const fix =
      'Use Kafka 2.3 or later. Azure Event Hubs is not supported, since it speaks only a part of the protocol.';
    throw new RedeliverError('UNSUPPORTED', `${this.#name} lacks version ${versions.at(-1)} of ${api}. ${fix}`);
  }

  /** Destroys the socket, and rejects the requests in flight. */
  close(cause: unknown = new Error('the connection was closed')): void {
    if (this.ended) return;
    this.#ended.abort(this.#explain(cause));
    // With an error, so that kafkajs clears its timers.
    this.#socket?.destroy(new Error('closed'));
    for (const fail of this.#waiting) fail(this.#ended.signal.reason);
    this.#owner.ended(this);
  }

  readonly #throttled = (forMs: number): void => {
    if (forMs > 0) this.#throttledUntil = Math.max(this.#throttledUntil, performance.now() + forMs);
  };

  /** Rejects and closes the connection after `timeoutMs`, not counting `blocksMs` or time spent throttled by a quota. */
  #within<T>(answer: Promise<T>, timeoutMs: number, api?: string, blocksMs = 0): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const expectedAt = performance.now() + blocksMs;
      const look = (): void => {
        const leftMs = Math.max(expectedAt, this.#throttledUntil) + timeoutMs - performance.now();
        timer = setTimeout(look, Math.max(0, Math.min(leftMs, SLOW_MS)));
        if (leftMs <= 0) this.close(new NoResponse(`no answer within ${formatMs(timeoutMs)}`, api));
        else if (leftMs < timeoutMs) this.#owner.slow(this);
      };
      let timer = setTimeout(look, blocksMs + Math.min(timeoutMs, SLOW_MS));
      const settle = <V>(to: (value: V) => void, value: V): void => {
        clearTimeout(timer);
        this.#waiting.delete(fail);
        to(value);
      };
      const fail = (cause: unknown): void => settle(reject, this.#explain(cause));
      this.#waiting.add(fail);
      answer.then((value) => settle(resolve, value), fail);
      if (this.ended) fail(this.#ended.signal.reason);
    });
  }

  #explain(cause: unknown): RedeliverError {
    if (cause instanceof RedeliverError) return cause;
    const { name, type, message } = cause as { name?: string; type?: string; message?: string };
    // kafkajs also blames the credentials for a connection that drops during SASL.
    const refused =
      /SASL/.test(`${name}${type}`) && !/Closed connection|Connection error|Not connected/.test(`${message}`);
    if (refused) return accessDenied(this.#name, cause);
    return new ConnectionError('BROKER_UNREACHABLE', unreachable(this.#name, cause).message, { cause });
  }
}
