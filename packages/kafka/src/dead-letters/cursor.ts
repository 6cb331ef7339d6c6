import {
  abortable,
  type Expiry,
  type Headers,
  type LetterCursor,
  type Route,
  type StoredLetter,
} from '@redeliver/core/driver';
import { hasCode, Queue } from '@redeliver/core/internal';
import type { Cluster } from '../protocol/cluster.ts';
import { offsetRangesOf } from '../protocol/offsets.ts';
import { detach } from '../protocol/records.ts';
import { retrying } from '../protocol/retrying.ts';
import { type Page, Scan } from '../protocol/scan.ts';
import type { Client } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import { DEFAULT_SOURCE } from '../topology/plan.ts';
import { describeTopic } from '../topology/topic-config.ts';
import { KafkaMessage, originalPartition } from '../wire.ts';
import { Removals } from './removals.ts';

class KafkaLetter extends KafkaMessage implements StoredLetter {
  override get properties(): Headers | undefined {
    return this.envelope === undefined ? originalPartition(this.record) : undefined;
  }
}

/** A cursor's `next`, over what `itemsOf` makes of each page. */
export function pager<T>(scan: Scan, itemsOf: (page: Page) => T[]): (max: number, signal: AbortSignal) => Promise<T[]> {
  const fetched = new Queue<T>();
  let filling: Promise<void> | undefined;
  const fill = async (): Promise<void> => {
    while (fetched.size === 0) {
      const page = await scan.next();
      if (!page) return;
      for (const item of itemsOf(page)) fetched.push(item);
    }
  };
  return async (max, signal) => {
    // A call that was given up on may still be fetching.
    filling ??= retrying(fill, signal).finally(() => {
      filling = undefined;
    });
    await abortable(filling, signal);
    return fetched.take(max);
  };
}

/** Others may write to an adopted topic in transactions, and nothing can be read beyond one that is open. */
async function hiddenByTransaction(cluster: Cluster, { ranges }: Removals): Promise<string | undefined> {
  const last = await offsetRangesOf(cluster, ranges, 'last');
  const stable = await offsetRangesOf(cluster, ranges, 'stable');
  const open = stable.find(({ end }, index) => end === ranges[index]?.end && end < (last[index]?.end ?? 0));
  return open && `A transaction is open on "${open.topic}", and the letters behind it cannot be read until it ends.`;
}

export async function openDeadLetters({ cluster, sender }: Client, route: Route): Promise<LetterCursor<KafkaLetter>> {
  const removals = await Removals.load(cluster, topicsOf(route, cluster.settings));
  return {
    partial: route.names.deadLetters === undefined ? undefined : await hiddenByTransaction(cluster, removals),
    next: pager(new Scan(cluster, removals.ranges), ({ topic, partition, records }) => {
      const origin = { topic, partition, isSource: false };
      const left = records.filter(({ offset }) => !removals.has(partition, offset));
      return left.map((record) => new KafkaLetter(origin, detach(record)));
    }),
    remove(letters, signal) {
      const origins = letters.map(({ origin, record }) => ({ partition: origin.partition, offset: record.offset }));
      return removals.add(sender, origins, signal);
    },
    async keep() {},
    async close() {},
  };
}

export async function countDeadLetters(
  cluster: Cluster,
  route: Route,
): Promise<{ count: number; partial?: string | undefined }> {
  const removals = await Removals.load(cluster, topicsOf(route, cluster.settings));
  if (route.names.deadLetters === undefined) return { count: removals.remaining };
  // The markers of transactions take up offsets.
  let count = 0;
  for await (const { partition, records } of new Scan(cluster, removals.ranges)) {
    for (const { offset } of records) if (!removals.has(partition, offset)) count++;
  }
  return { count, partial: await hiddenByTransaction(cluster, removals) };
}

export async function expiry(cluster: Cluster, route: Route): Promise<Expiry | undefined> {
  const { retentionMs } = await describeTopic(cluster, topicsOf(route, cluster.settings).deadLetters).catch((cause) => {
    if (!hasCode(cause, 'ACCESS_DENIED')) throw cause;
    // Assume what provisioning sets, or for an adopted topic Kafka's default.
    return route.names.deadLetters === undefined ? { retentionMs: Number.POSITIVE_INFINITY } : DEFAULT_SOURCE;
  });
  return Number.isFinite(retentionMs) ? { retentionMs } : undefined;
}
