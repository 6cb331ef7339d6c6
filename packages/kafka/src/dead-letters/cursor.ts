import {
  abortable,
  type ForeignFailure,
  type LetterCursor,
  type Route,
  type StoredLetter,
} from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import type { Cluster } from '../protocol/cluster.ts';
import { retrying } from '../protocol/offsets.ts';
import { detach } from '../protocol/records.ts';
import type { Sender } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import { KafkaMessage } from '../wire.ts';
import { foreignFailure } from './foreign.ts';
import { Removals } from './removals.ts';
import { Scan } from './scan.ts';

class KafkaLetter extends KafkaMessage implements StoredLetter {
  get foreign(): ForeignFailure | undefined {
    return foreignFailure(this.headers);
  }
}

export async function openDeadLetters(
  cluster: Cluster,
  sender: Sender,
  route: Route,
  purpose: 'read' | 'remove',
): Promise<LetterCursor<KafkaLetter>> {
  const topics = topicsOf(route);
  const removals = await Removals.load(cluster, topics);
  // A redrive that could not note what it has sent must not begin.
  if (purpose === 'remove') await cluster.partitions(topics.removals);
  const scan = new Scan(cluster, removals.extents);
  const fetched = new Queue<KafkaLetter>();
  let filling: Promise<void> | undefined;

  const fill = async (): Promise<void> => {
    while (fetched.size === 0) {
      const page = await scan.next();
      if (!page) return;
      const place = { topic: topics.deadLetters, partition: page.partition, isSource: false };
      for (const record of page.records) {
        if (!removals.has(page.partition, record.offset)) fetched.push(new KafkaLetter(place, detach(record)));
      }
    }
  };
  return {
    partial: undefined,
    async next(max, signal) {
      // A call that was given up on may still be fetching.
      filling ??= retrying(fill, signal).finally(() => {
        filling = undefined;
      });
      await abortable(filling, signal);
      return fetched.take(max);
    },
    remove(letters, signal) {
      const places = letters.map(({ place, record }) => ({ partition: place.partition, offset: record.offset }));
      return abortable(removals.add(sender, places), signal);
    },
    async keep() {},
    async close(signal) {
      // Others may read an adopted topic.
      if (purpose === 'read' || route.names.deadLetters !== undefined) return;
      // The notes already hide the letters, and the next run trims again, so a failure here costs only space.
      await abortable(
        Removals.load(cluster, topics).then((now) => now.trim()),
        signal,
      ).catch(() => {});
    },
  };
}

export async function countDeadLetters(cluster: Cluster, route: Route): Promise<number> {
  const removals = await Removals.load(cluster, topicsOf(route));
  if (route.names.deadLetters === undefined) return removals.remaining;
  // Others may write to an adopted topic in transactions, whose markers take up offsets.
  const scan = new Scan(cluster, removals.extents);
  let count = 0;
  for (let page = await scan.next(); page; page = await scan.next()) {
    for (const { offset } of page.records) if (!removals.has(page.partition, offset)) count++;
  }
  return count;
}
