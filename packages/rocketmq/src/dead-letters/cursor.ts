import {
  allEnd,
  DONE,
  type ForeignFailure,
  type LetterCursor,
  notProvisioned,
  type Result,
  type Route,
  type StoredLetter,
} from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { Admin } from '../protocol/admin.ts';
import { type LogRecord, wireOf } from '../protocol/records.ts';
import type { Sender } from '../sender.ts';
import { retryTopics, topicsOf } from '../topology/names.ts';
import { readLetterQueues } from './queues.ts';

/** One more pull adds at most a message of the largest size. */
const PAGE_BYTES = 12 * 1024 * 1024;

interface Letter extends StoredLetter {
  readonly letterQueue: string;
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

function letterOf(route: Route, letterQueue: string, record: LogRecord): Letter {
  const { position, storedAt } = record;
  return { letterQueue, position, storedAt, foreign: foreignOf(route, record), ...wireOf(record) };
}

/** Reads by offset, which hides nothing from other readers and spends no delivery. */
export async function openDeadLetters(
  { admin, sender }: { admin: Admin; sender: Sender },
  route: Route,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
): Promise<LetterCursor<Letter>> {
  const { deadLetters, notes } = topicsOf(route);
  const letterQueues = await readLetterQueues(admin, route, signal);
  if (!letterQueues) throw notProvisioned(`Topic "${deadLetters}"`);
  if (purpose === 'remove' && (await admin.queues(notes, signal)).length === 0) {
    throw notProvisioned(`Topic "${notes}", which records the dead letters that are gone,`);
  }
  let place = { index: 0, offset: 0 };

  return {
    partial: undefined,
    async next(max, signal) {
      const page: Letter[] = [];
      let { index, offset } = place;
      let bytes = 0;
      for (
        let letterQueue = letterQueues[index];
        letterQueue && page.length < max && bytes < PAGE_BYTES;
        letterQueue = letterQueues[index]
      ) {
        offset = Math.max(offset, letterQueue.first);
        const what = { group: route.group, offset, max: Math.min(max - page.length, letterQueue.end - offset) };
        const { records, next } = await admin.pull(letterQueue.queue, what, signal);
        for (const record of records.filter(({ position }) => !letterQueue.removed.has(position))) {
          const letter = letterOf(route, letterQueue.name, record);
          page.push(letter);
          bytes += letter.body?.length ?? 0;
        }
        [index, offset] = next < letterQueue.end ? [index, next] : [index + 1, 0];
        if (page.length === 0) place = { index, offset };
      }
      // Never past a letter that was not returned, so that a call that failed half-way can be repeated.
      place = { index, offset };
      return page;
    },
    async remove(letters, signal): Promise<Result[]> {
      for (const [queue, inQueue] of groupBy(letters, ({ letterQueue }) => letterQueue)) {
        const positions = inQueue.map(({ position }) => position);
        await sender.note(route, 'removed', { queue, positions }, signal);
      }
      return allEnd(letters, DONE);
    },
    async keep() {},
    async close() {},
  };
}
