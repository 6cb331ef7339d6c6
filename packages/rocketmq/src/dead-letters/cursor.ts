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
import { PAGE_BYTES } from '../protocol/limits.ts';
import { type LogRecord, wireOf } from '../protocol/records.ts';
import { type SettledLayout, topicNotFound } from '../topology/layout.ts';
import { retryTopics, topicsOf } from '../topology/names.ts';
import { readLetterQueues } from './queues.ts';

interface Letter extends StoredLetter {
  readonly queue: string;
  readonly position: number;
}

/** The broker names the topic that it took a message from, which is a retry topic after the first delivery. */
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
  layout: SettledLayout,
  signal: AbortSignal,
): Promise<LetterCursor<Letter>> {
  const { deadLetters, brokerDeadLetters } = layout.queues;
  if (deadLetters.length + brokerDeadLetters.length === 0) {
    throw topicNotFound(layout, `Topic "${topicsOf(route).deadLetters}"`);
  }
  // Without the removal notes, letters that were purged or redriven would come back.
  const queues = layout.notesMissing ? [] : await readLetterQueues(admin, route, layout, signal);
  let place = { index: 0, offset: 0 };

  return {
    partial: layout.partial,
    async next(max, signal) {
      const page: Letter[] = [];
      let { index, offset } = place;
      let bytes = 0;
      for (let letters = queues[index]; letters && page.length < max && bytes < PAGE_BYTES; letters = queues[index]) {
        offset = Math.max(offset, letters.first);
        const what = { group: route.group, offset, max: Math.min(max - page.length, letters.end - offset) };
        const { records, next } = await admin.pull(letters.queue, what, signal);
        for (const record of records.filter(({ position }) => !letters.removed.has(position))) {
          const letter = letterOf(route, nameOf(letters.queue), record);
          page.push(letter);
          bytes += letter.body?.length ?? 0;
        }
        [index, offset] = next < letters.end ? [index, next] : [index + 1, 0];
        if (page.length === 0) place = { index, offset };
      }
      // Never past a letter that was not returned, so that a call that failed half-way can be repeated.
      place = { index, offset };
      return page;
    },
    async remove(letters, signal): Promise<Result[]> {
      for (const [queue, inQueue] of groupBy(letters, ({ queue }) => queue)) {
        const positions = inQueue.map(({ position }) => position);
        await sender.note(route, 'removed', { queue, positions }, signal);
      }
      return allEnd(letters, DONE);
    },
    async keep() {},
    async close() {},
  };
}
