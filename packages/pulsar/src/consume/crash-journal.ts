import { randomUUID } from 'node:crypto';
import { type Marks, sleep, systemClock } from '@redeliver/core/driver';
import { withDeadline } from '@redeliver/core/internal';
import type { Journal, JournalRecord } from '../protocol/journal.ts';
import { HighWaterMark } from '../protocol/position.ts';
import type { HeldRecord, PulsarDelivery } from './delivery.ts';
import { ACK_FLUSH_MS } from './timing.ts';

/** More than the acks that a crash can lose, so a new consumer meets whatever was running within this many. */
const FIRST_DELIVERIES = 2000;
const TAKE_LIFE_MS = 60 * 60_000;
const MARK_LIFE_MS = 7 * 24 * 60 * 60_000;
const CLOCK_SKEW_MS = 1000;
const JOURNAL_TIMEOUT_MS = 5000;
/** After the journal has failed, messages flow without it for this long. */
const REST_MS = 10_000;

/**
 * Counts crashes, which Pulsar does not. A consumer notes the messages that it takes, and ends the note once they are
 * settled or it stops cleanly, so an open note that another wrote means a crash. It notes only what may have come back.
 */
export class CrashJournal implements Marks<PulsarDelivery> {
  readonly #journal: Journal;
  readonly #process: string;
  readonly #warn: (cause: unknown) => void;
  readonly #openedAt = Date.now();
  readonly #takes = new Set<HeldRecord>();
  /** Keys of takes that are settled. They ride on the next note. */
  #finished: string[] = [];
  #restUntil = 0;
  #lastAckAt = Number.NEGATIVE_INFINITY;
  /** Whether the latest suspect had earlier marks. */
  #hasKilled = false;

  constructor(journal: Journal, process: string, warn: (cause: unknown) => void) {
    this.#journal = journal;
    this.#process = process;
    this.#warn = warn;
  }

  /** The test of whether a delivery from one topic may have been delivered before. It must see each, in order. */
  watch(isRetry: boolean, concurrency: number): (delivery: PulsarDelivery) => boolean {
    const frontier = new HighWaterMark();
    let seen = 0;
    return (delivery) => {
      const behind = !frontier.advance(delivery.position);
      // Retries come in the order of their due times, so for them being behind is no sign.
      if (behind && !isRetry) return true;
      if (seen++ >= FIRST_DELIVERIES + concurrency && !behind) return false;
      const { storedAt } = delivery;
      return storedAt < this.#openedAt || storedAt > Date.now() + CLOCK_SKEW_MS;
    };
  }

  /** Notes that we have these, and raises the count of each that a crashed consumer had, or had run. */
  async take(deliveries: readonly PulsarDelivery[], signal: AbortSignal): Promise<void> {
    const take = { key: randomUUID(), unsettled: deliveries.length };
    this.#takes.add(take);
    const byId = new Map(deliveries.map((delivery) => [delivery.address, delivery]));
    for (const delivery of deliveries) delivery.take = take;
    const note = { key: take.key, ids: [...byId.keys()] };
    const earlier = await this.#bestEffort(note, (full, within) => this.#journal.exchange(full, within), signal);
    for (const { ids = [], ran } of earlier ?? []) {
      for (const id of ids) {
        const delivery = byId.get(id);
        if (delivery) delivery.count = Math.max(delivery.count, ran ? 3 : 2);
      }
    }
  }

  /** Notes which of those that came back are about to run, so that a second crash spares what was only buffered. */
  async run(deliveries: readonly PulsarDelivery[], signal: AbortSignal): Promise<void> {
    const returned = deliveries.filter((delivery) => delivery.count === 2);
    for (const take of new Set(returned.map((delivery) => delivery.take))) {
      const ids = returned.filter((delivery) => delivery.take === take).map((delivery) => delivery.address);
      const note = { key: take?.key, ids, ran: true };
      await this.#bestEffort(note, (full, within) => this.#journal.append(full, within), signal);
    }
  }

  settled(deliveries: readonly PulsarDelivery[]): void {
    this.#lastAckAt = performance.now();
    for (const { take } of deliveries) {
      if (take && --take.unsettled === 0 && this.#takes.delete(take)) this.#finished.push(take.key);
    }
  }

  async add(_delivery: PulsarDelivery, fingerprint: string, signal: AbortSignal): Promise<number> {
    const mark = { key: fingerprint, by: this.#process, until: Date.now() + MARK_LIFE_MS };
    const earlier = await this.#journal.exchange(mark, signal);
    // By process, since a call that is repeated writes its mark twice.
    const crashed = new Set(earlier.filter(({ key }) => key === fingerprint).map(({ by }) => by));
    crashed.delete(this.#process);
    this.#hasKilled = crashed.size > 0;
    await this.#awaitAcks(signal);
    return crashed.size;
  }

  async clear(_delivery: PulsarDelivery, fingerprint: string, signal: AbortSignal): Promise<void> {
    await this.#awaitAcks(signal);
    await this.#journal.append({ end: [fingerprint] }, signal);
  }

  /** Says that this is a clean stop. It must come before the consumers close and their messages go to others. */
  async close(signal: AbortSignal): Promise<void> {
    const end = [...this.#finished, ...[...this.#takes].map(({ key }) => key)];
    if (end.length > 0) await this.#journal.append({ end }, signal);
  }

  /**
   * Acks cannot be flushed, only waited for. That is too slow for every suspect, so we do it around one that has killed
   * before: it will probably kill again, and once it is dead-lettered it must not come back without its marks.
   */
  async #awaitAcks(signal: AbortSignal): Promise<void> {
    if (this.#hasKilled) await sleep(systemClock, this.#lastAckAt + ACK_FLUSH_MS - performance.now(), signal);
  }

  /** A take that is lost costs one more crash, which is no reason to hold messages up. */
  async #bestEffort<T>(
    note: JournalRecord,
    write: (note: JournalRecord, signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    if (performance.now() < this.#restUntil) return undefined;
    const full = { ...note, end: this.#finished, until: Date.now() + TAKE_LIFE_MS };
    this.#finished = [];
    try {
      return await withDeadline(JOURNAL_TIMEOUT_MS, signal, (within) => write(full, within));
    } catch (error) {
      if (signal.aborted) this.#finished.push(...full.end);
      else {
        this.#restUntil = performance.now() + REST_MS;
        this.#warn(error);
      }
      return undefined;
    }
  }
}
