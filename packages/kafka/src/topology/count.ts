import type { Counts, Route } from '@redeliver/core/driver';
import { checkpointWithin } from '../consume/checkpoint.ts';
import { discover } from '../consume/takeover.ts';
import { countDeadLetters } from '../dead-letters/cursor.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commitsOf, extentsOf } from '../protocol/offsets.ts';
import { nameOf } from '../protocol/requests.ts';
import { topicsOf } from './names.ts';

/** By offsets, so the markers of transactions and the gaps of compaction count until a consumer has passed them. */
export async function count(cluster: Cluster, route: Route): Promise<Counts> {
  const { dwellOf } = topicsOf(route);
  const partitions = [...(await discover(cluster, route)).values()].flat();
  // Commits before ends: a record that moves to a retry topic meanwhile is then counted twice, and never missed.
  const commits = await commitsOf(cluster, route.group, partitions);
  const counts = { backlog: 0, waiting: 0 };
  for (const extent of await extentsOf(cluster, partitions, 'last')) {
    const { next, open } = checkpointWithin(extent, commits.get(nameOf(extent)));
    counts[dwellOf(extent.topic) === undefined ? 'backlog' : 'waiting'] += extent.end - next + open.length;
  }
  return { ...counts, deadLetters: await countDeadLetters(cluster, route) };
}
