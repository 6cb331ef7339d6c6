import { allEnd, type ForeignFailure, type Result, resultOf } from '@redeliver/core/driver';
import { chunks, sharedController } from '@redeliver/core/internal';
import pMap from 'p-map';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { Letter } from './letter.ts';

const CONCURRENT_REQUESTS = 16;
const CONCURRENT_RELEASES = 4;
const PAGE_BYTES = 16 * 2 ** 20;
const LEAST_HIDE_SECONDS = 10;
const MOST_HIDE_SECONDS = 900;
const RENEW_EVERY_MS = 3000;

/**
 * The letters that one reader has received. SQS has no peek, so getting past a letter means keeping it invisible.
 *
 * The page is renewed. Letters that are set aside are not: each is hidden until about when the pass should end, and again
 * if it comes back sooner. So the work stays linear, and most of a long pass's letters return without being released.
 */
export class HeldLetters {
  /** In the order received. */
  readonly page = new Set<Letter>();
  /** By message id, without the bodies. */
  readonly aside = new Map<string | undefined, { readonly receipt: string; readonly hiddenUntil: number }>();
  /** Letters still to read, for each one that has been read. */
  ahead = 0;
  readonly #queue: SqsQueue;
  readonly #movedFrom: (queue: string) => ForeignFailure;
  readonly #openedAt = performance.now();
  readonly #closed = sharedController();
  readonly #timer = setInterval(() => this.#renew(), RENEW_EVERY_MS).unref();
  #drawnAt = 0;
  #pageHiddenUntil = 0;
  #renewal: Promise<unknown> | undefined;
  #polls = 1;
  #largestBytes = 1;

  constructor(queue: SqsQueue, movedFrom: (queue: string) => ForeignFailure) {
    this.#queue = queue;
    this.#movedFrom = movedFrom;
  }

  /** Bounded by the time so far, since a pass that is killed early should not hide letters for long. */
  get #hideSeconds(): number {
    const expectedMs = (performance.now() - this.#openedAt) * Math.max(0, Math.min(this.ahead, 2));
    return Math.min(LEAST_HIDE_SECONDS + Math.floor(expectedMs / 1000), MOST_HIDE_SECONDS);
  }

  #hidden(seconds: number): void {
    this.#pageHiddenUntil = Math.max(this.#pageHiddenUntil, performance.now() + (seconds + 1) * 1000);
  }

  /** Adds up to `max` letters to the page. None means that SQS has none to give: only a long poll asks all its servers. */
  async draw(max: number, signal: AbortSignal): Promise<Letter[]> {
    const wanted = Math.min(max, this.#polls * BATCH, Math.ceil(PAGE_BYTES / this.#largestBytes));
    const sizes = Array.from({ length: Math.ceil(wanted / BATCH) }, (_, index) =>
      Math.min(BATCH, wanted - index * BATCH),
    );
    this.#drawnAt = performance.now();
    this.#pageHiddenUntil = 0;
    const polls = await Promise.allSettled(sizes.map((size) => this.#poll(size, 0, signal)));
    // What the other polls brought must be read, or it would be set aside unseen.
    for (const poll of polls) if (poll.status === 'rejected' && this.page.size === 0) throw poll.reason;
    this.#polls =
      this.page.size * 2 > wanted ? Math.min(this.#polls * 2, CONCURRENT_REQUESTS) : Math.ceil(this.#polls / 2);
    if (this.page.size === 0) await this.#poll(Math.min(wanted, BATCH), 1, signal);
    return [...this.page];
  }

  async #poll(max: number, waitSeconds: number, signal: AbortSignal): Promise<void> {
    const hideSeconds = this.#hideSeconds;
    const messages = await this.#queue.receive({ max, waitSeconds, hideSeconds }, signal);
    this.#hidden(hideSeconds);
    for (const message of messages) {
      const letter = new Letter(message, this.#movedFrom);
      this.#largestBytes = Math.max(this.#largestBytes, letter.body.length);
      this.page.add(letter);
    }
  }

  setAside(letter: Letter): void {
    this.page.delete(letter);
    this.aside.set(letter.message.MessageId, { receipt: letter.receipt, hiddenUntil: this.#pageHiddenUntil });
  }

  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    const results = await inBatches(letters, (batch) =>
      this.#queue.delete(
        batch.map(({ receipt }) => receipt),
        signal,
      ),
    );
    for (const [index, letter] of letters.entries()) {
      if (results[index]?.status !== 'done') continue;
      this.page.delete(letter);
      this.aside.delete(letter.message.MessageId);
    }
    return results;
  }

  /** Makes the page visible again, and with `'all'` also what was set aside. */
  async release(which: 'page' | 'all', signal: AbortSignal): Promise<void> {
    // A renewal that arrived later would hide them again.
    await this.#renewal;
    const page = [...this.page].map(({ receipt }) => ({ receipt, hiddenUntil: this.#pageHiddenUntil }));
    const held =
      which === 'all' ? [...page, ...this.aside.values()].sort((a, b) => b.hiddenUntil - a.hiddenUntil) : page;
    this.page.clear();
    // A race with their own timeouts, because on ElasticMQ each release takes time in proportion to the queue's length.
    const release = async (batch: typeof held): Promise<Result[]> => {
      const hidings = batch
        .filter((each) => each.hiddenUntil > performance.now())
        .map(({ receipt }) => ({ receipt, seconds: 0 }));
      return hidings.length > 0 ? this.#queue.hide(hidings, signal) : [];
    };
    for (const result of await inBatches(held, release, CONCURRENT_RELEASES)) if ('cause' in result) throw result.cause;
    if (which === 'all') this.aside.clear();
  }

  #renew(): void {
    if (this.#renewal || performance.now() - this.#drawnAt < (LEAST_HIDE_SECONDS * 1000) / 5) return;
    const seconds = this.#hideSeconds;
    const hidings = [...this.page].map(({ receipt }) => ({ receipt, seconds }));
    this.#hidden(seconds);
    // A failure shows when the letter is removed.
    this.#renewal = inBatches(hidings, (batch) => this.#queue.hide(batch, this.#closed.signal)).then(() => {
      this.#renewal = undefined;
    });
  }

  close(): void {
    clearInterval(this.#timer);
    this.#closed.abort();
  }
}

async function inBatches<T>(
  items: readonly T[],
  call: (batch: T[]) => Promise<Result[]>,
  concurrency = CONCURRENT_REQUESTS,
): Promise<Result[]> {
  const batches = chunks(items, { count: BATCH, bytes: 0, sizeOf: () => 0 });
  const each = (batch: T[]): Promise<Result[]> => call(batch).catch((thrown) => allEnd(batch, resultOf(thrown)));
  return (await pMap(batches, each, { concurrency })).flat();
}
