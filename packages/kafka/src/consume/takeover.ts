import { RedeliverError, type Route } from '@redeliver/core/driver';
import { refuseErrors } from '@redeliver/core/internal';
import type { Cluster } from '../protocol/cluster.ts';
import { commitsOf } from '../protocol/commits.ts';
import { locate, type PartitionInfo, type TopicMap } from '../protocol/metadata.ts';
import { nameOf, type TopicPartition } from '../protocol/requests.ts';
import { topicsOf } from '../topology/names.ts';
import { Partition } from './partition.ts';
import { checkPositions, positionsOf } from './position.ts';

const BUFFER_BYTES = { all: 16 * 2 ** 20, least: 2 ** 16, most: 2 ** 20 };

/** The topics that a subscription reads, as far as they exist. */
export async function discover(cluster: Cluster, route: Route): Promise<Map<string, PartitionInfo[]>> {
  const { source, isRead } = topicsOf(route, cluster.settings);
  const all = await cluster.topics('all');
  // A list of all topics leaves out those that we may not see. Asking by name gives the reason.
  if (!all.has(source)) all.set(source, await cluster.partitions(source));
  return new Map([...all].filter(([topic]) => isRead(topic)));
}

export async function discoverTiers(cluster: Cluster, route: Route): Promise<TopicMap> {
  const { delayOf } = topicsOf(route, cluster.settings);
  return new Map([...(await discover(cluster, route))].filter(([topic]) => delayOf(topic) !== undefined));
}

export interface Takeover {
  readonly partitions: Partition[];
  /** Assigned partitions that have no leader. They are not read, so that they do not hold up the others. */
  readonly leaderless: readonly TopicPartition[];
  readonly warnings: readonly RedeliverError[];
}

/** Loads the position of each partition that the member has been assigned. */
export async function takeOver(
  cluster: Cluster,
  route: Route,
  subscribed: TopicMap,
  assigned: readonly TopicPartition[],
  sweep: boolean,
): Promise<Takeover> {
  const { source, delayOf } = topicsOf(route, cluster.settings);
  const warnings: RedeliverError[] = [];
  const ours = assigned.filter(({ topic }) => subscribed.has(topic));
  if (ours.length < assigned.length) {
    const problem = `Another client in group "${route.group}" gave this consumer topics that it does not read, so nobody does`;
    warnings.push(new RedeliverError('UNSAFE_TOPOLOGY', `${problem}. Give that client a group of its own.`));
  }

  const [topics, commits] = await Promise.all([
    cluster.topics([...subscribed.keys()]),
    commitsOf(cluster, route.group),
  ]);
  refuseErrors(await checkPositions(cluster, route, topics, commits));
  const leaderless = ours.filter((each) => !locate(topics, each).leader);
  if (leaderless.length > 0) {
    const problem = `${leaderless.map(nameOf).join(', ')} cannot be read until Kafka elects a leader`;
    warnings.push(new RedeliverError('BROKER_ERROR', `${problem}. Check the brokers that have its replicas.`));
  }

  const led = ours.map((each) => locate(topics, each)).filter(({ leader }) => leader);
  const even = Math.floor(BUFFER_BYTES.all / ours.length);
  const bufferBytes = Math.max(BUFFER_BYTES.least, Math.min(even, BUFFER_BYTES.most));
  const partitions = (await positionsOf(cluster, route, led, commits)).map((position) => {
    const { topic } = position.range;
    if (position.warning) warnings.push(position.warning);
    return new Partition(position, {
      isSource: topic === source,
      delayMs: sweep ? 0 : (delayOf(topic) ?? 0),
      keyedPartitions: route.ordering === 'key' ? topics.get(topic)?.length : undefined,
      bufferBytes,
    });
  });
  return { partitions, leaderless, warnings };
}
