import { setMaxListeners } from 'node:events';
import { allEnd, chunks, type ForeignFailure, type Result, resultOf } from '@redeliver/core/driver';
import pMap from 'p-map';
import { Letter } from './letter.ts';
import { BATCH } from './limits.ts';
import type { SqsQueue } from './queue.ts';

const CONCURRENT_REQUESTS = 16;
const PAGE_BYTES = 16 * 2 ** 20;
const LEAST_HIDE_SECONDS = 10;
const MOST_HIDE_SECONDS = 900;
const RENEW_EVERY_MS = 3000;

/**
 * The letters that one reader has received. SQS has no peek, so getting past a letter means keeping it invisible.
 *
 * The page is renewed. Letters that were set aside are not: they come back by themselves, and are then hidden for
 * twice as long as the reader has run. So the work stays linear, and a reader that is killed early hides little for long.
 */
export class Hand {
  /** In the order received. */
  readonly page = new Set<Letter>();
  /** Receipts by message id, without the bodies. */
  readonly aside = new Map<string | undefined, string>();
  readonly #queue: SqsQueue;
  readonly #movedFrom: (queue: string) => ForeignFailure;
  readonly #openedAt = Date.now();
  readonly #closed = new AbortController();
  readonly #timer = setInterval(() => this.#renew(), RENEW_EVERY_MS).unref();
  #drawnAt = 0;
  #renewal: Promise<unknown> | undefined;
  #polls = 1;
  #largestBytes = 1;

  constructor(queue: SqsQueue, movedFrom: (queue: string) => ForeignFailure) {
    this.#queue = queue;
    this.#movedFrom = movedFrom;
    setMaxListeners(0, this.#closed.signal);
  }

  get #hideSeconds(): number {
    return Math.min(LEAST_HIDE_SECONDS + Math.floor((Date.now() - this.#openedAt) / 500), MOST_HIDE_SECONDS);
  }

  /** Adds up to `max` letters to the page. None means that SQS has none to give: only a long poll asks all its servers. */
  async draw(max: number, signal: AbortSignal): Promise<Letter[]> {
    const wanted = Math.min(max, this.#polls * BATCH, Math.ceil(PAGE_BYTES / this.#largestBytes));
    const sizes = Array.from({ length: Math.ceil(wanted / BATCH) }, (_, index) =>
      Math.min(BATCH, wanted - index * BATCH),
    );
    this.#drawnAt = Date.now();
    const polls = await Promise.allSettled(sizes.map((size) => this.#poll(size, 0, signal)));
    // What the other polls brought must be read, or it would be set aside unseen.
    for (const poll of polls) if (poll.status === 'rejected' && this.page.size === 0) throw poll.reason;
    this.#polls =
      this.page.size * 2 > wanted ? Math.min(this.#polls * 2, CONCURRENT_REQUESTS) : Math.ceil(this.#polls / 2);
    if (this.page.size === 0) await this.#poll(Math.min(wanted, BATCH), 1, signal);
    return [...this.page];
  }

  async #poll(max: number, waitSeconds: number, signal: AbortSignal): Promise<void> {
    for (const message of await this.#queue.receive({ max, waitSeconds, hideSeconds: this.#hideSeconds }, signal)) {
      const letter = new Letter(message, this.#movedFrom);
      this.#largestBytes = Math.max(this.#largestBytes, letter.body.length);
      this.page.add(letter);
    }
  }

  setAside(letter: Letter): void {
    this.page.delete(letter);
    this.aside.set(letter.message.MessageId, letter.receipt);
  }

  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    const results = await inBatches(letters, (batch) => this.#queue.delete(batch.map(receiptOf), signal));
    for (const [index, letter] of letters.entries()) {
      if (results[index]?.status !== 'done') continue;
      this.page.delete(letter);
      this.aside.delete(letter.message.MessageId);
    }
    return results;
  }

  /** Makes the page visible again, and with `'all'` also what was set aside. */
  async release(which: 'page' | 'all', signal: AbortSignal): Promise<void> {
    if (which === 'all') for (const letter of this.page) this.setAside(letter);
    const receipts = which === 'all' ? [...this.aside.values()] : [...this.page].map(receiptOf);
    this.page.clear();
    // A renewal that arrived later would hide them again.
    await this.#renewal;
    for (const result of await this.#hide(receipts, 0, signal)) if ('cause' in result) throw result.cause;
    if (which === 'all') this.aside.clear();
  }

  #renew(): void {
    if (this.#renewal || Date.now() - this.#drawnAt < (LEAST_HIDE_SECONDS * 1000) / 5) return;
    // A failure shows when the letter is removed.
    this.#renewal = this.#hide([...this.page].map(receiptOf), this.#hideSeconds, this.#closed.signal).then(() => {
      this.#renewal = undefined;
    });
  }

  #hide(receipts: readonly string[], seconds: number, signal: AbortSignal): Promise<Result[]> {
    const hidings = receipts.map((receipt) => ({ receipt, seconds }));
    return inBatches(hidings, (batch) => this.#queue.hide(batch, signal));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#closed.abort();
  }
}

const receiptOf = (letter: Letter): string => letter.receipt;

async function inBatches<T>(items: readonly T[], call: (batch: T[]) => Promise<Result[]>): Promise<Result[]> {
  const batches = chunks(items, { count: BATCH, bytes: 0, sizeOf: () => 0 });
  const each = (batch: T[]): Promise<Result[]> => call(batch).catch((thrown) => allEnd(batch, resultOf(thrown)));
  return (await pMap(batches, each, { concurrency: CONCURRENT_REQUESTS })).flat();
}
