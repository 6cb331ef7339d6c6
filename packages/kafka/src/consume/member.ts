import { RedeliverError } from '@redeliver/core/driver';
import { formatMs, withDeadline } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, groupNamed, isExpelled, isRebalancing, NoAnswer, typeOf, typeOfCode } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { type Commit, type Committer, commit } from '../protocol/commits.ts';
import { decodeShare, describeGroup } from '../protocol/groups.ts';
import type { TopicPartition } from '../protocol/requests.ts';
import { retrying } from '../protocol/retrying.ts';
import {
  assign,
  KAFKAJS_STRATEGY,
  membersToReplaceAsLeader,
  protocolsFor,
  type Subscribed,
  subscriberOf,
} from './assignor.ts';

export interface MemberOptions {
  readonly groupId: string;
  readonly sessionMs: number;
  /** How long the group waits for this member to finish its work and join again. */
  readonly rebalanceMs: number;
  readonly sweeps: boolean;
  warn(cause: unknown): void;
}

/** One generation of the group, as this member takes part in it. */
export interface Generation extends Committer {
  readonly share: readonly TopicPartition[];
}

/** A coordinator that is silent for a session, within these bounds, is asked again on a new connection. */
const SILENCE_MS = { least: 3000, most: 10_000 };

function hasToJoinAgain(error: unknown): boolean {
  const { cause } = error as Error;
  const waitsForOthers = cause instanceof NoAnswer && (cause.api === 'JoinGroup' || cause.api === 'SyncGroup');
  return waitsForOthers || isExpelled(error) || isRebalancing(error);
}

/** Speaks Kafka's group protocol for one member, on a connection of its own, since a join blocks it. */
export class Member {
  readonly silenceMs: number;
  readonly #cluster: Cluster;
  readonly #options: MemberOptions;
  #memberId = '';
  #revision = 0;
  /** Members to remove at the next join. */
  #rivals: readonly string[] = [];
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
    const { groupId, rebalanceMs, warn } = this.#options;
    const tryOnce = () =>
      this.#ask((coordinator) => this.#join(coordinator, topics)).catch((cause) => {
        if (!hasToJoinAgain(cause)) throw cause;
      });
    for (let warnAt = performance.now() + rebalanceMs; ; ) {
      signal.throwIfAborted();
      const generation = await retrying(tryOnce, signal);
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

  /** Spares the group the wait for this member's session to end. If it fails, that wait is all the harm. */
  async leave(): Promise<void> {
    this.#left = true;
    this.#connection?.close();
    if (!this.#connection || !this.#memberId) return;
    const member = { groupId: this.#options.groupId, memberId: this.#memberId };
    const leave = async ({ address }: Connection) => this.#cluster.shared(address).request('LeaveGroup', member);
    await leave(this.#connection).catch(() => {});
  }

  /** Resolves to nothing if the member has to join again. */
  async #join(coordinator: Connection, topics: Subscribed): Promise<Generation | undefined> {
    const { groupId, sessionMs, rebalanceMs, sweeps } = this.#options;
    const request = {
      groupId,
      memberId: this.#memberId,
      sessionTimeout: sessionMs,
      rebalanceTimeout: rebalanceMs,
      protocolType: 'consumer',
      groupProtocols: protocolsFor(topics, sweeps, this.#revision),
    } as const;
    const joined = await coordinator.request('JoinGroup', request, this.silenceMs);
    const { memberId, generationId } = joined;
    const answer = typeOfCode(joined.errorCode);
    if (answer === 'UNKNOWN_MEMBER_ID') this.#memberId = '';
    if (answer === 'MEMBER_ID_REQUIRED' || answer === 'NONE') this.#memberId = memberId;
    if (answer === 'MEMBER_ID_REQUIRED') return undefined;
    check(joined.errorCode, groupNamed(groupId));
    if (this.#rivals.length > 0) return this.#removeRivals(coordinator);

    // Only the leader is told who the members are.
    const subscribers = joined.members.map(subscriberOf);
    const wanted = [...new Set(subscribers.flatMap((each) => each.topics))];
    const known = wanted.length > 0 ? await this.#cluster.topics(wanted) : undefined;
    const groupAssignment = assign(subscribers, (topic) => known?.get(topic)?.length ?? 0);
    const sync = { groupId, memberId, generationId, groupAssignment };
    const synced = await coordinator.request('SyncGroup', sync, this.silenceMs);
    check(synced.errorCode, groupNamed(groupId));

    // A member with no topics stays only for one commit.
    if (joined.groupProtocol === KAFKAJS_STRATEGY && joined.leaderId !== memberId && topics.size > 0) {
      this.#rivals = membersToReplaceAsLeader(await describeGroup(this.#cluster, groupId));
    }
    if (this.#rivals.length === 0) {
      return { groupId, memberId, groupGenerationId: generationId, share: decodeShare(synced.memberAssignment) };
    }
    this.#revision++;
    return undefined;
  }

  /**
   * Kafka changes a group's leader only when that leaves. Just after a join the kafkajs members have committed and hold
   * nothing, so removing them costs no message a second run. They join again at once, as followers.
   */
  async #removeRivals(coordinator: Connection): Promise<undefined> {
    const { groupId } = this.#options;
    const rivals = this.#rivals;
    this.#rivals = [];
    await Promise.all(rivals.map((memberId) => coordinator.request('LeaveGroup', { groupId, memberId })));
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
