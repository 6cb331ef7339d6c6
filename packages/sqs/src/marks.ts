import { createHash, randomUUID } from 'node:crypto';
import type { Message } from '@aws-sdk/client-sqs';
import { type Marks, pollUntil, type Result } from '@redeliver/core/driver';
import { BATCH } from './limits.ts';
import type { SqsQueue } from './queue.ts';
import type { Received } from './wire.ts';

/** The least that SQS can hide a note for. Below the shortest lease, so a crash in mid-search hides none for long enough to matter. */
const HIDE_SECONDS = 1;
/** How long `clear` looks for a note that another consumer's search is hiding. */
const PATIENCE_MS = 3000;
const MOST_NOTES = 1000;

/**
 * Each mark is a note in a FIFO queue, which unlike a standard one neither repeats nor samples. The note's group is the
 * fingerprint, and its body is `1 <token>`: the format's version, and which delivery it was about.
 */
export function marksIn(queue: SqsQueue): Marks<Received> {
  const receive = (hideSeconds: number, signal: AbortSignal): Promise<Message[]> =>
    queue.receive({ max: BATCH, waitSeconds: 0, hideSeconds }, signal);

  /** Sees every note, by hiding each page to reach the next. It deletes those of `clearing`, and gives back the rest. */
  async function search(clearing: string | undefined, signal: AbortSignal): Promise<Message[]> {
    const pages: Message[][] = [];
    do pages.push(await receive(HIDE_SECONDS, signal));
    while (pages.at(-1)?.length === BATCH && pages.length < MOST_NOTES / BATCH);

    const settling = pages.flatMap((page) => {
      const receipts = page.filter((note) => isAbout(note, clearing)).map(receiptOf);
      const others = page.filter((note) => !isAbout(note, clearing));
      const hidings = others.map((note) => ({ receipt: receiptOf(note), seconds: 0 }));
      return [
        receipts.length > 0 && queue.delete(receipts, signal).then(check),
        others.length > 0 && queue.hide(hidings, signal),
      ];
    });
    await Promise.all(settling);
    return pages.flat();
  }

  return {
    async add(delivery, fingerprint, signal) {
      const body = `1 ${createHash('sha256').update(delivery.receipt).digest('base64url')}`;
      const note = { MessageBody: body, MessageGroupId: fingerprint, MessageDeduplicationId: randomUUID() };
      // Usually all notes fit one page, and a glance at that hides nothing from other consumers.
      const [glance] = await Promise.all([receive(0, signal), queue.send([note], signal).then(check)]);
      const notes = glance.length < BATCH ? glance : await search(undefined, signal);
      const earlier = new Set(notes.filter((each) => isAbout(each, fingerprint)).map((each) => each.Body));
      // An `add` that core repeats is no crash.
      earlier.delete(body);
      return earlier.size;
    },

    async clear(_, fingerprint, signal) {
      const giveUpAt = Date.now() + PATIENCE_MS;
      const cleared = async (): Promise<boolean> =>
        (await search(fingerprint, signal)).some((note) => isAbout(note, fingerprint)) || Date.now() > giveUpAt;
      await pollUntil(cleared, signal);
    },
  };
}

const isAbout = (note: Message, fingerprint: string | undefined): boolean =>
  note.Attributes?.MessageGroupId === fingerprint;

const receiptOf = (note: Message): string => note.ReceiptHandle ?? '';

function check(results: readonly Result[]): void {
  for (const result of results) {
    if (result.status === 'lost') throw new Error('Another consumer took a crash note before it was deleted.');
    if (result.status !== 'done') throw result.cause;
  }
}
