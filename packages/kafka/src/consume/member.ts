import { RedeliverError, sleep, systemClock } from '@redeliver/core/driver';
import { formatMs, withDeadline } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, groupNamed, isExpelled, isRebalancing, NoResponse, typeOf, typeOfCode } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { type Commit, type Committer, commit } from '../protocol/commits.ts';
import { decodeAssignment, describeGroup } from '../protocol/groups.ts';
import type { TopicPartition } from '../protocol/requests.ts';
import { retrying } from '../protocol/retrying.ts';
import {
  assign,
  isAssignmentStale,
  KAFKAJS_STRATEGY,
  membersToReplaceAsLeader,
  protocolsFor,
  type Subscribed,
  subscriberOf,
} from './assignor.ts';
import { HEARTBEAT_INTERVAL_MS } from './heartbeats.ts';
import type { InstanceId } from './instance-id.ts';

export interface MemberOptions {
  readonly groupId: string;
  readonly sessionMs: number;
  /** How long the group waits for this member to finish its work and join again. */
  readonly rebalanceMs: number;
  readonly sweeps: boolean;
  /** Without one, the member is dynamic. */
  readonly instance?: InstanceId | undefined;
  warn(cause: unknown): void;
}

/** One generation of the group, as this member takes part in it. */
export interface Generation extends Committer {
  readonly assigned: readonly TopicPartition[];
}

/** A coordinator that is silent for a session, within these bounds, is asked again on a new connection. */
const SILENCE_MS = { least: 3000, most: 10_000 };

function hasToJoinAgain(error: unknown): boolean {
  const { cause } = error as Error;
  const waitsForOthers = cause instanceof NoResponse && (cause.api === 'JoinGroup' || cause.api === 'SyncGroup');
  return waitsForOthers || isExpelled(error) || isRebalancing(error);
}

/** Sends one member's requests to the group's coordinator. It has its own connection, since a join blocks it. */
export class Member {
  readonly silenceMs: number;
  readonly #cluster: Cluster;
  readonly #options: MemberOptions;
  #memberId = '';
  #revision = 0;
  /** It has joined without a member id, and has not yet checked what it may have inherited. */
  #mayHaveReplaced = false;
  /** Members to remove at the next join. */
  #toRemove: readonly string[] = [];
  #connection: Connection | undefined;
  #left = false;

  constructor(cluster: Cluster, options: MemberOptions) {
    this.#cluster = cluster;
    this.#options = options;
    this.silenceMs = Math.max(SILENCE_MS.least, Math.min(options.sessionMs, SILENCE_MS.most));
  }

