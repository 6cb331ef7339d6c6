import { allEnd, DONE, type LetterCursor, type Result, type Route, unreachable } from '@redeliver/core/driver';
import type { Consumer } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { anotherReader } from '../errors.ts';
import { readAcknowledged } from '../protocol/acknowledged.ts';
import type { Backlog } from '../protocol/admin.ts';
import { BacklogScan, fetchSizeFor, SCAN_WAIT_MS } from '../protocol/backlog-scan.ts';
import { fetching } from '../protocol/fetch.ts';
import type { Position } from '../protocol/position.ts';
import { type TopicSubscription, topicsOf } from '../topology/names.ts';
import { unreadable } from '../wire.ts';
import { Letter } from './letter.ts';
import { RemovalRecords } from './removal-records.ts';

export async function openDeadLetters(
  connection: Connection,
  route: Route,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
): Promise<LetterCursor<Letter>> {
  const { admin } = connection;
  const topics = topicsOf(route);
  const place = topics.deadLetters;
  // First, because subscribing would create what is missing.
  const size = fetchSizeFor(await admin.backlogs(place, signal));
  const config = { ...fetching(size), ...connection.copyConsumer, ...place };
  const consumer = await connection.tryExclusive(config, SCAN_WAIT_MS, signal);
  if (!consumer) throw anotherReader(place.topic, SCAN_WAIT_MS);
  try {
    const removals = new RemovalRecords(connection, topics.removals);
    const [backlogs] = await Promise.all([admin.backlogs(place, signal), removals.load(signal)]);
    return new DeadLetterCursor(connection, route, purpose, consumer, backlogs, removals);
  } catch (error) {
    consumer.close().catch(() => {});
    throw error;
  }
}

/** One Exclusive consumer: it may hold any number of letters, and those that it keeps stay where they are. */
class DeadLetterCursor implements LetterCursor<Letter> {
  readonly #connection: Connection;
  readonly #place: TopicSubscription;
  readonly #consumer: Consumer;
  readonly #scan: BacklogScan<Letter>;
  readonly #removals: RemovalRecords;
  readonly #removed: Position[] = [];
  #unreadable: string | undefined;
  #ended = false;

  constructor(
    connection: Connection,
    route: Route,
    purpose: 'read' | 'remove',
    consumer: Consumer,
    backlogs: readonly Backlog[],
    removals: RemovalRecords,
  ) {
    const topics = topicsOf(route);
    this.#connection = connection;
    this.#place = topics.deadLetters;
    this.#consumer = consumer;
    this.#removals = removals;
    this.#scan = new BacklogScan(connection, this.#place, consumer, backlogs, {
      wrap: (raw) => new Letter(raw, route, topics),
      admit: (letter, isNew) => {
        if (!removals.has(letter)) return isNew && this.#isReadable(letter);
        // The broker has forgotten its ack, or never got it.
        if (purpose === 'remove') consumer.acknowledgeId(letter.messageId).catch(() => {});
        return false;
      },
    });
  }

  get partial(): string | undefined {
    return this.#scan.partial ?? this.#unreadable;
  }

  async next(max: number, signal: AbortSignal): Promise<Letter[]> {
    const letters = await this.#scan.next(max, signal);
    this.#ended = letters.length === 0 && !this.#scan.partial;
    return letters;
  }

  /** No other cursor can open until this one has closed, and closing sends the acks. */
  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    await this.#removals.add(letters, signal);
    for (const { position } of letters) this.#removed.push(position);
    await this.#call(Promise.all(letters.map(({ messageId }) => this.#consumer.acknowledgeId(messageId))), signal);
    return allEnd(letters, DONE);
  }

  async keep(letters: readonly Letter[]): Promise<void> {
    this.#removals.kept(letters.length);
  }

  async close(signal: AbortSignal): Promise<void> {
    const wasConnected = this.#consumer.isConnected();
    await this.#call(this.#consumer.close(), signal);
    if (this.#removed.length === 0) return;
    if (!wasConnected || !(await this.#acksArrived(signal))) {
      throw unreachable(this.#connection.name, new Error('the last letters that were removed may still be there'));
    }
    if (this.#ended) await this.#removals.trim(signal);
  }

  /** The client confirms no ack, and drops those that it has not sent when its connection breaks. */
  async #acksArrived(signal: AbortSignal): Promise<boolean> {
    const acknowledged = await readAcknowledged(this.#connection.admin, this.#place, signal);
    // The broker does not show the acks within a producer's batch.
    return this.#removed.every((position) => position.index >= 0 || acknowledged.has(position));
  }

  /** An export or a migration would take an unreadable letter without its headers. */
  #isReadable(letter: Letter): boolean {
    if (letter.stored) return true;
    this.#unreadable = unreadable(letter.id).message;
    this.#removals.kept(1);
    return false;
  }

  #call<T>(pending: Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#connection.call(this.#place.topic, pending, signal);
  }
}
