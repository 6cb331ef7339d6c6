import { createHash } from 'node:crypto';
import type { RetryCursor, Route } from '@redeliver/core/driver';
import { countUnfinished } from '../consume/checkpoint.ts';
import { type Position, positionsOf } from '../consume/position.ts';
import { discoverTiers } from '../consume/takeover.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commitsOf } from '../protocol/commits.ts';
import { detach } from '../protocol/records.ts';
import { nameOf } from '../protocol/requests.ts';
import { retrying } from '../protocol/retrying.ts';
import { Scan } from '../protocol/scan.ts';
import type { Client } from '../sender.ts';
import { KafkaMessage } from '../wire.ts';
import { pager } from './cursor.ts';
import { GroupRetryCursor } from './group-retry-cursor.ts';

/** The partitions of the tiers that have unfinished records. */
async function waitingIn(cluster: Cluster, route: Route): Promise<Position[]> {
  const tiers = [...(await discoverTiers(cluster, route)).values()].flat();
  const positions = await positionsOf(cluster, route, tiers, await commitsOf(cluster, route.group));
  return positions.filter(({ checkpoint, range }) => countUnfinished(checkpoint, range.end) > 0);
}

/** Reads the tiers from the group's commits on, without joining it. */
function listRetries(cluster: Cluster, positions: readonly Position[]): RetryCursor {
  const progress = new Map(
    positions.map(({ range, checkpoint: { next, unfinished } }) => [
      nameOf(range),
      { next, unfinished: new Set(unfinished) },
    ]),
  );
  const ranges = positions.map(({ range, checkpoint }) => ({
    ...range,
    start: checkpoint.unfinished[0] ?? checkpoint.next,
  }));
  // A retry that has just moved to a shorter tier is in both until the next commit, with the same envelope.
  const seen = new Set<string>();
  const isNew = ({ envelope, id, body }: KafkaMessage): boolean =>
    seen.size <
    seen.add(
      createHash('sha1')
        .update(envelope ?? id)
        .update(body ?? '')
        .digest('base64'),
    ).size;
  return {
    partial: undefined,
    hidden: 0,
    next: pager(new Scan(cluster, ranges), ({ topic, partition, records }) => {
      const origin = { topic, partition, isSource: false };
      const { next = 0, unfinished } = progress.get(nameOf(origin)) ?? {};
      const waiting = records.filter(({ offset }) => offset >= next || unfinished?.has(offset));
      return waiting.map((record) => new KafkaMessage(origin, detach(record))).filter(isNew);
    }),
    remove: () => Promise.reject(new Error('This cursor was opened for reading.')),
    async keep() {},
    async close() {},
  };
}

export async function openRetries(
  client: Client,
  route: Route,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
): Promise<RetryCursor> {
  const positions = await retrying(() => waitingIn(client.cluster, route), signal);
  // With nothing to take, the group is spared two rebalances.
  if (purpose === 'read' || positions.length === 0) return listRetries(client.cluster, positions);
  return GroupRetryCursor.open(client, route, signal);
}
