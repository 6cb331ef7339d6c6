import { abortable } from '@redeliver/core/driver';
import { type Admin, nameOf } from './admin.ts';
import { FORGOTTEN_AFTER_MS } from './limits.ts';

/** Proxies in CLUSTER mode tell each other of their consumers here. One in LOCAL mode tells its broker instead. */
export const HEARTBEAT_TOPIC = 'DefaultHeartBeatSyncerTopic';

/** A proxy sends its reports from several threads, so a client's last heartbeat can follow its goodbye. */
const REORDERED_MS = 5000;

export interface Sighting {
  readonly group: string;
  readonly clientId: string;
  readonly topics: readonly string[];
  /** Epoch milliseconds. */
  readonly at: number;
  readonly left: boolean;
}

function sightingIn(body: Buffer, at: number): Sighting | undefined {
  try {
    const { group, clientId, heartbeatType, subscriptionDataSet = [] } = JSON.parse(body.toString());
    const topics = subscriptionDataSet.map(({ topic }: { topic: string }) => topic);
    return { group, clientId: String(clientId), topics, at, left: heartbeatType === 'UNREGISTER' };
  } catch {
    return undefined;
  }
}

/** The gRPC consumers that the proxies have heard from lately, whichever client library they use. */
export class Heartbeats {
  readonly #admin: Admin;
  readonly #latest = new Map<string, Sighting>();
  readonly #offsets = new Map<string, number>();
  #reading: Promise<unknown> = Promise.resolve();

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  /** The last sighting of each client of a group. */
  async of(group: string, signal: AbortSignal): Promise<Sighting[]> {
    const reading = this.#reading.then(() => this.#readOn(group, signal));
    this.#reading = reading.catch(() => {});
    await abortable(reading, signal);
    return [...this.#latest.values()].filter((sighting) => sighting.group === group);
  }

  async #readOn(group: string, signal: AbortSignal): Promise<void> {
    const admin = this.#admin;
    const since = Date.now() - FORGOTTEN_AFTER_MS;
    for (const [key, { at }] of this.#latest) if (at < since) this.#latest.delete(key);
    for (const queue of await admin.queues(HEARTBEAT_TOPIC, signal)) {
      const [recent, end] = await Promise.all([
        admin.offsetAt(queue, since, signal),
        admin.offset(queue, 'end', signal),
      ]);
      const from = Math.max(recent, this.#offsets.get(nameOf(queue)) ?? 0);
      for await (const { body, storedAt } of admin.read(queue, { group, from, end }, signal)) {
        const sighting = sightingIn(body, storedAt);
        if (sighting) this.#add(sighting);
      }
      this.#offsets.set(nameOf(queue), end);
    }
  }

  #add(sighting: Sighting): void {
    const rank = ({ at, left }: Sighting): number => at + (left ? REORDERED_MS : 0);
    const key = `${sighting.group} ${sighting.clientId}`;
    const known = this.#latest.get(key);
    if (!known || rank(sighting) >= rank(known)) this.#latest.set(key, sighting);
  }
}
