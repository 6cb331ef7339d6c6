import { groupBy } from '@redeliver/core/internal';
import kafkajs from 'kafkajs';
import type { TopicPartition } from '../protocol/requests.ts';

const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;

/** After our own, the defaults of kafkajs and Java, so that a rolling deploy can replace their consumers. */
const STRATEGIES = ['redeliver', 'RoundRobinAssigner', 'range'];
const CONSUMING = 'redeliver1 consume';
const SWEEPING = 'redeliver1 sweep';

export type Subscribed = ReadonlyMap<string, readonly unknown[]>;

export interface Subscriber {
  readonly memberId: string;
  readonly topics: readonly string[];
  readonly sweeps: boolean;
}

/** `topics` has the partitions of each. Their number goes along, since only a changed subscription starts a rebalance. */
export function protocolsFor(topics: Subscribed, sweeps: boolean): { name: string; metadata: Buffer }[] {
  const partitions = [...topics.values()].reduce((sum, { length }) => sum + length, 0);
  const userData = Buffer.from(`${sweeps ? SWEEPING : CONSUMING} ${partitions}`);
  const metadata = MemberMetadata.encode({ version: 0, topics: [...topics.keys()].sort(), userData });
  return STRATEGIES.map((name) => ({ name, metadata }));
}

export function subscriberOf({ memberId, memberMetadata }: { memberId: string; memberMetadata: Buffer }): Subscriber {
  const { topics = [], userData } = MemberMetadata.decode(memberMetadata) ?? {};
  return { memberId, topics, sweeps: String(userData).startsWith(SWEEPING) };
}

/**
 * Gives each topic only to members that asked for it: they may have different policies, or different sources. Partitions
 * with the same number go to the same member, so that a key's records in the source and the inbox meet in one process.
 * A migration takes its topics from the consumers, or it could not empty them.
 */
export function assign(members: readonly Subscriber[], partitionsOf: (topic: string) => number) {
  const shares = new Map(members.map(({ memberId }) => [memberId, [] as TopicPartition[]]));
  const sorted = members.toSorted((a, b) => a.memberId.localeCompare(b.memberId));
  for (const topic of new Set(members.flatMap(({ topics }) => topics))) {
    const asking = sorted.filter(({ topics }) => topics.includes(topic));
    const takers = asking.some(({ sweeps }) => sweeps) ? asking.filter(({ sweeps }) => sweeps) : asking;
    for (let partition = 0; partition < partitionsOf(topic); partition++) {
      shares.get(takers[partition % takers.length]?.memberId as string)?.push({ topic, partition });
    }
  }
  return Array.from(shares, ([memberId, share]) => ({ memberId, memberAssignment: encodeShare(share) }));
}

function encodeShare(share: readonly TopicPartition[]): Buffer {
  const topics = Array.from(
    groupBy(share, ({ topic }) => topic),
    ([topic, all]) => [topic, all.map((each) => each.partition)],
  );
  return MemberAssignment.encode({ version: 0, assignment: Object.fromEntries(topics), userData: Buffer.alloc(0) });
}

export function decodeShare(bytes: Buffer): TopicPartition[] {
  const topics = Object.entries(MemberAssignment.decode(bytes)?.assignment ?? {});
  return topics.flatMap(([topic, partitions]) => partitions.map((partition) => ({ topic, partition })));
}
