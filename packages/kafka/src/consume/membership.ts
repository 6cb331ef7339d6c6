import { setImmediate } from 'node:timers/promises';
import {
  abortable,
  type ReceiveOptions,
  type ReceiverHost,
  type Route,
  sleep,
  systemClock,
} from '@redeliver/core/driver';
import { Condition, withDeadline } from '@redeliver/core/internal';
import type { Cluster, PartitionInfo } from '../protocol/cluster.ts';
import { retrying } from '../protocol/offsets.ts';
import { Assignment } from './assignment.ts';
import { Fetcher } from './fetcher.ts';
import { type Generation, isExpelled, isRebalancing, Member } from './member.ts';
import type { KafkaDelivery } from './partition.ts';
import { discover, takeOver } from './takeover.ts';

const LONGEST_HEARTBEAT_MS = 1000;
/** A heartbeat that takes this long is tried on a new connection. */
const STALL_MS = 10_000;
const SHORTEST_DRAIN_MS = 30_000;
/** Beyond the drain: for hearing of a rebalance, and for the last commit. */
const REJOIN_MS = 10_000;
const DISCOVERY_MS = 60_000;

const shapeOf = (topics: Map<string, PartitionInfo[]>): string =>
  String(Array.from(topics, ([topic, { length }]) => `${topic}:${length}`).sort());

/** One consumer's life in its group: join, hold a share until the group rebalances, drain, commit, and join again. */
export class Membership {
  readonly changes = new Condition();
  /** The partitions that it holds, also while it drains them. */
  assignment: Assignment | undefined;
  /** Whether it has joined, and may hand out records. */
  active = false;
  /** Why the last heartbeat failed, while the session may yet survive. */
  outage: unknown;
  readonly #cluster: Cluster;
  readonly #route: Route;
  readonly #options: ReceiveOptions;
  readonly #host: ReceiverHost<KafkaDelivery>;
  readonly #member: Member;
  readonly #drainMs: number;
  readonly #closed = new AbortController();

  constructor(cluster: Cluster, route: Route, options: ReceiveOptions, host: ReceiverHost<KafkaDelivery>) {
    this.#cluster = cluster;
    this.#route = route;
    this.#options = options;
    this.#host = host;
    this.#drainMs = Math.max(options.leaseMs, SHORTEST_DRAIN_MS);
    const terms = { sessionMs: options.leaseMs, rebalanceMs: this.#drainMs + REJOIN_MS, sweeps: options.sweep };
    this.#member = new Member(cluster, { groupId: route.group, ...terms });
  }

  /** Resolves after `close`, and rejects when the session cannot go on. */
  async run(first: Map<string, PartitionInfo[]>): Promise<void> {
    const { signal } = this.#closed;
    try {
      for (let topics = first; !signal.aborted; topics = await discover(this.#cluster, this.#route)) {
        await this.#serve(await this.#member.join(topics, signal), topics);
        signal.throwIfAborted();
      }
    } catch (cause) {
      if (!signal.aborted) throw cause;
    }
  }

  async close(signal: AbortSignal): Promise<void> {
    const { assignment } = this;
    this.active = false;
    this.#closed.abort();
    try {
      if (assignment) await abortable(assignment.release(), signal);
    } catch (cause) {
      this.#host.warn(cause);
    }
    await abortable(this.#member.leave(), signal).catch(() => {});
  }

  /** One generation. It returns when the member has to join again. */
  async #serve(generation: Generation, topics: Map<string, PartitionInfo[]>): Promise<void> {
    const ending = new AbortController();
    const ended = new AbortController();
    const serving = AbortSignal.any([ending.signal, this.#closed.signal]);
    const rejoin = (): void => ending.abort();
    const heartbeats = this.#beat(generation, rejoin, AbortSignal.any([ended.signal, this.#closed.signal]));
    const discovery = setInterval(() => {
      // A failure here is an outage, which heartbeats report.
      discover(this.#cluster, this.#route).then(
        (now) => shapeOf(now) === shapeOf(topics) || rejoin(),
        () => {},
      );
    }, DISCOVERY_MS);
    try {
      await Promise.race([heartbeats, this.#hold(generation, rejoin, serving)]);
    } catch (cause) {
      this.assignment?.abandon();
      if (this.#closed.signal.aborted || !isExpelled(cause)) throw cause;
      this.#host.warn(cause);
      this.#host.lost(() => true);
    } finally {
      this.active = false;
      this.assignment = undefined;
      this.outage = undefined;
      clearInterval(discovery);
      ending.abort();
      ended.abort();
    }
  }

  async #hold(generation: Generation, rejoin: () => void, serving: AbortSignal): Promise<void> {
    const warn = (cause: unknown): void => this.#host.warn(cause);
    const take = () => takeOver(this.#cluster, this.#route, generation, this.#options.sweep, warn);
    const partitions = await retrying(take, this.#closed.signal);
    if (serving.aborted) return;
    const assignment = new Assignment(this.#member, generation, partitions, warn);
    this.assignment = assignment;
    // Nothing runs before the group knows that it is running, or a crash would pass for a clean end.
    await retrying(() => assignment.commit(), this.#closed.signal);

    const fetched = (): void => {
      assignment.commitSoon();
      this.changes.notify();
    };
    const outdated = (cause: unknown): void => {
      warn(cause);
      // A topic that was just made can be unknown to its leader for a moment: that must not become a spin.
      void sleep(systemClock, 100, serving).then(rejoin);
    };
    if (!serving.aborted) {
      void new Fetcher(this.#cluster, { changes: this.changes, fetched, warn, outdated }, serving).run(partitions);
      this.active = true;
      this.changes.notify();
      await this.changes.until(() => false, serving);
    }
    if (this.assignment !== assignment) return;
    this.active = false;
    // Lets a `receive` that has just returned reach core, so that its deliveries are revoked too.
    await setImmediate();
    if (this.assignment !== assignment || this.#closed.signal.aborted) return;

    // The old generation can still commit until this member joins the next.
    await this.#host.revoke((delivery) => assignment.includes(delivery), this.#drainMs);
    if (this.assignment === assignment) await assignment.release().catch(warn);
  }

  /** Rejects when the member is out of the group, or has been unable to reach it for a whole session. */
  async #beat(generation: Generation, rejoin: () => void, signal: AbortSignal): Promise<void> {
    const { leaseMs } = this.#options;
    const intervalMs = Math.min(leaseMs / 4, LONGEST_HEARTBEAT_MS);
    for (let heardAt = Date.now(); ; ) {
      await sleep(systemClock, intervalMs, signal);
      if (signal.aborted) return;
      const sentAt = Date.now();
      let failure: unknown;
      const timeoutMs = Math.min(Math.max(heardAt + leaseMs - sentAt, leaseMs / 2), STALL_MS);
      try {
        await withDeadline(timeoutMs, signal, () => this.#member.heartbeat(generation, timeoutMs));
      } catch (cause) {
        if (signal.aborted) return;
        if (isRebalancing(cause)) rejoin();
        else if (isExpelled(cause) || Date.now() - heardAt >= leaseMs) throw cause;
        else failure = cause;
      }
      if (!failure) heardAt = sentAt;
      this.outage = failure;
      this.changes.notify();
    }
  }
}
