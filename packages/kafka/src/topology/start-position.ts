import { abortable, type Route } from '@redeliver/core/driver';
import { refuseErrors } from '@redeliver/core/internal';
import { backUp, backupLog, readBackups } from '../consume/backups.ts';
import { startingAt, toCommit } from '../consume/checkpoint.ts';
import { Member } from '../consume/member.ts';
import { type Commits, checkPositions } from '../consume/position.ts';
import { discover } from '../consume/takeover.ts';
import { isExpelled, isRebalancing } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commit, commitsOf } from '../protocol/commits.ts';
import { NO_EPOCH, type PartitionInfo } from '../protocol/metadata.ts';
import { offsetRangesOf } from '../protocol/offsets.ts';
import { nameOf } from '../protocol/requests.ts';
import type { Client } from '../sender.ts';

/** Within the bounds that brokers have by default. */
const SESSION_MS = 10_000;

/** Whether the group has a commit or a backup on any of these partitions. */
export async function hasPosition(
  cluster: Cluster,
  route: Route,
  partitions: readonly PartitionInfo[],
  commits: Commits,
): Promise<boolean> {
  return (
    partitions.some((each) => commits.has(nameOf(each))) || (await readBackups(cluster, route, partitions)).size > 0
  );
}

/**
 * Commits the start offsets of a group that has no position on the source. `provisioned` says that the group's topics
 * exist.
 */
export async function commitStartPosition(
  cluster: Cluster,
  route: Route,
  provisioned: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { source, group: groupId } = route;
  // Read before the check, so that a slower provision cannot commit a later position over a faster one's.
  const ranges = await offsetRangesOf(cluster, await cluster.partitions(source), 'stable');
  const isNew = async () => !(await hasPosition(cluster, route, ranges, await commitsOf(cluster, groupId)));
  if (!(await isNew())) return;
  if (provisioned) {
    refuseErrors(
      await checkPositions(cluster, route, await discover(cluster, route), await commitsOf(cluster, groupId)),
    );
  }
  // A group that may have run before, as on a source that has been replaced, must skip nothing.
  const neverRan = !provisioned || (await backupLog(cluster, route))[0]?.end === 0;
  const commits = ranges.map((each) => {
    const checkpoint = startingAt(neverRan && route.startFrom === 'latest' ? each.end : each.start);
    return { ...each, leaderEpoch: NO_EPOCH, ...toCommit(checkpoint, each.topicId) };
  });
  try {
    const coordinator = cluster.shared(await cluster.coordinator(groupId));
    return await commit(coordinator, { groupId, memberId: '', groupGenerationId: -1 }, commits);
  } catch (cause) {
    if (!isExpelled(cause) && !isRebalancing(cause)) throw cause;
  }
  // The group has members, which read another source, and Kafka then takes commits only from a member.
  const times = { sessionMs: SESSION_MS, rebalanceMs: SESSION_MS };
  const member = new Member(cluster, { groupId, ...times, sweeps: false, warn() {} });
  try {
    const generation = await abortable(member.join(new Map(), signal), signal);
    if (await isNew()) await member.commit(generation, commits);
  } finally {
    await member.leave();
  }
}

/** Backs up the group's commits into a new backup topic, since they may expire before a consumer does so. */
export async function makeFirstBackup(client: Client, route: Route, signal: AbortSignal): Promise<void> {
  const { cluster } = client;
  if ((await backupLog(cluster, route))[0]?.end !== 0) return;
  const commits = await commitsOf(cluster, route.group);
  const backups = [...(await discover(cluster, route)).values()].flat().flatMap((each) => {
    const found = commits.get(nameOf(each));
    return found && found.offset >= 0 ? [{ ...each, ...found }] : [];
  });
  await backUp(client, route, backups, signal);
}
