import { randomUUID } from 'node:crypto';
import { allEnd, type Outgoing, type Result, resultOf, tooLarge } from '@redeliver/core/driver';
import { chunks, hasCode } from '@redeliver/core/internal';
import { BATCH, MAX_BYTES, MAX_DELAY_SECONDS } from './protocol/limits.ts';
import type { Entry, SqsQueue } from './protocol/queue.ts';
import { encode, sizeOf } from './wire.ts';

const CONCURRENT_REQUESTS = 50;

// FIFO drops a repeated id for five minutes. So each hop gets a new one, and keeps it when core repeats the send.
const fifoEntries = new WeakMap<Outgoing, Entry>();

export function entryOf(message: Outgoing, queue: SqsQueue, toSource: boolean): Entry {
  if (queue.fifo) {
    const entry = fifoEntries.get(message) ?? { ...encode(message, true), MessageDeduplicationId: randomUUID() };
    fifoEntries.set(message, entry);
    return entry;
  }
  const entry = encode(message, false);
  // Only a new message takes the queue's own delay. Core holds the fraction of a second that is rounded off here.
  if (!toSource) entry.DelaySeconds = Math.min(Math.floor(message.waitMs / 1000), MAX_DELAY_SECONDS);
  return entry;
}

interface Item {
  readonly entry: Entry;
  readonly bytes: number;
  result?: Result | undefined;
}

/** Sends any number of entries, and on a FIFO queue each group's in order. */
export async function sendAll(queue: SqsQueue, entries: readonly Entry[], signal: AbortSignal): Promise<Result[]> {
  const items = entries.map((entry): Item => ({ entry, bytes: sizeOf(entry) }));
  for (const item of items) if (item.bytes > MAX_BYTES) item.result = overLimit(queue, item.bytes);
  const sendable = items.filter((item) => !item.result);
  // Looked up once here, and not by each of the requests below.
  await queue.url(signal);

  const stopped = new Map<string | undefined, Result>();
  for (const round of queue.fifo ? roundsOf(sendable) : [sendable]) {
    for (const item of round) item.result = stopped.get(item.entry.MessageGroupId);
    const due = round.filter((item) => !item.result);
    const batches = chunks(due, { count: BATCH, bytes: MAX_BYTES, sizeOf: (item) => item.bytes });
    // Requests that start together pass through the SDK in step, which takes a third less CPU time than a pool does.
    while (batches.length > 0) {
      await Promise.all(batches.splice(0, CONCURRENT_REQUESTS).map((batch) => sendBatch(queue, batch, signal)));
    }
    for (const { entry, result } of due) if (result?.status === 'failed') stopped.set(entry.MessageGroupId, result);
  }
  return items.map((item) => item.result as Result);
}

/** Every group's first message, then every group's second. Two of a group in one batch could swap, if only the first failed. */
function roundsOf(items: readonly Item[]): Item[][] {
  const rounds: Item[][] = [];
  const lengths = new Map<string | undefined, number>();
  for (const item of items) {
    const position = lengths.get(item.entry.MessageGroupId) ?? 0;
    lengths.set(item.entry.MessageGroupId, position + 1);
    rounds[position] ??= [];
    rounds[position].push(item);
  }
  return rounds;
}

async function sendBatch(queue: SqsQueue, batch: readonly Item[], signal: AbortSignal): Promise<void> {
  let results: Result[];
  try {
    results = await queue.send(
      batch.map((item) => item.entry),
      signal,
    );
  } catch (thrown) {
    // A queue or an emulator with a lower limit than ours refuses the whole request.
    if (batch.length > 1 && hasCode(thrown, 'MESSAGE_TOO_LARGE')) {
      await Promise.all(batch.map((item) => sendBatch(queue, [item], signal)));
      return;
    }
    results = allEnd(batch, resultOf(thrown));
  }
  for (const [index, item] of batch.entries()) item.result = results[index];
}

function overLimit(queue: SqsQueue, bytes: number): Result {
  const cause = new RangeError(`${bytes} bytes with its attributes, and SQS takes ${MAX_BYTES}`);
  return resultOf(tooLarge(`queue "${queue.name}"`, cause));
}
