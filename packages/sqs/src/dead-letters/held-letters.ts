import type { ForeignFailure, Result } from '@redeliver/core/driver';
import { sharedController } from '@redeliver/core/internal';
import { isNamed, throwIfFailed } from '../errors.ts';
import { CONCURRENT_REQUESTS, inBatches } from '../protocol/batches.ts';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { Letter } from './letter.ts';
import { type Truncation, truncatedIn } from './truncation.ts';

const CONCURRENT_RELEASES = 4;
/** A short poll asks only some of SQS's servers. A long one asks all, and even that comes back empty now and then. */
const LONG_POLLS = 3;
const PAGE_BYTES = 16 * 2 ** 20;
const LEAST_VISIBILITY_SECONDS = 10;
const NEAR_LIMIT_VISIBILITY_SECONDS = 2;
const MOST_VISIBILITY_SECONDS = 900;
const RENEW_EVERY_MS = 3000;

/**
 * The letters that one reader has received. SQS has no peek, so getting past a letter means keeping it invisible.
 *
 * Only the current page has its visibility timeout renewed. A skipped letter gets one timeout that lasts until about the
 * end of the scan, and another if it is received again. So the number of calls stays linear in the number of letters, and
 * after a long scan most of them become visible without a call.
 */
export class HeldLetters {
  /** In the order received. */
  readonly page = new Set<Letter>();
  /** The letters of earlier pages that stay in the queue, by message id. */
  readonly skipped = new Map<string | undefined, { readonly receipt: string; readonly hiddenUntil: number }>();
  /** The message ids that this reader has deleted. */
  readonly deleted = new Set<string | undefined>();
  /** Whether a FIFO letter that was skipped may have others behind it, which SQS will not show. */
  hidesLaterLetters = false;
  /** Letters still to read, for each one that has been read. */
  remainingRatio = 0;
  /** The limit on invisible messages is near, so further letters are hidden only for a moment. */
  nearLimit = false;
  readonly #queue: SqsQueue;
  readonly #movedFrom: (queue: string) => ForeignFailure;
  readonly #truncations = new WeakMap<Letter, Truncation>();
  readonly #openedAt = performance.now();
  readonly #closed = sharedController();
  readonly #timer = setInterval(() => this.#renew(), RENEW_EVERY_MS).unref();
  #receivedAt = 0;
  #pageHiddenUntil = 0;
  #renewal: Promise<unknown> | undefined;
  #polls = 1;
  #largestBytes = 1;

  constructor(queue: SqsQueue, movedFrom: (queue: string) => ForeignFailure) {
    this.#queue = queue;
    this.#movedFrom = movedFrom;
  }

  /** Bounded by the time so far, since a scan that is killed early should not hide letters for long. */
  get #visibilitySeconds(): number {
    if (this.nearLimit) return NEAR_LIMIT_VISIBILITY_SECONDS;
    const expectedMs = (performance.now() - this.#openedAt) * Math.max(0, Math.min(this.remainingRatio, 2));
    return Math.min(LEAST_VISIBILITY_SECONDS + Math.floor(expectedMs / 1000), MOST_VISIBILITY_SECONDS);
  }

  #extendPage(seconds: number): void {
    this.#pageHiddenUntil = Math.max(this.#pageHiddenUntil, performance.now() + (seconds + 1) * 1000);
  }

  /** Adds up to `max` letters to the page. None means that SQS has none to give. */
  async receivePage(max: number, signal: AbortSignal): Promise<Letter[]> {
    const wanted = Math.min(max, this.#polls * BATCH, Math.ceil(PAGE_BYTES / this.#largestBytes));
    const size = Math.min(wanted, BATCH);
    const sizes = new Array<number>(Math.floor(wanted / size)).fill(size);
    this.#receivedAt = performance.now();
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
    // What the other polls brought must be read, or it would be skipped unseen.
    for (const poll of polls) if (poll.status === 'rejected' && this.page.size === 0) throw poll.reason;
  }

  async #poll(max: number, waitSeconds: number, signal: AbortSignal): Promise<void> {
    const visibilitySeconds = this.#visibilitySeconds;
    const messages = await this.#queue
      .receive({ max, waitSeconds, visibilitySeconds }, signal)
      .catch((thrown) => (isNamed(thrown, /OverLimit/) ? [] : Promise.reject(thrown)));
    this.#extendPage(visibilitySeconds);
    const letters = messages.map((message) => new Letter(message, this.#movedFrom));
    for (const letter of letters) {
      this.#largestBytes = Math.max(this.#largestBytes, letter.body.length);
      this.page.add(letter);
    }
    if (this.#queue.fifo && letters.length === max)
      for (const [letter, why] of truncatedIn(letters)) this.#truncations.set(letter, why);
  }

  /** Whether a FIFO letter's group came last in a full poll, so that receiving it again may show more of it. */
  mayShowMore(letter: Letter): boolean {
    return this.#truncations.get(letter) === 'by other groups';
  }

  skip(letter: Letter): void {
    if (this.#truncations.get(letter) === 'permanent') this.hidesLaterLetters = true;
    this.page.delete(letter);
    this.skipped.set(letter.message.MessageId, { receipt: letter.receipt, hiddenUntil: this.#pageHiddenUntil });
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
      this.skipped.delete(letter.message.MessageId);
      this.deleted.add(letter.message.MessageId);
    }
    return results;
  }

  /** A standard queue may deliver a letter twice, and only the latest receipt is sure to delete it. */
  async removeDuplicates(signal: AbortSignal): Promise<void> {
    const duplicates = [...this.page].filter((letter) => this.deleted.has(letter.message.MessageId));
    throwIfFailed(await this.remove(duplicates, signal));
  }

  /** Makes the page visible again, and with `'all'` also the skipped letters. */
  async release(which: 'page' | 'all', signal: AbortSignal): Promise<void> {
    // A renewal that arrived later would hide them again.
    await this.#renewal;
    const page = [...this.page].map(({ receipt }) => ({ receipt, hiddenUntil: this.#pageHiddenUntil }));
    const held =
      which === 'all' ? [...page, ...this.skipped.values()].sort((a, b) => b.hiddenUntil - a.hiddenUntil) : page;
    this.page.clear();
    // On ElasticMQ each release takes time in proportion to the queue's length. So the longest timeouts go first, and a
    // letter whose timeout has ended meanwhile is left out.
    const release = async (batch: typeof held): Promise<Result[]> => {
      const changes = batch
        .filter((each) => each.hiddenUntil > performance.now())
        .map(({ receipt }) => ({ receipt, seconds: 0 }));
      return changes.length > 0 ? this.#queue.changeVisibility(changes, signal) : [];
    };
    throwIfFailed(await inBatches(held, release, CONCURRENT_RELEASES));
    if (which === 'all') this.skipped.clear();
  }

  #renew(): void {
    if (this.#renewal || performance.now() - this.#receivedAt < (LEAST_VISIBILITY_SECONDS * 1000) / 5) return;
    const seconds = this.#visibilitySeconds;
    const changes = [...this.page].map(({ receipt }) => ({ receipt, seconds }));
    this.#extendPage(seconds);
    // A failure shows when the letter is removed.
    this.#renewal = inBatches(changes, (batch) => this.#queue.changeVisibility(batch, this.#closed.signal)).then(() => {
      this.#renewal = undefined;
    });
  }

  close(): void {
    clearInterval(this.#timer);
    this.#closed.abort();
  }
}
