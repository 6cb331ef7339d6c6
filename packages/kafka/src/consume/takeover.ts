import { RedeliverError, type Route } from '@redeliver/core/driver';
import { type Cluster, locate, type PartitionInfo } from '../protocol/cluster.ts';
import { commitsOf, extentsOf } from '../protocol/offsets.ts';
import { nameOf } from '../protocol/requests.ts';
import { topicsOf } from '../topology/names.ts';
import { checkpointWithin } from './checkpoint.ts';
import type { Generation } from './member.ts';
import { Partition } from './partition.ts';

const BUFFER_BYTES = { all: 16 * 2 ** 20, least: 2 ** 16, most: 2 ** 20 };

/** The topics that a subscription reads, as far as they exist. */
export async function discover(cluster: Cluster, route: Route): Promise<Map<string, PartitionInfo[]>> {
  const { source, isRead } = topicsOf(route);
  const all = await cluster.topics([]);
  // A list of all topics leaves out those that we may not see. Asking by name gives the reason.
  if (!all.has(source)) all.set(source, await cluster.partitions(source));
  return new Map([...all].filter(([topic]) => isRead(topic)));
}

/** Finds where the group stands on each partition of a member's share. */
export async function takeOver(
  cluster: Cluster,
  route: Route,
  generation: Generation,
  sweep: boolean,
  warn: (cause: unknown) => void,
): Promise<Partition[]> {
  const { source, isRead, dwellOf } = topicsOf(route);
  const share = generation.share.filter(({ topic }) => isRead(topic));
  if (share.length < generation.share.length) {
    const problem = `Another client in group "${generation.groupId}" gave this consumer topics that it does not read, so nobody does`;
    warn(new RedeliverError('UNSAFE_TOPOLOGY', `${problem}. Give that client a group of its own.`));
  }
  if (share.length === 0) return [];

  const topics = await cluster.topics([...new Set(share.map(({ topic }) => topic))]);
  const led = share.map((each) => locate(topics, each));
  const [commits, extents] = await Promise.all([
    commitsOf(cluster, generation.groupId, led),
    extentsOf(cluster, led, 'last'),
  ]);
  const even = Math.floor(BUFFER_BYTES.all / share.length);
  const bufferBytes = Math.max(BUFFER_BYTES.least, Math.min(even, BUFFER_BYTES.most));
  return extents.map((extent) => {
    const commit = commits.get(nameOf(extent));
    if (commit && commit.offset < extent.start) {
      const problem = `Kafka deleted offsets ${commit.offset} to ${extent.start - 1} of ${nameOf(extent)} before group "${generation.groupId}" had finished them`;
      warn(new RedeliverError('RETENTION_TOO_SHORT', `${problem}. Raise the topic's retention.`));
    }
    const dwellMs = sweep ? 0 : (dwellOf(extent.topic) ?? 0);
    const isSource = extent.topic === source;
    const lingers = !isSource || route.ordering === 'key';
    return new Partition(extent, checkpointWithin(extent, commit), { isSource, dwellMs, lingers, bufferBytes });
  });
}
