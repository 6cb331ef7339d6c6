import { abortable } from '@redeliver/core/driver';
import { type Admin, nameOf } from './admin.ts';
import { FORGOTTEN_AFTER_MS } from './limits.ts';

/** Proxies in CLUSTER mode tell each other of their consumers here. One in LOCAL mode tells its broker instead. */
export const HEARTBEAT_TOPIC = 'DefaultHeartBeatSyncerTopic';

/** A proxy sends its reports from several threads, so a client's last heartbeat can arrive after it has unregistered. */
const REORDERED_MS = 5000;

export interface ClientReport {
  readonly group: string;
  readonly clientId: string;
  readonly topics: readonly string[];
  /** Epoch milliseconds. */
  readonly at: number;
  readonly left: boolean;
}

function reportIn(body: Buffer, at: number): ClientReport | undefined {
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
  readonly #latest = new Map<string, ClientReport>();
  readonly #offsets = new Map<string, number>();
  #reading: Promise<unknown> = Promise.resolve();

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  /** The last report of each client of a group. */
  async of(group: string, signal: AbortSignal): Promise<ClientReport[]> {
    const reading = this.#reading.then(() => this.#readOn(group, signal));
    this.#reading = reading.catch(() => {});
    await abortable(reading, signal);
    return [...this.#latest.values()].filter((report) => report.group === group);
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
        const report = reportIn(body, storedAt);
        if (report) this.#add(report);
      }
      this.#offsets.set(nameOf(queue), end);
    }
  }

  #add(report: ClientReport): void {
    const rank = ({ at, left }: ClientReport): number => at + (left ? REORDERED_MS : 0);
    const key = `${report.group} ${report.clientId}`;
    const known = this.#latest.get(key);
    if (!known || rank(report) >= rank(known)) this.#latest.set(key, report);
  }
}
