// Finds where a group resumes, from its commits and the current state of the log.
import { type Finding, RedeliverError, type Route } from '@redeliver/core/driver';
import { groupNamed, topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import type { Commit } from '../protocol/commits.ts';
import { NO_EPOCH, type PartitionInfo, type TopicMap } from '../protocol/metadata.ts';
import { type EpochEnd, epochEndOf, type OffsetRange, offsetRangesOf } from '../protocol/offsets.ts';
import { nameOf, type TopicPartition } from '../protocol/requests.ts';
import { topicsOf } from '../topology/names.ts';
import { backupLog, readBackups } from './backups.ts';
import { type Checkpoint, fromCommit, isForTopic, startingAt, within } from './checkpoint.ts';

export interface Position {
  readonly range: OffsetRange;
  readonly checkpoint: Checkpoint;
  readonly leaderEpoch: number;
  /** Set if the position differs from what was committed. */
  readonly warning?: RedeliverError;
}

export type Commits = ReadonlyMap<string, TopicPartition & Commit>;

/** What kafkajs commits to reset a group to the latest record. It does not say when that was. */
const LATEST = -1;

function topicReplaced(topic: string): RedeliverError {
  const problem = `${topicNamed(topic)} was deleted and created again, so what was unfinished in the old one is gone`;
  return new RedeliverError('MESSAGES_LOST', `${problem}. The new one is read from its start.`);
}

export function logTruncated(partition: PartitionInfo, end: number, reached: number): RedeliverError {
  const problem = `Kafka has lost offsets ${end} to ${reached - 1} of ${nameOf(partition)}, which had been read`;
  const fix = 'Check its replication factor and unclean.leader.election.enable.';
  return new RedeliverError('MESSAGES_LOST', `${problem}. Reading goes on at ${end}. ${fix}`);
}

/** `epochEnd` is where the commit's leader epoch ends now, if that is known. */
export function positionIn(range: OffsetRange, commit: Commit | undefined, epochEnd?: EpochEnd): Position {
  const { start, end } = range;
  const fromStart = { range, checkpoint: startingAt(start), leaderEpoch: NO_EPOCH };
  if (!commit || commit.offset < 0) return fromStart;
  if (!isForTopic(commit, range.topicId)) return { ...fromStart, warning: topicReplaced(range.topic) };

  const checkpoint = fromCommit(commit);
  if (epochEnd && epochEnd.offset < checkpoint.next) {
    const warning = logTruncated(range, epochEnd.offset, checkpoint.next);
    return { range, checkpoint: within(checkpoint, start, epochEnd.offset), leaderEpoch: epochEnd.epoch, warning };
  }
  if (!epochEnd && checkpoint.next > end) {
    const problem = `The commit on ${nameOf(range)} is at ${checkpoint.next}, but the partition ends at ${end}`;
    const choice = 'Nothing tells which records are new, so all are read again.';
    return { ...fromStart, warning: new RedeliverError('POSITION_LOST', `${problem}. ${choice}`) };
  }
  const position = { range, checkpoint: within(checkpoint, start), leaderEpoch: commit.leaderEpoch };
  if (commit.offset >= start) return position;
  const problem = `Kafka deleted offsets ${commit.offset} to ${start - 1} of ${nameOf(range)} before the group had finished them`;
  return {
    ...position,
    warning: new RedeliverError('RETENTION_TOO_SHORT', `${problem}. Raise the topic's retention.`),
  };
}

/** `commits` must have been read first: a record that moves to a retry topic meanwhile is then never missed. */
export async function positionsOf(
  cluster: Cluster,
  route: Route,
  partitions: readonly PartitionInfo[],
  commits: Commits,
): Promise<Position[]> {
  const ranges = await offsetRangesOf(cluster, partitions, 'last');
  const needsBackup = (range: OffsetRange): boolean => range.start < range.end && !commits.has(nameOf(range));
  const backups = ranges.some(needsBackup) ? await readBackups(cluster, route, ranges.filter(needsBackup)) : undefined;
  const positions = ranges.map(async (range) => {
    const backup = backups?.get(nameOf(range));
    const commit = commits.get(nameOf(range)) ?? backup;
    const inDoubt = commit && (commit.leaderEpoch !== range.leaderEpoch || fromCommit(commit).next > range.end);
    const position = positionIn(
      range,
      commit,
      inDoubt ? await epochEndOf(cluster, range, commit.leaderEpoch) : undefined,
    );
    if (!backup) return position;
    const problem = `Kafka has forgotten the commit of group "${route.group}" on ${nameOf(range)}, as it does after offsets.retention.minutes`;
    const warning = new RedeliverError(
      'POSITION_LOST',
      `${problem}. Reading goes on at ${backup.offset}, from its backup.`,
    );
    return { warning, ...position };
  });
  return Promise.all(positions);
}

/** Finds a group that would run all its messages again, or skip some. `topics` are those that it reads. */
export async function checkPositions(
  cluster: Cluster,
  route: Route,
  topics: TopicMap,
  commits: Commits,
): Promise<Finding[]> {
  const all = [...topics.values()].flat();
  // Provisioning commits a position before it creates a topic.
  const provisioned = all.some(({ topic }) => topic !== route.source && topic !== route.names.retry);
  const { isRead } = topicsOf(route, cluster.settings);
  const known = [...commits.values()].some(({ topic }) => isRead(topic));
  const forgotten = provisioned && !known && (await backupLog(cluster, route)).length === 0;
  const doubtful = forgotten ? all : all.filter((each) => commits.get(nameOf(each))?.offset === LATEST);
  const atStake = (await offsetRangesOf(cluster, doubtful, 'last')).filter(({ start, end }) => start < end);
  if (atStake.length === 0) return [];

  const names = [...new Set(atStake.map(({ topic }) => topic))];
  const why = forgotten
    ? 'Kafka forgets an idle group after offsets.retention.minutes, and every message would run again'
    : 'its commit of -1, which is how kafkajs resets to the latest record, does not say which record that was';
  const reset = `kafka-consumer-groups.sh --group ${route.group} --topic ${names.join(' --topic ')} --reset-offsets --execute`;
  return [
    {
      severity: 'error',
      code: 'POSITION_LOST',
      problem: `${groupNamed(route.group)} has no position on "${names.join('", "')}": ${why}.`,
      fix: `Say where to go on with "${reset}" and --to-datetime, --to-latest or --to-earliest.`,
    },
  ];
}
