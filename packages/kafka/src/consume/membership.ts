import { setImmediate } from 'node:timers/promises';
import {
  abortable,
  type ReceiveOptions,
  type ReceiverHost,
  type Route,
  sleep,
  systemClock,
} from '@redeliver/core/driver';
import { Condition, hasCode, reconnectDelayMs, sharedController } from '@redeliver/core/internal';
import { isExpelled, isRebalancing, isRetriable } from '../errors.ts';
import type { TopicMap } from '../protocol/metadata.ts';
import { retrying } from '../protocol/retrying.ts';
import type { Client } from '../sender.ts';
import { Assignment } from './assignment.ts';
import { type Backup, backUp } from './backups.ts';
import { Fetcher } from './fetcher.ts';
import { keepAlive } from './heartbeats.ts';
import type { InstanceId } from './instance-id.ts';
import { type Generation, Member } from './member.ts';
import type { KafkaDelivery } from './partition.ts';
import { takeOver } from './takeover.ts';
import { topicsChange } from './topic-watch.ts';

export interface MembershipOptions extends Pick<ReceiveOptions, 'leaseMs' | 'sweep'> {
  /** Finds the topics to read, before each join. */
  discover(): Promise<TopicMap>;
  readonly instance?: InstanceId | undefined;
}

export type MembershipHost = Pick<ReceiverHost<KafkaDelivery>, 'lost' | 'revoke' | 'warn'>;

const SHORTEST_DRAIN_MS = 30_000;
/** Added to the drain time in the rebalance timeout: for noticing the rebalance, and for the last commit. */
const REJOIN_MS = 10_000;
const BACKUP_INTERVAL_MS = 10_000;

const isOutage = (error: unknown): boolean => isRetriable(error) || hasCode(error, 'BROKER_UNREACHABLE');

/** A group member's loop: join, consume the assigned partitions until a rebalance, drain, commit, and join again. */
export class Membership {
  readonly changes = new Condition();
  /** The partitions that it holds, also while it drains them. */
  assignment: Assignment | undefined;
  /** Whether it has joined, and may deliver records. */
  active = false;
  /** Why it cannot reach its group just now. */
  outage: unknown;
  readonly #client: Client;
  readonly #route: Route;
  readonly #options: MembershipOptions;
  readonly #host: MembershipHost;
  readonly #member: Member;
  readonly #drainMs: number;
  readonly #closed = sharedController();
  /** The assignment that an outage has ended, until its last commit has been accepted or refused. */
  #interrupted: Assignment | undefined;
  readonly #warn = (cause: unknown): void => this.#host.warn(cause);

