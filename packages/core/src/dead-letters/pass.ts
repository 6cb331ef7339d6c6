import { reconnectDelayMs, sleep, systemClock } from '../clock.ts';
import type { LetterCursor, StoredLetter } from '../contract/letters.ts';
import type { Result } from '../contract/result.ts';
import { resultOf } from '../kit/driver-errors.ts';
import { callForEach, PATIENCE_MS, repeatTransient } from '../send.ts';
import type { Binding } from '../topology/plan.ts';
import { ADMIN_TIMEOUT_MS, ask } from '../topology/provision.ts';
import { type DeadLetter, readLetter } from './letter.ts';

/** The most letters to ask a cursor for, or to move, at once. */
export const PAGE = 1000;
/** Putting back what a long pass has held can take as long as the pass. */
const CLOSE_TIMEOUT_MS = 600_000;
const READ_TRIES = 5;

/** One pass over a subscription's dead letters, a page at a time. What is not removed from a page is kept. */
export class Pass {
  /** Letters read so far, other subscriptions' too. */
  scanned = 0;
  readonly #binding: Binding;
  readonly #cursor: LetterCursor;
  readonly #unregister: () => void;
  #unremoved = new Set<StoredLetter>();
  #page = new Map<DeadLetter, StoredLetter>();
  #interrupted = false;
  #closing: Promise<void> | undefined;

  static async open(binding: Binding, purpose: 'read' | 'remove', signal: AbortSignal | undefined): Promise<Pass> {
    const { runtime, route } = binding;
    const cursor = await ask(runtime, signal, (limited) => runtime.driver.openDeadLetters(route, purpose, limited));
    runtime.reached = true;
    return new Pass(binding, cursor);
  }

  private constructor(binding: Binding, cursor: LetterCursor) {
    this.#binding = binding;
    this.#cursor = cursor;
    this.#unregister = binding.runtime.beforeClose(() => this.close());
  }

  get partial(): string | undefined {
    return this.#cursor.partial ?? (this.#interrupted ? 'A read failed and was repeated.' : undefined);
  }

  /** `undefined` at the end. It takes no signal: a page that was cut off would stay hidden on some brokers. */
  async next(max: number): Promise<DeadLetter[] | undefined> {
    const { runtime } = this.#binding;
    // The broker was closed under it, and a closed cursor could look like one at its end.
    if (this.#closing) throw runtime.closedError();
    const kept = [...this.#unremoved];
    if (kept.length > 0) await runtime.call(ADMIN_TIMEOUT_MS, undefined, (signal) => this.#cursor.keep(kept, signal));
    const stored = await this.#read(max);
    this.scanned += stored.length;
    this.#unremoved = new Set(stored);
    this.#page = new Map();
    for (const each of stored) {
      const letter = readLetter(each, this.#binding);
      if (letter) this.#page.set(letter, each);
    }
    return stored.length > 0 ? [...this.#page.keys()] : undefined;
  }

  /** A long pass is likely to meet throttling or a dropped request, and should not have to start again. */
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

  /** Of the current page. */
  async remove(letters: readonly DeadLetter[]): Promise<Result[]> {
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

/** Runs `use` on a pass and closes it. If both fail, the first error is the one that explains it. */
export async function withPass<T>(opening: Promise<Pass>, use: (pass: Pass) => Promise<T>): Promise<T> {
  const pass = await opening;
  const result = await use(pass).catch(async (error: unknown) => {
    await pass.close().catch(() => {});
    throw error;
  });
  await pass.close();
  return result;
}
