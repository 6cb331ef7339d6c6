import type { Counts, Route } from '@redeliver/core/driver';
import { subscriberOf } from '../consume/assignor.ts';
import { countUnfinished } from '../consume/checkpoint.ts';
import { positionsOf } from '../consume/position.ts';
import { discover } from '../consume/takeover.ts';
import { countDeadLetters } from '../dead-letters/cursor.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commitsOf } from '../protocol/commits.ts';
import { describeGroup } from '../protocol/groups.ts';
import { topicsOf } from './names.ts';

/** By offsets, so the markers of transactions and the gaps of compaction count until a consumer has passed them. */
export async function count(cluster: Cluster, route: Route): Promise<Counts> {
  const { delayOf } = topicsOf(route, cluster.settings);
  const partitions = [...(await discover(cluster, route)).values()].flat();
  const commits = await commitsOf(cluster, route.group);
  const counts = { backlog: 0, waiting: 0 };
  for (const { range, checkpoint } of await positionsOf(cluster, route, partitions, commits)) {
    counts[delayOf(range.topic) === undefined ? 'backlog' : 'waiting'] += countUnfinished(checkpoint, range.end);
  }
  const { count: deadLetters, partial } = await countDeadLetters(cluster, route);
  return { ...counts, deadLetters, ...(partial && { partial: { deadLetters: partial } }) };
}

/** Kafka does not say what members read during a rebalance, nor in a group on the protocol of KIP-848, which it calls dead. */
export async function countConsumers(cluster: Cluster, { group, source }: Route): Promise<number | undefined> {
  const { state, members } = await describeGroup(cluster.shared(await cluster.coordinator(group)), group);
  if (state === 'Dead') return (await commitsOf(cluster, group)).size === 0 ? 0 : undefined;
  if (state !== 'Stable' && members.length > 0) return undefined;
  return members.map(subscriberOf).filter(({ topics, sweeps }) => topics.includes(source) && !sweeps).length;
}
