import {
  decodeAssignment,
  decodeSubscription,
  encodeAssignment,
  encodeSubscription,
  type MemberSubscription,
} from '../protocol/groups.ts';
import { type GroupDescription, nameOf, type TopicPartition } from '../protocol/requests.ts';

export const KAFKAJS_STRATEGY = 'RoundRobinAssigner';
/** After our own, those of kafkajs, Java and librdkafka, so that a rolling deploy can replace their consumers. */
const STRATEGIES = ['redeliver', KAFKAJS_STRATEGY, 'range', 'roundrobin'];
/** Their leaders take a member's user data for its earlier assignment, so we send them none. */
const STICKY_STRATEGIES = ['sticky', 'cooperative-sticky'];
const OURS = 'redeliver1';
const CONSUMING = `${OURS} consume`;
const SWEEPING = `${OURS} sweep`;

export type Subscribed = ReadonlyMap<string, readonly unknown[]>;

export interface Subscriber extends MemberSubscription {
  readonly memberId: string;
  readonly sweeps: boolean;
}

/**
 * Only a changed subscription starts a rebalance. So it includes the number of partitions in `topics`, and `revision`,
 * which a member raises to ask for one.
 */
export function protocolsFor(topics: Subscribed, sweeps: boolean, revision = 0): { name: string; metadata: Buffer }[] {
  const partitions = [...topics.values()].reduce((sum, { length }) => sum + length, 0);
  const userData = `${sweeps ? SWEEPING : CONSUMING} ${partitions} ${revision}`;
  return [...STRATEGIES, ...STICKY_STRATEGIES].map((name) => ({
    name,
    metadata: encodeSubscription([...topics.keys()].sort(), STRATEGIES.includes(name) ? userData : ''),
  }));
}

export function subscriberOf({ memberId, memberMetadata }: { memberId: string; memberMetadata: Buffer }): Subscriber {
  const subscription = decodeSubscription(memberMetadata);
  return { ...subscription, memberId, sweeps: subscription.userData.startsWith(SWEEPING) };
}

/**
 * Gives each topic only to members that asked for it: they may have different policies, or different sources. Partitions
 * with the same number go to the same member, so that a key's records in the source and the inbox meet in one process.
 * A migration takes its topics from the consumers, or it could not empty them.
 */
export function assign(members: readonly Subscriber[], partitionsOf: (topic: string) => number) {
  const assignments = new Map(members.map(({ memberId }) => [memberId, [] as TopicPartition[]]));
  const owners = new Map(members.flatMap(({ memberId, owned }) => owned.map((each) => [nameOf(each), memberId])));
  const sorted = members.toSorted((a, b) => a.memberId.localeCompare(b.memberId));
  for (const topic of new Set(members.flatMap(({ topics }) => topics))) {
    const asking = sorted.filter(({ topics }) => topics.includes(topic));
    const takers = asking.some(({ sweeps }) => sweeps) ? asking.filter(({ sweeps }) => sweeps) : asking;
    for (let partition = 0; partition < partitionsOf(topic); partition++) {
      const taker = takers[partition % takers.length]?.memberId as string;
      // A cooperative member still owns it. If it is assigned to nobody, that member revokes it and starts another
      // rebalance.
      if ((owners.get(nameOf({ topic, partition })) ?? taker) === taker)
        assignments.get(taker)?.push({ topic, partition });
    }
  }
  return Array.from(assignments, ([memberId, assigned]) => ({
    memberId,
    memberAssignment: encodeAssignment(assigned),
  }));
}

/**
 * A kafkajs leader assigns its own topics to all members, whatever they subscribed to, and assigns no other topics. If
 * that has left a partition unread, this returns the members that are not Redeliver's.
 */
export function membersToReplaceAsLeader({ members }: GroupDescription): string[] {
  const all = members.map((each) => ({ ...subscriberOf(each), assigned: decodeAssignment(each.memberAssignment) }));
  const topicsAssigned = new Set(all.flatMap(({ assigned }) => assigned.map(({ topic }) => topic)));
  const leavesUnread = all.some(
    ({ topics, assigned }) =>
      assigned.some(({ topic }) => !topics.includes(topic)) || topics.some((topic) => !topicsAssigned.has(topic)),
  );
  return leavesUnread ? all.filter(({ userData }) => !userData.startsWith(OURS)).map(({ memberId }) => memberId) : [];
}

/**
 * A static member that replaces another inherits its partitions with no rebalance, even if it subscribes to other topics.
 * Returns whether a stable group has given the member topics that it does not read, or one of its partitions to nobody.
 */
export function isAssignmentStale({ state, members }: GroupDescription, memberId: string, topics: Subscribed): boolean {
  const assigned = new Map(members.map((each) => [each.memberId, decodeAssignment(each.memberAssignment)]));
  const owned = new Set([...assigned.values()].flat().map(nameOf));
  const hasUnowned = [...topics].some(([topic, all]) =>
    all.some((_, partition) => !owned.has(nameOf({ topic, partition }))),
  );
  return state === 'Stable' && (hasUnowned || !!assigned.get(memberId)?.some(({ topic }) => !topics.has(topic)));
}
