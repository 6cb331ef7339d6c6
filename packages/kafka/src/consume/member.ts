import type { Connection } from '../connection.ts';
import { check, groupNamed, isRetriable, typeOf, typeOfCode } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { type Commit, type Committer, commit, retrying } from '../protocol/offsets.ts';
import type { TopicPartition } from '../protocol/requests.ts';
import { assign, decodeShare, protocolsFor, type Subscribed, subscriberOf } from './assignor.ts';

export interface MemberOptions {
  readonly groupId: string;
  readonly sessionMs: number;
  /** How long the group waits for this member to finish its work and join again. */
  readonly rebalanceMs: number;
  readonly sweeps: boolean;
}

/** One generation of the group, as this member takes part in it. */
export interface Generation extends Committer {
  readonly share: readonly TopicPartition[];
}

/** Other members may be slower than this one: Java's have five minutes by default. */
const JOIN_TIMEOUT_MS = 330_000;

/** Whether the group has gone on without this member. */
export const isExpelled = (error: unknown): boolean => /UNKNOWN_MEMBER_ID|ILLEGAL_GENERATION/.test(typeOf(error));
export const isRebalancing = (error: unknown): boolean => typeOf(error) === 'REBALANCE_IN_PROGRESS';

/** Speaks Kafka's group protocol for one member, on a connection of its own, since a join blocks it. */
export class Member {
  readonly #cluster: Cluster;
  readonly #options: MemberOptions;
  #memberId = '';
  #connection: Connection | undefined;
  #left = false;

  constructor(cluster: Cluster, options: MemberOptions) {
    this.#cluster = cluster;
    this.#options = options;
  }

  /** Resolves when every member has joined, or has been silent for its session. */
  join(topics: Subscribed, signal: AbortSignal): Promise<Generation> {
    const isTemporary = (error: unknown): boolean => isRetriable(error) || isExpelled(error) || isRebalancing(error);
    return retrying(() => this.#ask((coordinator) => this.#join(coordinator, topics)), signal, isTemporary);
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

  async #join(coordinator: Connection, topics: Subscribed): Promise<Generation> {
    const { groupId, sessionMs, rebalanceMs, sweeps } = this.#options;
    const request = {
      groupId,
      memberId: this.#memberId,
      sessionTimeout: sessionMs,
      rebalanceTimeout: rebalanceMs,
      protocolType: 'consumer',
      groupProtocols: protocolsFor(topics, sweeps),
    } as const;
    const timeoutMs = rebalanceMs + JOIN_TIMEOUT_MS;
    const { errorCode, memberId, generationId, members } = await coordinator.request('JoinGroup', request, timeoutMs);
    const answer = typeOfCode(errorCode);
    if (answer === 'UNKNOWN_MEMBER_ID') this.#memberId = '';
    if (answer === 'MEMBER_ID_REQUIRED' || answer === 'NONE') this.#memberId = memberId;
    if (answer === 'MEMBER_ID_REQUIRED') return this.#join(coordinator, topics);
    check(errorCode, groupNamed(groupId));

    // Only the leader is told who the members are.
    const subscribers = members.map(subscriberOf);
    const wanted = [...new Set(subscribers.flatMap((each) => each.topics))];
    const known = wanted.length > 0 ? await this.#cluster.topics(wanted) : undefined;
    const groupAssignment = assign(subscribers, (topic) => known?.get(topic)?.length ?? 0);
    const synced = await coordinator.request(
      'SyncGroup',
      { groupId, memberId, generationId, groupAssignment },
      timeoutMs,
    );
    check(synced.errorCode, groupNamed(groupId));
    return { groupId, memberId, groupGenerationId: generationId, share: decodeShare(synced.memberAssignment) };
  }

  async #ask<T>(call: (coordinator: Connection) => Promise<T>): Promise<T> {
    if (!this.#connection || this.#connection.ended) {
      const address = await this.#cluster.coordinator(this.#options.groupId);
      if (!this.#connection || this.#connection.ended) this.#connection = this.#cluster.connect(address);
    }
    const connection = this.#connection;
    if (this.#left) connection.close();
    try {
      return await call(connection);
    } catch (cause) {
      // The group has moved to another broker.
      if (typeOf(cause).includes('COORDINATOR')) connection.close(cause);
      throw cause;
    }
  }
}
