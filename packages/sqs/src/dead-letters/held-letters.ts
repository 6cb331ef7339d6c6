import type { ForeignFailure, Result } from '@redeliver/core/driver';
import { sharedController } from '@redeliver/core/internal';
import { isNamed, throwIfFailed } from '../errors.ts';
import { CONCURRENT_REQUESTS, inBatches } from '../protocol/batches.ts';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { type Cut, cutsIn } from './fifo-poll.ts';
import { Letter } from './letter.ts';

const CONCURRENT_RELEASES = 4;
/** A short poll asks only some of SQS's servers. A long one asks all, and even that comes back empty now and then. */
const LONG_POLLS = 3;
const PAGE_BYTES = 16 * 2 ** 20;
const LEAST_HIDE_SECONDS = 10;
const CROWDED_HIDE_SECONDS = 2;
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
  /** The message ids that this reader has deleted. */
  readonly deleted = new Set<string | undefined>();
  /** Whether a FIFO letter that was set aside may have others behind it, which SQS will not show. */
  hidesFollowers = false;
  /** Letters still to read, for each one that has been read. */
  ahead = 0;
  /** The limit on invisible messages is near, so further letters are hidden only for a moment. */
  crowded = false;
  readonly #queue: SqsQueue;
  readonly #movedFrom: (queue: string) => ForeignFailure;
  readonly #cuts = new WeakMap<Letter, Cut>();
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
    if (this.crowded) return CROWDED_HIDE_SECONDS;
    const expectedMs = (performance.now() - this.#openedAt) * Math.max(0, Math.min(this.ahead, 2));
    return Math.min(LEAST_HIDE_SECONDS + Math.floor(expectedMs / 1000), MOST_HIDE_SECONDS);
  }

  #hidden(seconds: number): void {
    this.#pageHiddenUntil = Math.max(this.#pageHiddenUntil, performance.now() + (seconds + 1) * 1000);
  }

  /** Adds up to `max` letters to the page. None means that SQS has none to give. */
  async draw(max: number, signal: AbortSignal): Promise<Letter[]> {
    const wanted = Math.min(max, this.#polls * BATCH, Math.ceil(PAGE_BYTES / this.#largestBytes));
    const size = Math.min(wanted, BATCH);
    const sizes = new Array<number>(Math.floor(wanted / size)).fill(size);
    this.#drawnAt = performance.now();
    this.#pageHiddenUntil = 0;
    await this.#pollAll(sizes, 0, signal);
    this.#polls =
      this.page.size * 2 > wanted ? Math.min(this.#polls * 2, CONCURRENT_REQUESTS) : Math.ceil(this.#polls / 2);
    if (this.page.size === 0) {
      const longPolls = Math.min(LONG_POLLS, max);
      await this.#pollAll(new Array(longPolls).fill(Math.min(size, Math.floor(max / longPolls))), 1, signal);
    }
    return [...this.page];
  }

  async #pollAll(sizes: readonly number[], waitSeconds: number, signal: AbortSignal): Promise<void> {
    const polls = await Promise.allSettled(sizes.map((size) => this.#poll(size, waitSeconds, signal)));
    // What the other polls brought must be read, or it would be set aside unseen.
    for (const poll of polls) if (poll.status === 'rejected' && this.page.size === 0) throw poll.reason;
  }

  async #poll(max: number, waitSeconds: number, signal: AbortSignal): Promise<void> {
    const hideSeconds = this.#hideSeconds;
    const messages = await this.#queue
      .receive({ max, waitSeconds, hideSeconds }, signal)
      .catch((thrown) => (isNamed(thrown, /OverLimit/) ? [] : Promise.reject(thrown)));
    this.#hidden(hideSeconds);
    const letters = messages.map((message) => new Letter(message, this.#movedFrom));
    for (const letter of letters) {
      this.#largestBytes = Math.max(this.#largestBytes, letter.body.length);
      this.page.add(letter);
    }
    if (this.#queue.fifo && letters.length === max)
      for (const [letter, cut] of cutsIn(letters)) this.#cuts.set(letter, cut);
  }

  /** Whether a FIFO letter's group came last in a full poll, so that receiving it again may show more of it. */
  wasCutShort(letter: Letter): boolean {
    return this.#cuts.get(letter) === 'by other groups';
  }

  setAside(letter: Letter): void {
    if (this.#cuts.get(letter) === 'for good') this.hidesFollowers = true;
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
      this.deleted.add(letter.message.MessageId);
    }
    return results;
  }

  /** A standard queue may deliver a letter twice, and only the latest receipt is sure to delete it. */
  async removeDuplicates(signal: AbortSignal): Promise<void> {
    const duplicates = [...this.page].filter((letter) => this.deleted.has(letter.message.MessageId));
    throwIfFailed(await this.remove(duplicates, signal));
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
    throwIfFailed(await inBatches(held, release, CONCURRENT_RELEASES));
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
