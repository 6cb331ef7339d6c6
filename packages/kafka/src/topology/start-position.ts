import { abortable, type Route } from '@redeliver/core/driver';
import { isExpelled, isRebalancing, Member } from '../consume/member.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commit, commitsOf, extentsOf } from '../protocol/offsets.ts';

/** Within the bounds that brokers have by default. */
const SESSION_MS = 10_000;

/** Commits where a new group starts. A group with any commit on the source is not new. */
export async function commitStartPosition(
  cluster: Cluster,
  source: string,
  groupId: string,
  startFrom: Route['startFrom'],
  signal: AbortSignal,
): Promise<void> {
  // Read before the check, so that a slower provision cannot commit a later position over a faster one's.
  const extents = await extentsOf(cluster, await cluster.partitions(source), 'stable');
  const commits = extents.map((each) => ({
    ...each,
    offset: startFrom === 'latest' ? each.end : each.start,
    metadata: '',
  }));
  const isNew = async (): Promise<boolean> => (await commitsOf(cluster, groupId, extents)).size === 0;
  if (!(await isNew())) return;
  try {
    const coordinator = cluster.shared(await cluster.coordinator(groupId));
    return await commit(coordinator, { groupId, memberId: '', groupGenerationId: -1 }, commits);
  } catch (cause) {
    if (!isExpelled(cause) && !isRebalancing(cause)) throw cause;
  }
  // The group has members, which read another source, and Kafka then takes commits only from a member.
  const member = new Member(cluster, {
    groupId,
    sessionMs: SESSION_MS,
    rebalanceMs: SESSION_MS,
    sweeps: false,
  });
  try {
    const generation = await abortable(member.join(new Map(), signal), signal);
    if (await isNew()) await member.commit(generation, commits);
  } finally {
    await member.leave();
  }
}
