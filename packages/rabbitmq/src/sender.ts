import { randomUUID } from 'node:crypto';
import {
  abortable,
  allEnd,
  type Destination,
  notProvisioned,
  type Outgoing,
  type Result,
  resultOf,
  tierFor,
  tooLarge,
} from '@redeliver/core/driver';
import { asBuffer, chunks, hasCode, Lazy } from '@redeliver/core/internal';
import { type Connection, closeChannel } from './connection.ts';
import { classify, sizeLimitIn } from './errors.ts';
import { Confirms, type Publication } from './protocol/confirms.ts';
import { dwellsOf, queuesOf } from './topology/names.ts';
import { encode } from './wire.ts';

const CHUNK = { count: 1000, bytes: 16 * 2 ** 20 };
/** The default exchange, which routes by queue name. */
const BY_NAME = '';

const isUnprovisioned = (result: Result): boolean =>
  result.status === 'failed' && hasCode(result.cause, 'NOT_PROVISIONED');

/** Stores messages: persistent, mandatory and confirmed. */
export class Sender {
  readonly #label: string;
  readonly #connection: Lazy<Connection>;
  /** One for each exchange, since a missing one closes the channel. */
  readonly #channels = new WeakMap<Connection, Map<string, Lazy<Confirms>>>();
  /** Made-up ids of messages that core may send again. */
  readonly #ids = new WeakMap<Outgoing, string>();
  /** A body above the broker's limit closes the channel too, so one that is not known to fit goes on its own. */
  #fitsBytes = 2 ** 20;
  #limitBytes = Number.POSITIVE_INFINITY;

  constructor(label: string, connection: Lazy<Connection>) {
    this.#label = label;
    this.#connection = connection;
  }

  async send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    if (to.kind === 'source') return this.#toSource(to.source, messages, signal);
    const { route } = to;
    const queues = queuesOf(route);
    const toQueues = (queueOf: (message: Outgoing) => string): Promise<Result[]> =>
      this.publish(
        BY_NAME,
        messages.map((message) => publication(queueOf(message), message)),
        signal,
      );
    if (to.kind === 'dead-letters') return toQueues(() => queues.deadLetters);
    if (route.ordering === 'key') return toQueues(() => queues.main);

    const dwells = dwellsOf(route);
    const results = await toQueues(({ waitMs }) => {
      const dwell = tierFor(dwells, waitMs);
      return dwell === undefined ? queues.inbox : queues.wait(dwell);
    });
    // A redrive needs no more than source and group, so it may not know that the group is ordered and has no inbox.
    const mayBeOrdered = route.ordering === undefined && messages.every(({ waitMs }) => waitMs === 0);
    return mayBeOrdered && results.every(isUnprovisioned) ? toQueues(() => queues.main) : results;
  }

  async publish(exchange: string, publications: readonly Publication[], signal: AbortSignal): Promise<Result[]> {
    const sizeOf = ({ body }: Publication): number => (this.#isDoubtful(body) ? Number.POSITIVE_INFINITY : body.length);
    const results: Result[] = [];
    try {
      for (const chunk of chunks(publications, { ...CHUNK, sizeOf })) {
        results.push(...(await this.#publishChunk(exchange, chunk, signal)));
        // Going on would store a key's later messages before those that core sends again.
        const passing = results.slice(-chunk.length).find((result) => result.status === 'failed' && result.transient);
        if (passing) return results.concat(allEnd(publications.slice(results.length), passing));
      }
      return results;
    } catch (error) {
      return results.concat(allEnd(publications.slice(results.length), resultOf(classify(this.#label, error))));
    }
  }

  async #toSource(source: string, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    const timestamp = Math.floor(Date.now() / 1000);
    const publications = messages.map((message) => {
      const made = publication(message.subject ?? '', message);
      made.options.messageId ??= this.#ids.get(message) ?? randomUUID();
      made.options.timestamp ??= timestamp;
      return made;
    });
    const results = await this.publish(source, publications, signal);
    messages.forEach((message, index) => {
      if (results[index]?.status === 'failed') this.#ids.set(message, publications[index]?.options.messageId as string);
    });
    return results;
  }

  #isDoubtful(body: Buffer): boolean {
    return body.length > Math.min(this.#fitsBytes, this.#limitBytes);
  }

  async #publishChunk(exchange: string, chunk: Publication[], signal: AbortSignal): Promise<Result[]> {
    const connection = await this.#connection.get(signal);
    connection.throwIfBlocked();
    const { body } = chunk[0] as Publication;
    if (body.length > this.#limitBytes) {
      return [resultOf(tooLarge(`${this.#label}, which takes ${this.#limitBytes} bytes and not ${body.length}`))];
    }
    if (!this.#isDoubtful(body))
      return abortable((await this.#shared(connection, exchange).get(signal)).publish(chunk), signal);

    const spare = await abortable(this.#open(connection, exchange), signal);
    const results = await abortable(
      spare.publish(chunk).finally(() => closeChannel(spare.channel)),
      signal,
    );
    if (results[0]?.status === 'done') this.#fitsBytes = Math.max(this.#fitsBytes, body.length);
    return body.length > this.#limitBytes ? this.#publishChunk(exchange, chunk, signal) : results;
  }

  #shared(connection: Connection, exchange: string): Lazy<Confirms> {
    const channels = this.#channels.get(connection) ?? new Map<string, Lazy<Confirms>>();
    const channel =
      channels.get(exchange) ??
      new Lazy(async (forget) => {
        const confirms = await this.#open(connection, exchange);
        confirms.channel.on('close', forget);
        return confirms;
      });
    this.#channels.set(connection, channels.set(exchange, channel));
    return channel;
  }

  async #open(connection: Connection, exchange: string): Promise<Confirms> {
    return new Confirms(await connection.confirmChannel(), exchange, {
      unroutable: (key) =>
        notProvisioned(exchange === BY_NAME ? `The queue "${key}"` : `A group that takes "${key}" from "${exchange}"`),
      closed: (refusal) => {
        const limit = sizeLimitIn(refusal);
        if (limit === undefined) return classify(this.#label, refusal);
        // Which message it was is not known here. Left without a code, all are sent again, and that one is refused.
        this.#limitBytes = limit;
        return refusal;
      },
    });
  }
}

function publication(routingKey: string, message: Outgoing): Publication {
  return { routingKey, body: asBuffer(message.body as Uint8Array), options: encode(message) };
}
