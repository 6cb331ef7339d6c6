import {
  allEnd,
  DONE,
  type ForeignFailure,
  type LetterCursor,
  type Result,
  type Route,
  type StoredLetter,
} from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import { nameOf } from '../protocol/admin.ts';
import { type LogRecord, wireOf } from '../protocol/records.ts';
import { type IndexedLayout, topicNotFound } from '../topology/layout.ts';
import { retryTopics, topicsOf } from '../topology/names.ts';
import { paging } from './paging.ts';
import { readLetterQueues } from './queues.ts';

interface Letter extends StoredLetter {
  readonly queue: string;
  readonly position: number;
}

/** For a letter that the broker itself moved. It names the topic that it came from, which may be a retry topic. */
function foreignOf(route: Route, { properties, redeliveries }: LogRecord): ForeignFailure | undefined {
  const from = properties.get('RETRY_TOPIC');
  if (from === undefined) return undefined;
  const prefix = retryTopics(route.group, '').find((each) => from.startsWith(each)) ?? '';
  const topic = from.slice(prefix.length);
  // The move itself counts as a redelivery.
  return { source: topic === topicsOf(route).inbox ? route.source : topic, attempts: Math.max(1, redeliveries - 1) };
}

function letterOf(route: Route, queue: string, record: LogRecord): Letter {
  const { position, storedAt } = record;
  return { queue, position, storedAt, foreign: foreignOf(route, record), ...wireOf(record) };
}

/** Reads by offset, which hides nothing from other readers and spends no delivery. */
export async function openDeadLetters(
  { admin, sender }: Clients,
  route: Route,
  layout: IndexedLayout,
  signal: AbortSignal,
): Promise<LetterCursor<Letter>> {
  const { deadLetters, brokerDeadLetters } = layout.queues;
  if (deadLetters.length + brokerDeadLetters.length === 0) {
    throw topicNotFound(layout, `Topic "${topicsOf(route).deadLetters}"`);
  }
  // Without the removal records, letters that were purged or redriven would come back.
  const queues = layout.notesMissing ? [] : await readLetterQueues(admin, route, layout, signal);
  const startOf = (index: number) => queues[index] && { index, letters: queues[index], offset: queues[index].first };

  return {
    partial: layout.partial,
    ...paging(startOf(0), async ({ index, letters, offset }, max, signal) => {
      const { queue, end, removed } = letters;
      const what = { group: route.group, offset, max: Math.min(max, end - offset) };
      const { records, next } = await admin.pull(queue, what, signal);
      const kept = records.filter(({ position }) => !removed.has(position));
      return {
        items: kept.map((record) => letterOf(route, nameOf(queue), record)),
        next: next < end ? { index, letters, offset: next } : startOf(index + 1),
      };
    }),
    async remove(letters, signal): Promise<Result[]> {
      for (const [queue, inQueue] of groupBy(letters, ({ queue }) => queue)) {
        const positions = inQueue.map(({ position }) => position);
        await sender.writeControl(route, 'removed', { queue, positions }, signal);
      }
      return allEnd(letters, DONE);
    },
  };
}
