import { createHash } from 'node:crypto';
import type { RetryCursor, Route } from '@redeliver/core/driver';
import { unfinished } from '../consume/checkpoint.ts';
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
import { HeldRetries } from './held-retries.ts';

/** The partitions of the tiers that have unfinished records. */
async function waitingIn(cluster: Cluster, route: Route): Promise<Position[]> {
  const tiers = [...(await discoverTiers(cluster, route)).values()].flat();
  const positions = await positionsOf(cluster, route, tiers, await commitsOf(cluster, route.group));
  return positions.filter(({ checkpoint, extent }) => unfinished(checkpoint, extent.end) > 0);
}

/** Reads the tiers from the group's commits on, without joining it. */
function listRetries(cluster: Cluster, positions: readonly Position[]): RetryCursor {
  const progress = new Map(
    positions.map(({ extent, checkpoint: { next, open } }) => [nameOf(extent), { next, open: new Set(open) }]),
  );
  const extents = positions.map(({ extent, checkpoint }) => ({
    ...extent,
    start: checkpoint.open[0] ?? checkpoint.next,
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
    next: pager(new Scan(cluster, extents), ({ topic, partition, records }) => {
      const place = { topic, partition, isSource: false };
      const { next = 0, open } = progress.get(nameOf(place)) ?? {};
      const waiting = records.filter(({ offset }) => offset >= next || open?.has(offset));
      return waiting.map((record) => new KafkaMessage(place, detach(record))).filter(isNew);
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
  return HeldRetries.open(client, route, signal);
}
