import {
  abortable,
  allEnd,
  notProvisioned,
  RedeliverError,
  type Result,
  resultOf,
  tooLarge,
} from '@redeliver/core/driver';
import { chunks, Lazy } from '@redeliver/core/internal';
import { type Connection, closeChannel } from '../connection.ts';
import { classify, sizeLimitIn } from '../errors.ts';
import { Confirms } from './confirms.ts';
import type { Publication } from './frames.ts';

/** The default exchange, which routes by queue name. */
export const DEFAULT_EXCHANGE = '';

const CHUNK = { count: 1000, bytes: 16 * 2 ** 20 };

interface SharedChannel {
  readonly confirms: Lazy<Confirms>;
  users: number;
}

/** Stores messages: persistent, mandatory and confirmed. */
export class Publisher {
  readonly #label: string;
  readonly #connection: Lazy<Connection>;
  /** One for each exchange, since a missing one closes the channel. */
  readonly #channels = new WeakMap<Connection, Map<string, SharedChannel>>();
  /** A body above the broker's size limit closes the channel. So one larger than this goes on a channel of its own. */
  #fitsBytes = 2 ** 20;
  #limitBytes = Number.POSITIVE_INFINITY;

  constructor(label: string, connection: Lazy<Connection>) {
    this.#label = label;
    this.#connection = connection;
  }

  /** Calls `onWritten`, if at all, once nothing that is published later can overtake these messages. */
  async publish(
    exchange: string,
    publications: readonly Publication[],
    signal: AbortSignal,
    onWritten?: () => void,
  ): Promise<Result[]> {
    const sizeOf = ({ body }: Publication): number =>
      this.#mayBeTooLarge(body) ? Number.POSITIVE_INFINITY : body.length;
    const results: Result[] = [];
    try {
      for (const chunk of chunks(publications, { ...CHUNK, sizeOf })) {
        const isLast = results.length + chunk.length === publications.length;
        results.push(...(await this.#publishChunk(exchange, chunk, signal, isLast ? onWritten : undefined)));
        // Going on would store a key's later messages before those that core sends again.
        const transient = results.slice(-chunk.length).find((result) => result.status === 'failed' && result.transient);
        if (transient) return results.concat(allEnd(publications.slice(results.length), transient));
      }
      return results;
    } catch (error) {
      return results.concat(allEnd(publications.slice(results.length), resultOf(classify(this.#label, error))));
    }
  }

  #mayBeTooLarge(body: Uint8Array): boolean {
    return body.length > Math.min(this.#fitsBytes, this.#limitBytes);
  }

  async #publishChunk(
    exchange: string,
    chunk: Publication[],
    signal: AbortSignal,
    onWritten?: () => void,
  ): Promise<Result[]> {
    const connection = await this.#connection.get(signal);
    connection.throwIfBlocked();
    const { body } = chunk[0] as Publication;
    if (body.length > this.#limitBytes) {
      return [resultOf(tooLarge(`${this.#label}, which takes ${this.#limitBytes} bytes and not ${body.length}`))];
    }
    if (!this.#mayBeTooLarge(body)) return this.#publishShared(connection, exchange, chunk, signal, onWritten);

    const spare = await abortable(this.#open(connection, exchange), signal);
    const results = await abortable(
      spare.publish(chunk).finally(() => closeChannel(spare.channel)),
      signal,
    );
    if (results[0]?.status === 'done') this.#fitsBytes = Math.max(this.#fitsBytes, body.length);
    return body.length > this.#limitBytes ? this.#publishChunk(exchange, chunk, signal) : results;
  }

  async #publishShared(
    connection: Connection,
    exchange: string,
    chunk: Publication[],
    signal: AbortSignal,
    onWritten: (() => void) | undefined,
  ): Promise<Result[]> {
    const channels = this.#channels.get(connection) ?? new Map<string, SharedChannel>();
    const shared = channels.get(exchange) ?? {
      users: 0,
      confirms: new Lazy(async (forget) => {
        const confirms = await this.#open(connection, exchange);
        confirms.channel.on('close', forget);
        return confirms;
      }),
    };
    this.#channels.set(connection, channels.set(exchange, shared));
    shared.users++;
    try {
      const confirms = await shared.confirms.get(signal);
      return await abortable(
        connection.dropIfStuck(confirms.publish(chunk, onWritten), () => confirms.answers),
        signal,
      );
    } finally {
      if (--shared.users === 0 && connection.lowOnChannels)
        void shared.confirms.close(({ channel }) => closeChannel(channel));
    }
  }

  async #open(connection: Connection, exchange: string): Promise<Confirms> {
    return new Confirms(await connection.confirmChannel(), exchange, {
      unroutable: (key) =>
        notProvisioned(
          exchange === DEFAULT_EXCHANGE ? `The queue "${key}"` : `A group that takes "${key}" from "${exchange}"`,
        ),
      nacked: nacked(exchange),
      closed: (refusal) => {
        const limit = sizeLimitIn(refusal);
        if (limit === undefined) return classify(this.#label, refusal);
        // The broker does not say which message was too large. Core sends all again, and the limit then refuses that one.
        this.#limitBytes = limit;
        return refusal;
      },
    });
  }
}

/** A nack is not retried for a source: its other queues have stored the message, and each resend would duplicate it. */
function nacked(exchange: string): Result {
  const isShared = exchange !== DEFAULT_EXCHANGE;
  const message = isShared
    ? `A queue that is bound to "${exchange}" is full or down, and did not store the message. Its other queues did, so publishing it again gives them a copy.`
    : 'RabbitMQ did not store the message: its queue is full or has no leader.';
  return { status: 'failed', transient: !isShared, cause: new RedeliverError('BROKER_ERROR', message) };
}