  /**
   * Resolves when every member has joined, or has been silent for its session. That may take minutes, and looks just like
   * a frozen coordinator. So the request is repeated until it is answered, which Kafka allows.
   */
  async join(topics: Subscribed, signal: AbortSignal): Promise<Generation> {
    const { groupId, rebalanceMs, instance, warn } = this.#options;
    const tryOnce = () =>
      this.#ask((coordinator) => this.#join(coordinator, topics)).catch((cause) => {
        if (!hasToJoinAgain(cause)) throw cause;
      });
    for (let warnAt = performance.now() + rebalanceMs; ; ) {
      signal.throwIfAborted();
      const generation = await retrying(tryOnce, signal);
      if (generation && instance?.contested) {
        // If the member that it has replaced is alive, that learns of it at its next heartbeat, and aborts its handlers.
        await sleep(systemClock, 1.25 * HEARTBEAT_INTERVAL_MS, signal);
        instance.contested = false;
      }
      if (generation) return generation;
      if (performance.now() < warnAt) continue;
      warnAt = performance.now() + rebalanceMs;
      const problem = `${groupNamed(groupId)} has been rebalancing for more than ${formatMs(rebalanceMs)}`;
      warn(new RedeliverError('BROKER_ERROR', `${problem}. Look for a member that is stuck in a handler.`));
    }
  }

  heartbeat(generation: Generation, timeoutMs: number): Promise<void> {
    return this.#ask(async (coordinator) => {
      check((await coordinator.request('Heartbeat', generation, timeoutMs)).errorCode, groupNamed(generation.groupId));
    });
  }

  commit(generation: Generation, commits: readonly (TopicPartition & Commit)[]): Promise<void> {
    return this.#ask((coordinator) => commit(coordinator, generation, commits));
  }

  /** Leaves the group. If that fails, the group only has to wait for this member's session to end. */
  async leave(): Promise<void> {
    this.#left = true;
    this.#connection?.close();
    const { groupId, instance } = this.#options;
    const member = { groupId, memberId: this.#memberId, groupInstanceId: instance?.value };
    const leave = async ({ address }: Connection) => this.#cluster.shared(address).request('LeaveGroup', member);
    if (this.#connection && (member.memberId || member.groupInstanceId)) await leave(this.#connection).catch(() => {});
    instance?.release();
  }

  /** One JoinGroup and SyncGroup. Resolves to `undefined` if the member has to join again. */
  async #join(coordinator: Connection, topics: Subscribed): Promise<Generation | undefined> {
    const { groupId, sessionMs, rebalanceMs, sweeps, instance } = this.#options;
    const describe = () => describeGroup(coordinator, groupId, this.silenceMs);
    if (instance && !instance.value && !this.#memberId) {
      await instance.claim((await describe()).members.map((each) => each.memberId));
      if (this.#left) instance.release();
    }
    const request = {
      groupId,
      memberId: this.#memberId,
      groupInstanceId: instance?.value,
      sessionTimeout: sessionMs,
      rebalanceTimeout: rebalanceMs,
      protocolType: 'consumer',
      groupProtocols: protocolsFor(topics, sweeps, this.#revision),
    } as const;
    this.#mayHaveReplaced ||= !!instance?.value && !this.#memberId;
    const joined = await coordinator.request('JoinGroup', request, this.silenceMs);
    const { memberId, generationId } = joined;
    const answer = typeOfCode(joined.errorCode);
    // Without a member id, it has been fenced by an earlier try of its own that arrived late.
    if (answer === 'FENCED_INSTANCE_ID' && request.memberId) await this.#giveUpInstanceId();
    if (answer === 'UNKNOWN_MEMBER_ID') this.#memberId = '';
    if (answer === 'MEMBER_ID_REQUIRED' || answer === 'NONE') this.#memberId = memberId;
    if (answer === 'MEMBER_ID_REQUIRED') return undefined;
    check(joined.errorCode, groupNamed(groupId));
    if (this.#toRemove.length > 0) return this.#removeMembers(coordinator);

    // Only the leader is told who the members are.
    const subscribers = joined.members.map(subscriberOf);
    const wanted = [...new Set(subscribers.flatMap((each) => each.topics))];
    const known = wanted.length > 0 ? await this.#cluster.topics(wanted) : undefined;
    const groupAssignment = assign(subscribers, (topic) => known?.get(topic)?.length ?? 0);
    const sync = { groupId, memberId, generationId, groupAssignment };
    const synced = await coordinator.request('SyncGroup', sync, this.silenceMs);
    check(synced.errorCode, groupNamed(groupId));

    // A member with no topics has joined only to commit a start position.
    const follows = joined.leaderId !== memberId && topics.size > 0;
    if (follows && joined.groupProtocol === KAFKAJS_STRATEGY)
      this.#toRemove = membersToReplaceAsLeader(await describe());
    const stale = follows && this.#mayHaveReplaced && isAssignmentStale(await describe(), memberId, topics);
    this.#mayHaveReplaced = false;
    if (this.#toRemove.length === 0 && !stale) {
      return {
        groupId,
        memberId,
        groupGenerationId: generationId,
        assigned: decodeAssignment(synced.memberAssignment),
      };
    }
    this.#revision++;
    return undefined;
  }

  /** To join with it again would fence the other process, and the two would take turns for ever. */
  async #giveUpInstanceId(): Promise<void> {
    const { groupId, instance, warn } = this.#options;
    this.#memberId = '';
    await instance?.claim([]);
    const problem = `Another process has taken this consumer's place in group "${groupId}", so it joins as a new member`;
    warn(new RedeliverError('INVALID_OPTION', `${problem}. Give each process an instanceId of its own.`));
  }

  /**
   * Kafka changes a group's leader only when that leaves. Just after a join the kafkajs members have committed and hold
   * nothing, so removing them costs no message a second run. They join again at once, as followers.
   */
  async #removeMembers(coordinator: Connection): Promise<undefined> {
    const { groupId } = this.#options;
    const toRemove = this.#toRemove;
    this.#toRemove = [];
    await Promise.all(toRemove.map((memberId) => coordinator.request('LeaveGroup', { groupId, memberId })));
    return undefined;
  }

  async #ask<T>(call: (coordinator: Connection) => Promise<T>): Promise<T> {
    if (!this.#connection || this.#connection.ended) {
      const find = () => this.#cluster.coordinator(this.#options.groupId);
      const address = await withDeadline(this.silenceMs, undefined, find);
      if (!this.#connection || this.#connection.ended) this.#connection = this.#cluster.connect(address);
    }
    const connection = this.#connection;
    if (this.#left) connection.close();
    try {
      return await call(connection);
    } catch (cause) {
      // The group has moved to another broker.
      if (/COORDINATOR/.test(typeOf(cause))) connection.close(cause);
      throw cause;
    }
  }
}
