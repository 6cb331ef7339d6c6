import { randomBytes } from 'node:crypto';
import { abortable, type Marks, type Route } from '@redeliver/core/driver';
import { type ControlRecords, decodeControl } from '../protocol/control-records.ts';
import { MAX_FETCH, RETENTION_MS, SHORTEST_LEASE_MS } from '../protocol/limits.ts';
import type { Sender } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import type { Leased } from './delivery.ts';
import type { GroupClient, PollTarget } from './group-client.ts';

type Entry = ControlRecords['marks']['entries'][number];

/** Long enough to meet a stale copy of the marker, which the broker delivers again after one lease. */
const KEEP_CLEARED_MS = 6 * SHORTEST_LEASE_MS;
const MOST_CLEARED = 200;

/** A cleared marker stays cleared, in whatever order and however often the records arrive. */
export function merge(entries: readonly Entry[], now: number): Entry[] {
  const cleared = new Map(entries.filter(([, message]) => message === null).map((entry) => [entry[0], entry]));
  const open = new Map(entries.filter(([id]) => !cleared.has(id)).map((entry) => [entry[0], entry]));
  const younger = (all: Map<string, Entry>, ageMs: number) => [...all.values()].filter(([, , at]) => at > now - ageMs);
  const recent = younger(cleared, KEEP_CLEARED_MS).sort((a, b) => a[2] - b[2]);
  return [...younger(open, RETENTION_MS), ...recent.slice(-MOST_CLEARED)];
}

/**
 * Crash markers as control records. A consumer may have no access to the admin ports, so it reads them by consuming: it
 * receives the records, writes their entries back as one record, and acknowledges the old ones. It writes its own marker
 * first, so that the receive never waits on an empty topic.
 */
export class CrashMarkers implements Marks<Leased> {
  readonly #client: GroupClient;
  readonly #sender: Sender;
  readonly #route: Route;
  readonly #target: PollTarget;
  /** The ids of the markers that `add` has seen, by fingerprint. */
  readonly #seen = new Map<string, Set<string>>();

  constructor(client: GroupClient, sender: Sender, route: Route, broker: string) {
    this.#client = client;
    this.#sender = sender;
    this.#route = route;
    this.#target = { topic: topicsOf(route).notes, broker, tags: ['marks'] };
  }

  async add(_delivery: Leased, fingerprint: string, signal: AbortSignal): Promise<number> {
    const message = `${this.#route.source} ${fingerprint}`;
    // A repeat after a failed call must not count that call's marker as a crash.
    const seen = this.#seen.get(fingerprint) ?? new Set([randomBytes(8).toString('base64url')]);
    this.#seen.set(fingerprint, seen);
    const [id = ''] = seen;
    const own: Entry = [id, message, Date.now()];
    await this.#write([own], signal);

    const records = await abortable(this.#client.poll(this.#target, MAX_FETCH, SHORTEST_LEASE_MS, signal), signal);
    const entries = merge(
      [own, ...records.flatMap(({ body }) => decodeControl('marks', body)?.entries ?? [])],
      Date.now(),
    );
    // Write first: a crash between these lines duplicates markers instead of losing them.
    await this.#write(entries, signal);
    await this.#client.ack(records, signal);
    for (const [other, marked] of entries) if (marked === message) seen.add(other);
    return seen.size - 1;
  }

  async clear(_delivery: Leased, fingerprint: string, signal: AbortSignal): Promise<void> {
    const ids = [...(this.#seen.get(fingerprint) ?? [])];
    await this.#write(
      ids.map((id) => [id, null, Date.now()]),
      signal,
    );
    this.#seen.delete(fingerprint);
  }

  #write(entries: readonly Entry[], signal: AbortSignal): Promise<void> {
    return this.#sender.writeControl(this.#route, 'marks', { entries }, signal);
  }
}
