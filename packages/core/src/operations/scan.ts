import { ADMIN_TIMEOUT_MS, adminCall } from '../admin-call.ts';
import { reconnectDelayMs, sleep, systemClock } from '../clock.ts';
import type { LetterCursor, StoredLetter } from '../contract/letters.ts';
import type { Result } from '../contract/result.ts';
import { resultOf } from '../kit/driver-errors.ts';
import { callForEach, PATIENCE_MS, repeatTransient } from '../send.ts';
import type { Binding } from '../topology/plan.ts';
import type { FailedMessage } from './message.ts';

/** The most messages to ask a cursor for, or to move, at once. */
export const PAGE = 1000;
/** Closing requeues what the scan has held, which can take as long as reading it did. */
const CLOSE_TIMEOUT_MS = 600_000;
const READ_TRIES = 5;

export type Purpose = 'read' | 'remove';

/** A subscription's dead letters, or its waiting retries. It serves one operation, and may remember what it has read. */
export interface ScannableQueue<M extends FailedMessage> {
  readonly binding: Binding;
  open(purpose: Purpose, signal: AbortSignal): Promise<LetterCursor>;
  /** `undefined` for a message that is not for this operation, such as another subscription's. */
  read(stored: StoredLetter): M | undefined;
}

/** Reads a queue once, a page at a time. What is not removed from a page is kept. */
export class Scan<M extends FailedMessage> {
  /** Messages read so far, other subscriptions' too. */
  scanned = 0;
  readonly #binding: Binding;
  readonly #queue: ScannableQueue<M>;
  readonly #cursor: LetterCursor;
  readonly #unregister: () => void;
  #unremoved = new Set<StoredLetter>();
  #page = new Map<M, StoredLetter>();
  #interrupted = false;
  #closing: Promise<void> | undefined;

  static async open<M extends FailedMessage>(
    queue: ScannableQueue<M>,
    purpose: Purpose,
    signal?: AbortSignal,
  ): Promise<Scan<M>> {
    const { runtime } = queue.binding;
    const cursor = await adminCall(runtime, signal, (limited) => queue.open(purpose, limited));
    runtime.reached = true;
    return new Scan(queue, cursor);
  }

  private constructor(queue: ScannableQueue<M>, cursor: LetterCursor) {
    this.#binding = queue.binding;
    this.#queue = queue;
    this.#cursor = cursor;
    this.#unregister = queue.binding.runtime.beforeClose(() => this.close());
  }

  get partial(): string | undefined {
    return this.#cursor.partial ?? (this.#interrupted ? 'A read failed and was repeated.' : undefined);
  }

  /** `undefined` at the end. It takes no signal: a page that was cut off would stay hidden on some brokers. */
  async next(max: number): Promise<M[] | undefined> {
    const { runtime } = this.#binding;
    // `broker.close()` has closed the cursor, whose empty page would pass for the end of the queue.
    if (this.#closing) throw runtime.closedError();
    const kept = [...this.#unremoved];
    if (kept.length > 0) await runtime.call(ADMIN_TIMEOUT_MS, undefined, (signal) => this.#cursor.keep(kept, signal));
    const stored = await this.#read(max);
    this.scanned += stored.length;
    this.#unremoved = new Set(stored);
    this.#page = new Map();
    for (const each of stored) {
      const letter = this.#queue.read(each);
      if (letter) this.#page.set(letter, each);
    }
    return stored.length > 0 ? [...this.#page.keys()] : undefined;
  }

  /** A long scan is likely to meet throttling or a dropped request, and should not have to start again. */
  async #read(max: number): Promise<StoredLetter[]> {
    for (let failures = 1; ; failures++) {
      try {
        return await this.#binding.runtime.call(ADMIN_TIMEOUT_MS, undefined, (signal) =>
          this.#cursor.next(max, signal),
        );
      } catch (cause) {
        const result = resultOf(cause);
        if (failures === READ_TRIES || result.status !== 'failed' || !result.transient) throw cause;
        this.#interrupted = true;
        await sleep(systemClock, reconnectDelayMs(failures));
      }
    }
  }

  /** Removes messages of the current page. */
  async remove(letters: readonly M[]): Promise<Result[]> {
    const { runtime } = this.#binding;
    const stored = letters.map((letter) => this.#page.get(letter) as StoredLetter);
    const results = await repeatTransient(runtime, stored, PATIENCE_MS, (some, timeoutMs) =>
      callForEach(runtime, some, undefined, (signal) => this.#cursor.remove(some, signal), timeoutMs),
    );
    for (const [index, each] of stored.entries()) if (results[index]?.status === 'done') this.#unremoved.delete(each);
    return results;
  }

  close(): Promise<void> {
    this.#closing ??= this.#binding.runtime
      .call(CLOSE_TIMEOUT_MS, undefined, (signal) => this.#cursor.close(signal))
      .finally(this.#unregister);
    return this.#closing;
  }
}

/** Runs `use` on a scan and closes it. If both fail, the first error is the one that explains it. */
export async function withScan<M extends FailedMessage, T>(
  opening: Promise<Scan<M>>,
  use: (scan: Scan<M>) => Promise<T>,
): Promise<T> {
  const scan = await opening;
  const result = await use(scan).catch(async (error: unknown) => {
    await scan.close().catch(() => {});
    throw error;
  });
  await scan.close();
  return result;
}
