import type { Clock } from '../clock.ts';

/** Lets any number of tasks wait for a condition that others bring about. */
export class Condition {
  readonly #waiting = new Set<() => void>();

  /** Has every waiter check its condition again. */
  notify(): void {
    if (this.#waiting.size > 0) for (const check of this.#waiting) check();
  }

  /** Calls back now, and at every notification until `signal` aborts. */
  watch(callback: () => void, signal: AbortSignal): void {
    this.#waiting.add(callback);
    signal.addEventListener('abort', () => this.#waiting.delete(callback), { once: true });
    callback();
  }

  /** Resolves when `condition` holds, or when `signal` aborts. Another task may act first, so check again after. */
  until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal?.aborted && !condition()) return;
        this.#waiting.delete(check);
        signal?.removeEventListener('abort', check);
        resolve();
      };
      this.#waiting.add(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }

  /** Like `until`, for `limitMs` at most. */
  async within(clock: Clock, limitMs: number, condition: () => boolean, signal?: AbortSignal): Promise<void> {
    let late = false;
    const cancel = clock.after(limitMs, () => {
      late = true;
      this.notify();
    });
    await this.until(() => late || condition(), signal);
    cancel();
  }
}

/** The condition that no item is `pending`, for items that never become so again. Checks take constant time on average. */
export function noneLeft<T>(items: readonly T[], pending: (item: T) => boolean): () => boolean {
  let ended = 0;
  return () => {
    while (ended < items.length && !pending(items[ended] as T)) ended++;
    return ended === items.length;
  };
}
