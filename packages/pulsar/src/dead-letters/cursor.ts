import { allEnd, DONE, type LetterCursor, type Result, type Route, unreachable } from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import type { Consumer, Message } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import type { Backlog } from '../protocol/admin.ts';
import { FETCH_BYTES, fetching, fetchSome, LARGEST_FETCH } from '../protocol/fetch.ts';
import { HighWaterMark } from '../protocol/position.ts';
import { recoverProperties } from '../protocol/recover-properties.ts';
import { describe, type RouteTopics, topicsOf } from '../topology/names.ts';
import { unreadable } from '../wire.ts';
import { Letter } from './letter.ts';
import { RemovalRecords } from './removal-records.ts';
import { ScanBounds } from './scan-bounds.ts';

const LOCK_WAIT_MS = 30_000;
/** How long to wait for an entry that the backlog promised, and for the rest of a batch that the client has already. */
const ENTRY_WAIT_MS = 20_000;
const BATCH_WAIT_MS = 250;

export async function openDeadLetters(
  connection: Connection,
  route: Route,
  signal: AbortSignal,
): Promise<LetterCursor<Letter>> {
  const { admin, settings } = connection;
  const topics = topicsOf(route);
  const place = topics.deadLetters;
  // First, because subscribing would create what is missing.
  const config = { ...fetching(fetchSizeFor(await admin.backlogs(place, signal))), ...settings.consumer, ...place };
  const consumer = await connection.lock(config, signal, LOCK_WAIT_MS);
  try {
    const removals = new RemovalRecords(connection, topics.removals);
    const [backlogs] = await Promise.all([admin.backlogs(place, signal), removals.load(signal)]);
    return new DeadLetterCursor(connection, route, consumer, new ScanBounds(backlogs), removals);
  } catch (error) {
    consumer.close().catch(() => {});
    throw error;
  }
}

/** The client bounds its buffer by number only. */
function fetchSizeFor(backlogs: readonly Backlog[]): number {
  const entryBytes = Math.max(1, ...backlogs.map(({ entries, bytes }) => bytes / Math.max(entries, 1)));
  return Math.min(Math.ceil(FETCH_BYTES / entryBytes), LARGEST_FETCH);
}

/** One Exclusive consumer: it may hold any number of letters, and those that it keeps stay where they are. */
class DeadLetterCursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #connection: Connection;
  readonly #route: Route;
  readonly #topics: RouteTopics;
  readonly #consumer: Consumer;
  readonly #bounds: ScanBounds;
  readonly #removals: RemovalRecords;
  readonly #frontier = new HighWaterMark();
  readonly #ready = new Queue<Letter>();
  /** A fetch cannot be cancelled, so one that we stopped waiting for is kept. */
  #fetching: Promise<Message[]> | undefined;
  #acknowledged = false;
  #ended = false;

  constructor(connection: Connection, route: Route, consumer: Consumer, bounds: ScanBounds, removals: RemovalRecords) {
    this.#connection = connection;
    this.#route = route;
    this.#topics = topicsOf(route);
    this.#consumer = consumer;
    this.#bounds = bounds;
    this.#removals = removals;
  }

  async next(max: number, signal: AbortSignal): Promise<Letter[]> {
    while (this.#ready.size === 0) {
      const { left, inBatch } = this.#bounds;
      const fetched = left > 0 || inBatch ? await this.#fetch(left > 0 ? ENTRY_WAIT_MS : BATCH_WAIT_MS, signal) : [];
      if (fetched.length === 0) return this.#end(left);
      const letters = fetched.map((raw) => new Letter(raw, this.#route, this.#topics));
      await recoverProperties(this.#connection.admin, letters, signal);
      for (const letter of letters) this.#admit(letter);
    }
    return this.#ready.take(max);
  }

  /** No other cursor can open until this one has closed, and closing flushes the acks. */
  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    await this.#removals.add(letters, signal);
    this.#acknowledged = true;
    await this.#call(Promise.all(letters.map(({ messageId }) => this.#consumer.acknowledgeId(messageId))), signal);
    return allEnd(letters, DONE);
  }

  async keep(letters: readonly Letter[]): Promise<void> {
    this.#removals.kept(letters.length);
  }

  async close(signal: AbortSignal): Promise<void> {
    const flushes = this.#consumer.isConnected();
    await this.#call(this.#consumer.close(), signal);
    if (this.#acknowledged && !flushes) {
      throw unreachable(this.#connection.name, new Error('the last letters that were removed may still be there'));
    }
    if (this.#ended && this.#acknowledged) await this.#removals.trim(signal);
  }

  #admit(letter: Letter): void {
    // After a reconnection the broker starts again from the first letter that it has no ack for.
    const isNew = this.#frontier.advance(letter.position) && this.#bounds.includes(letter.position);
    if (this.#removals.has(letter)) this.#consumer.acknowledgeId(letter.messageId).catch(() => {});
    else if (isNew && letter.stored) this.#ready.push(letter);
    else if (isNew) {
      // An export or a migration would take it without its headers.
      this.partial = unreadable(letter.id).message;
      this.#removals.kept(1);
    }
  }

  /** None if the time passes first. */
  async #fetch(waitMs: number, signal: AbortSignal): Promise<Message[]> {
    this.#fetching ??= fetchSome(this.#consumer);
    let timer: NodeJS.Timeout | undefined;
    const quiet = new Promise<Message[]>((resolve) => {
      timer = setTimeout(resolve, waitMs, []);
    });
    try {
      const fetched = await this.#call(Promise.race([this.#fetching, quiet]), signal);
      if (fetched.length > 0) this.#fetching = undefined;
      else if (!this.#consumer.isConnected()) throw unreachable(this.#connection.name);
      return fetched;
    } finally {
      clearTimeout(timer);
    }
  }

  #end(missing: number): Letter[] {
    if (missing > 0) {
      this.partial = `${describe(this.#topics.deadLetters)} has ${missing} entries that the broker did not deliver. They may have expired, or be chunks of a message that was never completed.`;
    }
    this.#ended = missing === 0;
    return [];
  }

  #call<T>(pending: Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#connection.call(this.#topics.deadLetters.topic, pending, signal);
  }
}
