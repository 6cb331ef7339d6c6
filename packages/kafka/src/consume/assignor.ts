import {
  decodeShare,
  decodeSubscription,
  encodeShare,
  encodeSubscription,
  type Subscription,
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

export interface Subscriber extends Subscription {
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
  const shares = new Map(members.map(({ memberId }) => [memberId, [] as TopicPartition[]]));
  const owners = new Map(members.flatMap(({ memberId, owned }) => owned.map((each) => [nameOf(each), memberId])));
  const sorted = members.toSorted((a, b) => a.memberId.localeCompare(b.memberId));
  for (const topic of new Set(members.flatMap(({ topics }) => topics))) {
    const asking = sorted.filter(({ topics }) => topics.includes(topic));
    const takers = asking.some(({ sweeps }) => sweeps) ? asking.filter(({ sweeps }) => sweeps) : asking;
    for (let partition = 0; partition < partitionsOf(topic); partition++) {
      const taker = takers[partition % takers.length]?.memberId as string;
      // A cooperative member is still reading it. Given to nobody, that member lets go and starts another rebalance.
      if ((owners.get(nameOf({ topic, partition })) ?? taker) === taker) shares.get(taker)?.push({ topic, partition });
    }
  }
  return Array.from(shares, ([memberId, share]) => ({ memberId, memberAssignment: encodeShare(share) }));
}

/**
 * A kafkajs leader deals its own topics out to all members, whatever they asked for, and no other topic to anyone. If that
 * has left anything unread, this returns the members that are not Redeliver's.
 */
export function membersToReplaceAsLeader({ members }: GroupDescription): string[] {
  const all = members.map((each) => ({ ...subscriberOf(each), share: decodeShare(each.memberAssignment) }));
  const assigned = new Set(all.flatMap(({ share }) => share.map(({ topic }) => topic)));
  const leavesUnread = all.some(
    ({ topics, share }) =>
      share.some(({ topic }) => !topics.includes(topic)) || topics.some((topic) => !assigned.has(topic)),
  );
  return leavesUnread ? all.filter(({ userData }) => !userData.startsWith(OURS)).map(({ memberId }) => memberId) : [];
}
