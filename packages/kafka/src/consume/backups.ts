// Kafka deletes the commits of a group that has been idle for a week. A copy in a compacted topic outlives that.
import type { Route } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Cluster } from '../protocol/cluster.ts';
import type { Commit } from '../protocol/commits.ts';
import { hasTopicId, type PartitionInfo } from '../protocol/metadata.ts';
import { type OffsetRange, offsetRangesOf } from '../protocol/offsets.ts';
import { nameOf } from '../protocol/requests.ts';
import { Scan } from '../protocol/scan.ts';
import type { Client } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';

/** The value of a record, as JSON. Its key is the partition's name. */
export interface Backup extends Commit {
  readonly topic: string;
  readonly topicId: string;
  readonly partition: number;
}

/**
 * Empty if the backup topic is missing or forbidden, or if the broker has no topic ids, without which a backup could be
 * applied to a recreated topic.
 */
async function backupPartitions(cluster: Cluster, route: Route): Promise<PartitionInfo[]> {
  const partitions = await cluster.partitions(topicsOf(route, cluster.settings).positions).catch((cause) => {
    if (hasCode(cause, 'NOT_PROVISIONED') || hasCode(cause, 'ACCESS_DENIED')) return [];
    throw cause;
  });
  return partitions.filter(hasTopicId);
}

/** An unreadable record is skipped. The older backup then applies, which repeats messages and loses none. */
function parse(value: Buffer | null): Backup | undefined {
  try {
    const backup = JSON.parse(String(value));
    return backup.version === 1 ? backup : undefined;
  } catch {
    return undefined;
  }
}

export async function backupLog(cluster: Cluster, route: Route): Promise<OffsetRange[]> {
  return offsetRangesOf(cluster, await backupPartitions(cluster, route), 'stable');
}

/** The newest backup for each of these partitions that has one, by its name. */
export async function readBackups(
  cluster: Cluster,
  route: Route,
  partitions: readonly PartitionInfo[],
): Promise<Map<string, Backup>> {
  const topicIds = new Map(partitions.map((each) => [nameOf(each), each.topicId]));
  const backups = new Map<string, Backup>();
  const scan = new Scan(cluster, await backupLog(cluster, route));
  for await (const { records } of scan) {
    for (const { value } of records) {
      const backup = parse(value);
      if (backup && topicIds.get(nameOf(backup)) === backup.topicId) backups.set(nameOf(backup), backup);
    }
  }
  return backups;
}

/** Does nothing where the subscription has no topic for backups. */
export async function backUp(
  { cluster, sender }: Client,
  route: Route,
  backups: readonly Backup[],
  signal: AbortSignal,
): Promise<void> {
  const [log] = backups.length > 0 ? await backupPartitions(cluster, route) : [];
  if (!log) return;
  const records = backups.map(({ topic, topicId, partition, offset, leaderEpoch, metadata }) => ({
    topic: log.topic,
    timestamp: Date.now(),
    key: nameOf({ topic, partition }),
    value: JSON.stringify({ version: 1, topic, topicId, partition, offset, leaderEpoch, metadata }),
    headers: [],
  }));
  await sender.sendAll(records, signal);
}