  constructor(client: Client, route: Route, options: MembershipOptions, host: MembershipHost) {
    this.#client = client;
    this.#route = route;
    this.#options = options;
    this.#host = host;
    this.#drainMs = Math.max(options.leaseMs, SHORTEST_DRAIN_MS);
    const times = { sessionMs: options.leaseMs, rebalanceMs: this.#drainMs + REJOIN_MS };
    this.#member = new Member(client.cluster, {
      groupId: route.group,
      ...times,
      sweeps: options.sweep,
      instance: options.instance,
      warn: this.#warn,
    });
  }

  /**
   * Resolves after `close`, and rejects on an error that retrying cannot fix. It keeps its member id through an outage,
   * since a new member would have to wait for the old one's session to end.
   */
  async run(first: TopicMap): Promise<void> {
    const { signal } = this.#closed;
    for (let known: TopicMap | undefined = first, failures = 0; !signal.aborted; known = undefined) {
      try {
        await this.#commitInterrupted();
        const topics = known ?? (await this.#options.discover());
        await this.#serve(await this.#member.join(topics, signal), topics);
        failures = 0;
      } catch (cause) {
        if (signal.aborted) return;
        if (isExpelled(cause) || isRebalancing(cause)) this.#warn(cause);
        else if (isOutage(cause)) this.#report(cause);
        else throw cause;
        await sleep(systemClock, Math.min(reconnectDelayMs(++failures), 1000), signal);
      }
    }
  }

  async close(signal: AbortSignal): Promise<void> {
    const assignment = this.assignment ?? this.#interrupted;
    this.active = false;
    this.#closed.abort();
    if (assignment)
      await abortable(
        retrying(() => assignment.release(), signal),
        signal,
      ).catch(this.#warn);
    const leaving = abortable(this.#member.leave(), signal).catch(() => {});
    await Promise.all([leaving, assignment && this.#backUp(assignment, signal)]);
  }

  /**
   * A coordinator that has restarted or moved starts every session anew, so the old generation is often still valid. Its
   * commit then keeps the records that were finished during the outage from running again. Otherwise Kafka refuses it.
   */
  async #commitInterrupted(): Promise<void> {
    await this.#interrupted?.release().catch((cause) => {
      if (isOutage(cause)) throw cause;
    });
    this.#interrupted = undefined;
  }

  #report(outage: unknown): void {
    this.outage = outage;
    this.changes.notify();
  }

  /** One generation. It returns when the member has to join again. */
  async #serve(generation: Generation, topics: TopicMap): Promise<void> {
    // Not AbortSignal.any, which would keep every generation's listeners, and so its buffers, until the member closes.
    const [draining, ended] = [sharedController(), sharedController()];
    const drain = (): void => draining.abort();
    const end = (): void => {
      drain();
      ended.abort();
    };
    this.#closed.signal.throwIfAborted();
    this.#closed.signal.addEventListener('abort', end);
    const heartbeats = {
      send: (timeoutMs: number) => this.#member.heartbeat(generation, timeoutMs),
      rebalancing: drain,
      heard: (failure: unknown) => this.#report(failure),
    };
    try {
      await Promise.race([
        keepAlive(heartbeats, this.#options.leaseMs, ended.signal),
        this.#hold(generation, topics, draining, ended.signal),
      ]);
    } catch (cause) {
      if (ended.signal.aborted) return;
      this.#interrupted = this.assignment;
      this.assignment?.abandon();
      this.#host.lost(() => true);
      throw cause;
    } finally {
      this.active = false;
      this.assignment = undefined;
      this.#closed.signal.removeEventListener('abort', end);
      end();
    }
  }

  async #hold(generation: Generation, topics: TopicMap, draining: AbortController, ended: AbortSignal): Promise<void> {
    const { cluster } = this.#client;
    const { sweep, discover } = this.#options;
    const serving = draining.signal;
    const take = () => takeOver(cluster, this.#route, topics, generation.assigned, sweep);
    const { partitions, leaderless, warnings } = await retrying(take, ended);
    if (serving.aborted) return;
    warnings.forEach(this.#warn);
    const store = (commits: readonly Backup[]) => this.#member.commit(generation, commits);
    const assignment = new Assignment(store, partitions, this.#warn, () => this.changes.notify());
    this.assignment = assignment;
    // Commit `running` before any handler starts, or a crash would look like a clean stop.
    await retrying(() => assignment.commit(), ended);

    if (!serving.aborted) {
      const fetched = (): void => {
        assignment.commitSoon();
        this.changes.notify();
      };
      const drain = (): void => draining.abort();
      // A new leader can refuse a valid offset for a moment: that must not become a spin.
      const outdated = (): void => void sleep(systemClock, 100, serving).then(drain);
      void new Fetcher(cluster, { changes: this.changes, fetched, warn: this.#warn, outdated }, serving).run(
        partitions,
      );
      void topicsChange(cluster, { topics, leaderless, discover }, serving).then(drain);
      this.active = true;
      this.#report(undefined);
      await sleep(systemClock, BACKUP_INTERVAL_MS, serving);
      while (!serving.aborted) {
        assignment.stalls(performance.now()).forEach(this.#warn);
        await this.#backUp(assignment, serving);
        await sleep(systemClock, BACKUP_INTERVAL_MS, serving);
      }
    }
    if (ended.aborted) return;
    this.active = false;
    // Lets a `receive` that has just returned reach core, so that its deliveries are revoked too.
    await setImmediate();
    if (ended.aborted) return;

    // The old generation can still commit until this member joins the next.
    await this.#host.revoke((delivery) => assignment.includes(delivery), this.#drainMs);
    if (!ended.aborted) await retrying(() => assignment.release(), ended).catch(this.#warn);
  }

  /** Ignores an outage, which heartbeats report. The next backup includes these commits. */
  #backUp(assignment: Assignment, signal: AbortSignal): Promise<void> {
    const saving = assignment.backUp((backups) => backUp(this.#client, this.#route, backups, signal));
    return abortable(saving, signal).catch((cause) => {
      if (hasCode(cause, 'ACCESS_DENIED')) this.#warn(cause);
    });
  }
}
