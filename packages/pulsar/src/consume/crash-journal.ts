import { randomUUID } from 'node:crypto';
import { type Marks, sleep, systemClock } from '@redeliver/core/driver';
import { groupBy, withDeadline } from '@redeliver/core/internal';
import type { Journal, JournalRecord } from '../protocol/journal.ts';
import { HighWaterMark } from '../protocol/position.ts';
import type { HeldRecord, PulsarDelivery } from './delivery.ts';
import { ACK_FLUSH_MS } from './timing.ts';

/** A new consumer records this many deliveries. What was running at a crash is redelivered among them, after the lost acks. */
const FIRST_DELIVERIES = 2000;
const HELD_LIFE_MS = 60 * 60_000;
const MARKER_LIFE_MS = 7 * 24 * 60 * 60_000;
const CLOCK_SKEW_MS = 1000;
const JOURNAL_TIMEOUT_MS = 5000;
/** After the journal has failed, messages flow without it for this long. */
const SUSPEND_MS = 10_000;

/**
 * Counts crashes, which Pulsar does not. A consumer records the messages that it holds, and ends the record once they
 * are settled or it stops cleanly. So an open record of another consumer's means that it crashed with them. To keep this
 * off the healthy path, only messages that may have been delivered before are recorded.
 */
export class CrashJournal implements Marks<PulsarDelivery> {
  readonly #journal: Journal;
  readonly #process: string;
  readonly #warn: (cause: unknown) => void;
  /** Wall-clock, since it is compared with the times at which messages were published. */
  readonly #openedAt = Date.now();
  readonly #held = new Set<HeldRecord>();
  /** Keys of records whose messages are all settled. The next record that we write ends them. */
  #settledKeys: string[] = [];
  #suspendedUntil = 0;
  #lastAckAt = Number.NEGATIVE_INFINITY;
  #suspectHasCrashed = false;

  constructor(journal: Journal, process: string, warn: (cause: unknown) => void) {
    this.#journal = journal;
    this.#process = process;
    this.#warn = warn;
  }

  /** The test of whether a delivery from one topic may have been delivered before. It must see each, in order. */
  redeliveryTest(isRetry: boolean, concurrency: number): (delivery: PulsarDelivery) => boolean {
    const furthest = new HighWaterMark();
    let seen = 0;
    return (delivery) => {
      const behind = !furthest.advance(delivery.position);
      // A message before the furthest position is a redelivery. Not so a retry, since those arrive by due time.
      if (behind && !isRetry) return true;
      if (seen++ >= FIRST_DELIVERIES + concurrency && !behind) return false;
      const { storedAt } = delivery;
      return storedAt < this.#openedAt || storedAt > Date.now() + CLOCK_SKEW_MS;
    };
  }

  /** Records that we hold these. One that a crashed consumer held gets the count 2, or 3 if it had also run there. */
  async recordHeld(deliveries: readonly PulsarDelivery[], signal: AbortSignal): Promise<void> {
    const held = { key: randomUUID(), unsettled: deliveries.length };
    this.#held.add(held);
    const byId = new Map(deliveries.map((delivery) => [delivery.address, delivery]));
    for (const delivery of deliveries) delivery.record = held;
    const record = { key: held.key, ids: [...byId.keys()] };
    const earlier = await this.#bestEffort(record, (full, within) => this.#journal.exchange(full, within), signal);
    for (const { ids = [], ran } of earlier ?? []) {
      for (const id of ids) {
        const delivery = byId.get(id);
        if (delivery) delivery.count = Math.max(delivery.count, ran ? 3 : 2);
      }
    }
  }

  /** Records which redeliveries are about to run, so that a second crash does not count against those that were only buffered. */
  async recordRunning(deliveries: readonly PulsarDelivery[], signal: AbortSignal): Promise<void> {
    const returned = deliveries.filter((delivery) => delivery.count === 2);
    for (const [held, some] of groupBy(returned, (delivery) => delivery.record)) {
      const record = { key: held?.key, ids: some.map((delivery) => delivery.address), ran: true };
      await this.#bestEffort(record, (full, within) => this.#journal.append(full, within), signal);
    }
  }

  settled(deliveries: readonly PulsarDelivery[]): void {
    this.#lastAckAt = performance.now();
    for (const { record } of deliveries) {
      if (record && --record.unsettled === 0 && this.#held.delete(record)) this.#settledKeys.push(record.key);
    }
  }

  async add(_delivery: PulsarDelivery, fingerprint: string, signal: AbortSignal): Promise<number> {
    const marker = { key: fingerprint, by: this.#process, until: Date.now() + MARKER_LIFE_MS };
    const earlier = await this.#journal.exchange(marker, signal);
    // By process, since a call that is repeated writes its marker twice.
    const crashed = new Set(earlier.filter(({ key }) => key === fingerprint).map(({ by }) => by));
    crashed.delete(this.#process);
    this.#suspectHasCrashed = crashed.size > 0;
    await this.#awaitAcks(signal);
    return crashed.size;
  }

  async clear(_delivery: PulsarDelivery, fingerprint: string, signal: AbortSignal): Promise<void> {
    await this.#awaitAcks(signal);
    await this.#journal.append({ end: [fingerprint] }, signal);
  }

  /** Ends our records, which shows a clean stop. It must come before the consumers close and their messages go to others. */
  async close(signal: AbortSignal): Promise<void> {
    const end = [...this.#settledKeys, ...[...this.#held].map(({ key }) => key)];
    if (end.length > 0) await this.#journal.append({ end }, signal);
  }

  /**
   * The client cannot flush its acks, so we wait until it has sent them. That is too slow for every suspect, so we wait only
   * around one that has crashed a process before. It will probably crash this one, and once it is dead-lettered, its ack must
   * arrive before its crash markers are cleared.
   */
  async #awaitAcks(signal: AbortSignal): Promise<void> {
    if (this.#suspectHasCrashed) await sleep(systemClock, this.#lastAckAt + ACK_FLUSH_MS - performance.now(), signal);
  }

  /** A record that is lost costs one more crash, which is no reason to hold messages up. */
  async #bestEffort<T>(
    record: JournalRecord,
    write: (record: JournalRecord, signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    if (performance.now() < this.#suspendedUntil) return undefined;
    const full = { ...record, end: this.#settledKeys, until: Date.now() + HELD_LIFE_MS };
    this.#settledKeys = [];
    try {
      return await withDeadline(JOURNAL_TIMEOUT_MS, signal, (within) => write(full, within));
    } catch (error) {
      // Records that are never ended would look like a crash.
      this.#settledKeys.push(...full.end);
      if (!signal.aborted) {
        this.#suspendedUntil = performance.now() + SUSPEND_MS;
        this.#warn(error);
      }
      return undefined;
    }
  }
}
