import { groupBy, pollUntil } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, groupNamed, isRetriable, topicNamed } from '../errors.ts';
import { type Cluster, leaderOf, type PartitionInfo } from './cluster.ts';
import { byTopic, nameOf, type TopicPartition } from './requests.ts';

/** The offset of a partition's first record, and the one after its last. */
export interface Extent extends PartitionInfo {
  readonly start: number;
  readonly end: number;
}

export interface Commit {
  readonly offset: number;
  readonly metadata: string;
}

/** Who commits. Kafka takes a commit from outside a group only while the group has no members. */
export interface Committer {
  readonly groupId: string;
  readonly memberId: string;
  readonly groupGenerationId: number;
}

const EARLIEST = -2;
const LATEST = -1;

/** A `stable` end is before the first transaction that is still open. */
export async function extentsOf(
  cluster: Cluster,
  partitions: readonly PartitionInfo[],
  end: 'stable' | 'last',
): Promise<Extent[]> {
  const list = async (timestamp: number): Promise<Map<string, number>> => {
    const offsets = new Map<string, number>();
    const requests = Array.from(groupBy(partitions, leaderOf), async ([leader, led]) => {
      const topics = byTopic(led.map((each) => ({ ...each, timestamp })));
      const isolationLevel = end === 'stable' ? 1 : 0;
      const { responses } = await cluster.shared(leader).request('ListOffsets', { isolationLevel, topics });
      for (const { topic, partitions } of responses) {
        for (const { partition, offset, errorCode } of partitions) {
          check(errorCode, topicNamed(topic));
          offsets.set(nameOf({ topic, partition }), Number(offset));
        }
      }
    });
    await Promise.all(requests);
    return offsets;
  };
  const [starts, ends] = await Promise.all([list(EARLIEST), list(LATEST)]);
  return partitions.map((each) => ({
    ...each,
    start: starts.get(nameOf(each)) ?? 0,
    end: ends.get(nameOf(each)) ?? 0,
  }));
}

/** By partition name, for the partitions that have a commit. */
export async function commitsOf(
  cluster: Cluster,
  groupId: string,
  partitions: readonly TopicPartition[],
): Promise<Map<string, Commit>> {
  const coordinator = cluster.shared(await cluster.coordinator(groupId));
  const { errorCode, responses } = await coordinator.request('OffsetFetch', { groupId, topics: byTopic(partitions) });
  check(errorCode, groupNamed(groupId));
  const commits = new Map<string, Commit>();
  for (const { topic, partitions } of responses) {
    for (const { partition, offset, metadata, errorCode } of partitions) {
      check(errorCode, topicNamed(topic));
      if (Number(offset) < 0) continue;
      commits.set(nameOf({ topic, partition }), { offset: Number(offset), metadata: metadata ?? '' });
    }
  }
  return commits;
}

export async function commit(
  coordinator: Connection,
  committer: Committer,
  commits: readonly (TopicPartition & Commit)[],
): Promise<void> {
  const { responses } = await coordinator.request('OffsetCommit', { ...committer, topics: byTopic(commits) });
  for (const { topic, partitions } of responses) {
    const what = `The commit of group "${committer.groupId}" on topic "${topic}"`;
    for (const { errorCode } of partitions) check(errorCode, what);
  }
}

/** Sits out an election, or a coordinator that is still loading, as every group's first use on a new cluster must. */
export async function retrying<T>(call: () => Promise<T>, signal: AbortSignal, isTemporary = isRetriable): Promise<T> {
  let value: T | undefined;
  await pollUntil(async () => {
    try {
      value = await call();
      return true;
    } catch (cause) {
      if (isTemporary(cause)) return false;
      throw cause;
    }
  }, signal);
  return value as T;
}
