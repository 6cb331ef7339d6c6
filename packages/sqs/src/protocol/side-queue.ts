import { randomUUID } from 'node:crypto';
import type { Message } from '@aws-sdk/client-sqs';
import type { Result } from '@redeliver/core/driver';
import { pollUntil } from '@redeliver/core/internal';
import { BATCH } from './limits.ts';
import type { SqsQueue } from './queue.ts';

/** Below the shortest lease, so that a crash in mid-search hides no note for as long as the message that it is about. */
const HIDE_SECONDS = 1;
/** How long `remove` looks for a note that another consumer's search is hiding. */
const PATIENCE_MS = 3000;
const MOST_PAGES = 100;

/**
 * A few short texts by topic, which every consumer of a group can read. They lie in a FIFO queue, which unlike a
 * standard one neither repeats nor samples. A body is `<topic> <text>`, and each has a group of its own, so that
 * hiding one blocks no other.
 */
export class SideQueue {
  readonly #queue: SqsQueue;

  constructor(queue: SqsQueue) {
    this.#queue = queue;
  }

  async write(topic: string, text: string, signal: AbortSignal): Promise<void> {
    const id = randomUUID();
    const note = { MessageBody: `${topic} ${text}`, MessageGroupId: id, MessageDeduplicationId: id };
    check(await this.#queue.send([note], signal));
  }

  /** It misses those that another consumer's search is hiding at that moment. */
  async read(topic: string, signal: AbortSignal): Promise<string[]> {
    // Usually all notes fit one page, and a glance at that hides nothing from others.
    const glance = await this.#queue.receive({ max: BATCH, waitSeconds: 0, hideSeconds: 0 }, signal);
    const notes = glance.length < BATCH ? glance : await this.#search(undefined, signal);
    return notes.filter((note) => isAbout(note, topic)).map(({ Body = '' }) => Body.slice(topic.length + 1));
  }

  /** Removes all of a topic's notes that it sees, and looks until `text` is among them. */
  async remove(topic: string, text: string, signal: AbortSignal): Promise<void> {
    const giveUpAt = performance.now() + PATIENCE_MS;
    const removed = async (): Promise<boolean> =>
      (await this.#search(topic, signal)).some((note) => note.Body === `${topic} ${text}`) ||
      performance.now() > giveUpAt;
    await pollUntil(removed, signal);
  }

  /** Sees every note, by hiding each page to reach the next. It deletes those of `removing`, and gives back the rest. */
  async #search(removing: string | undefined, signal: AbortSignal): Promise<Message[]> {
    const queue = this.#queue;
    const pages: Message[][] = [];
    do pages.push(await queue.receive({ max: BATCH, waitSeconds: 0, hideSeconds: HIDE_SECONDS }, signal));
    while (pages.at(-1)?.length === BATCH && pages.length < MOST_PAGES);

    const settling = pages.flatMap((page) => {
      const receipts = page.filter((note) => isAbout(note, removing)).map(receiptOf);
      const others = page.filter((note) => !isAbout(note, removing));
      const hidings = others.map((note) => ({ receipt: receiptOf(note), seconds: 0 }));
      return [
        receipts.length > 0 && queue.delete(receipts, signal).then(check),
        hidings.length > 0 && queue.hide(hidings, signal),
      ];
    });
    await Promise.all(settling);
    return pages.flat();
  }
}

const isAbout = (note: Message, topic: string | undefined): boolean => note.Body?.split(' ', 1)[0] === topic;

const receiptOf = (note: Message): string => note.ReceiptHandle ?? '';

function check(results: readonly Result[]): void {
  for (const result of results) {
    if (result.status === 'lost') throw new Error('Another consumer took a note before it was deleted.');
    if (result.status !== 'done') throw result.cause;
  }
}
