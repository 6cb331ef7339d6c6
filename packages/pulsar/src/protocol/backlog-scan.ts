import { unreachable } from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import type { Consumer, Message } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { describe, type TopicSubscription } from '../topology/names.ts';
import type { Received } from '../wire.ts';
import type { Backlog } from './admin.ts';
import { FETCH_BYTES, fetchSome, LARGEST_FETCH } from './fetch.ts';
import { HighWaterMark } from './position.ts';
import { recoverProperties } from './recover-properties.ts';
import { ScanBounds } from './scan-bounds.ts';

/** How long a scan waits for another scan of the same subscription. */
export const SCAN_WAIT_MS = 30_000;
/** How long to wait for an entry that the backlog promised, and for the rest of a batch that the client has already. */
const ENTRY_WAIT_MS = 20_000;
const BATCH_WAIT_MS = 250;

/** How many messages of these backlogs fit one fetch. The client bounds its buffer by number only. */
export function fetchSizeFor(backlogs: readonly Backlog[]): number {
  const entryBytes = Math.max(1, ...backlogs.map(({ entries, bytes }) => bytes / Math.max(entries, 1)));
  return Math.min(Math.ceil(FETCH_BYTES / entryBytes), LARGEST_FETCH);
}

/** What a scan makes of the client's messages. */
export interface ScanReader<M extends Received> {
  wrap(raw: Message): M;
  /** Whether to return it. `isNew` is false for one that came again after a reconnection, or was stored after the scan began. */
  admit(message: M, isNew: boolean): boolean;
}

/** Reads once, in order, what an Exclusive consumer's subscription had not acknowledged when the scan began. */
export class BacklogScan<M extends Received> {
  /** After the end: why entries were missed, if any were. */
  partial: string | undefined;
  readonly #connection: Connection;
  readonly #place: TopicSubscription;
  readonly #consumer: Consumer;
  readonly #bounds: ScanBounds;
  readonly #reader: ScanReader<M>;
  readonly #furthest = new HighWaterMark();
  readonly #ready = new Queue<M>();
  #readyBytes = 0;
  #ended = false;
  /** A fetch cannot be cancelled, so one that we stopped waiting for is kept. */
  #fetching: Promise<Message[]> | undefined;

  constructor(
    connection: Connection,
    place: TopicSubscription,
    consumer: Consumer,
    backlogs: readonly Backlog[],
    reader: ScanReader<M>,
  ) {
    this.#connection = connection;
    this.#place = place;
    this.#consumer = consumer;
    this.#bounds = new ScanBounds(backlogs);
    this.#reader = reader;
  }

  /** The next 1 to `max` messages. None means the end. */
  async next(max: number, signal: AbortSignal): Promise<M[]> {
    // Each page costs its reader some round trips, so pages are filled.
    while (!this.#ended && (this.#ready.size === 0 || (this.#ready.size < max && this.#readyBytes < FETCH_BYTES))) {
      const { left, inBatch } = this.#bounds;
      const fetched = left > 0 || inBatch ? await this.#fetch(left > 0 ? ENTRY_WAIT_MS : BATCH_WAIT_MS, signal) : [];
      if (fetched.length === 0) {
        if (left > 0) {
          this.partial = `${describe(this.#place)} has ${left} entries that the broker did not deliver. They may have expired, or be chunks of a message that was never completed.`;
        }
        this.#ended = true;
      }
      const messages = fetched.map((raw) => this.#reader.wrap(raw));
      await recoverProperties(this.#connection.admin, messages, signal);
      for (const message of messages) {
        // After a reconnection the broker starts again from the first message that it has no ack for.
        const isNew = this.#furthest.advance(message.position) && this.#bounds.includes(message.position);
        if (!this.#reader.admit(message, isNew)) continue;
        this.#ready.push(message);
        this.#readyBytes += message.body.length;
      }
    }
    const page = this.#ready.take(max);
    for (const { body } of page) this.#readyBytes -= body.length;
    return page;
  }

  /** None if the time passes first. */
  async #fetch(waitMs: number, signal: AbortSignal): Promise<Message[]> {
    this.#fetching ??= fetchSome(this.#consumer);
    let timer: NodeJS.Timeout | undefined;
    const quiet = new Promise<Message[]>((resolve) => {
      timer = setTimeout(resolve, waitMs, []);
    });
    try {
      const fetched = await this.#connection.call(this.#place.topic, Promise.race([this.#fetching, quiet]), signal);
      if (fetched.length > 0) this.#fetching = undefined;
      else if (!this.#consumer.isConnected()) throw unreachable(this.#connection.name);
      return fetched;
    } finally {
      clearTimeout(timer);
    }
  }
}
