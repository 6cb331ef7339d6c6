import { randomUUID } from 'node:crypto';
import { abortable, type Lock, type Route, sleep, systemClock } from '@redeliver/core/driver';
import { retrying } from '../protocol/retrying.ts';
import type { Client } from '../sender.ts';
import { type Topics, topicsOf } from '../topology/names.ts';
import { lastLockEntry, readSince, recordOf, type StoredEntry } from './operations-log.ts';
import { Removals } from './removals.ts';

/** A lock whose holder has written nothing for this long may be taken. */
const LEASE_MS = 30_000;
const REWRITE_MS = 2000;
/** Clocks may differ, so a lock that only looks old is watched for this long. A living holder writes every 5 s. */
const WATCH_MS = 8000;

/** A lease in the operations log. Kafka puts the log's entries in one order, so of two claims only the first counts. */
class LogLock implements Lock {
  /** The last valid lock entry that has been read. */
  last: StoredEntry | undefined;
  readonly #client: Client;
  readonly #route: Route;
  readonly #topics: Topics;
  readonly #holder = randomUUID();
  #end = 0;
  #writtenAt = 0;
  /** Calls go one after another. */
  #busy: Promise<unknown> = Promise.resolve();

  constructor(client: Client, route: Route) {
    this.#client = client;
    this.#route = route;
    this.#topics = topicsOf(route, client.cluster.settings);
  }

  async read(signal: AbortSignal): Promise<void> {
    const reading = retrying(() => readSince(this.#client.cluster, this.#topics, this.#end), signal);
    const { log, entries } = await abortable(reading, signal);
    // Entries that were deleted before we had read them may have been another holder's.
    const missed = log.start > this.#end || log.end < this.#end;
    this.last = lastLockEntry(entries) ?? (missed ? undefined : this.last);
    this.#end = log.end;
  }

  /** Appends a lock entry after `last`. Resolves to false if another holder's entry got there first. */
  async write(signal: AbortSignal, holder: string | null = this.#holder): Promise<boolean> {
    // If a reply or a removal takes the expected offset, the entry is invalid but the lock is unchanged, so it is
    // written again.
    for (const before = this.last; this.last === before; ) {
      const at = this.#end;
      const startedAt = performance.now();
      await this.#client.sender.sendAll([recordOf(this.#topics, { lock: { at, holder } })], signal);
      await this.read(signal);
      if (this.last?.offset === at) this.#writtenAt = startedAt;
    }
    return this.#isHeld;
  }

  renew(signal: AbortSignal): Promise<boolean> {
    return this.#inTurn(async () => {
      if (this.#isHeld) await this.read(signal);
      return this.#isHeld && (performance.now() - this.#writtenAt < REWRITE_MS || this.write(signal));
    });
  }

  release(signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      await this.read(signal);
      if (!this.#isHeld) return;
      await this.write(signal, null);
      // Others may read an adopted topic.
      const mayDeleteLetters = this.#route.names.deadLetters === undefined;
      const trimming = Removals.load(this.#client.cluster, this.#topics).then((all) => all.trim(mayDeleteLetters));
      // The removals already hide their letters, and the next holder trims again, so a failure here costs only space.
      await abortable(trimming, signal).catch(() => {});
    });
  }

  get #isHeld(): boolean {
    return this.last?.entry.lock?.holder === this.#holder;
  }

  #inTurn<T>(call: () => Promise<T>): Promise<T> {
    const result = this.#busy.then(call);
    this.#busy = result.catch(() => {});
    return result;
  }
}

/** Returns the driver's `lock`. */
export function locker(client: Client): (route: Route, signal: AbortSignal) => Promise<Lock | undefined> {
  /** For each lock that was found taken: its holder's last entry, and when that was first seen. */
  const watched = new Map<string, { offset: number; since: number }>();
  return async (route, signal) => {
    const lock = new LogLock(client, route);
    const { removals } = topicsOf(route, client.cluster.settings);
    await lock.read(signal);
    const taken = lock.last;
    if (taken?.entry.lock?.holder) {
      const earlier = watched.get(removals);
      const since = earlier?.offset === taken.offset ? earlier.since : performance.now();
      watched.set(removals, { offset: taken.offset, since });
      const silentMs = performance.now() - since;
      if (Math.max(silentMs, Date.now() - taken.timestamp) < LEASE_MS) return undefined;
      await sleep(systemClock, WATCH_MS - silentMs, signal);
      await lock.read(signal);
      if (lock.last !== taken) return undefined;
    }
    watched.delete(removals);
    return (await lock.write(signal)) ? lock : undefined;
  };
}
