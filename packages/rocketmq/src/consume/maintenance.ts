import type { Finding, Route } from '@redeliver/core/driver';
import { ifDenied } from '../errors.ts';
import type { Admin } from '../protocol/admin.ts';
import { checkGroupOnBrokers, clusterOf } from '../topology/group.ts';
import { type Layout, readLayout, recordBrokers } from '../topology/layout.ts';
import { popRetryQueues } from '../topology/names.ts';
import { initOffsets } from '../topology/offsets.ts';
import { findStranded, moveStranded } from './stranded.ts';

/** What a running consumer does through the admin ports, as brokers and queues come and go. */
export class Maintenance {
  /** What is wrong with the group on some broker. While it has an error, the consumer must not poll. */
  findings: readonly Finding[] = [];
  readonly #admin: Admin;
  readonly #route: Route;
  #layout: Layout | undefined;
  /** The queues and brokers that have been prepared. */
  #prepared = '';

  constructor(admin: Admin, route: Route) {
    this.#admin = admin;
    this.#route = route;
  }

  /** Gives new queues an offset, records new brokers, and checks the group on them. Call it before polling them. */
  async prepare(signal: AbortSignal): Promise<void> {
    const [admin, route] = [this.#admin, this.#route];
    const layout = await readLayout(admin, route, signal);
    this.#layout = layout;
    const queues = [...layout.queues.source, ...layout.queues.inbox];
    if (queues.length === 0) return;
    const cluster = await clusterOf(admin, route.source, queues, signal);
    const shape = JSON.stringify([queues, cluster, layout.masters]);
    if (shape === this.#prepared && !this.findings.some(({ severity }) => severity === 'error')) return;
    this.findings = await checkGroupOnBrokers(admin, route, cluster, signal).catch(ifDenied([]));
    await initOffsets(admin, queues, { group: route.group, startFrom: 'earliest' }, signal);
    await recordBrokers(admin, route, layout, signal);
    this.#prepared = shape;
  }

  /** Moves to the inbox the retries that no poll would return. */
  async moveStranded(signal: AbortSignal): Promise<void> {
    const [admin, route] = [this.#admin, this.#route];
    if (!this.#layout) return;
    const { source, inbox, classicRetries } = this.#layout.queues;
    const unpolled = route.ordering === 'key' ? popRetryQueues(route.group, [...source, ...inbox]) : [];
    for (const { queue } of await findStranded(admin, route, [...classicRetries, ...unpolled], signal)) {
      const to = inbox.find(({ master }) => master.name === queue.master.name) ?? inbox[0];
      if (to) await moveStranded(admin, route, queue, to, signal);
    }
  }
}
