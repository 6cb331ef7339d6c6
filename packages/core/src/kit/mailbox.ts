import { Condition } from './condition.ts';
import { Queue } from './queue.ts';

/** Turns a client that pushes into a `receive` that pulls. */
export class Mailbox<T> {
  readonly #retries = new Queue<T>();
  readonly #backlog = new Queue<T>();
  readonly #changes = new Condition();

  get size(): number {
    return this.#retries.size + this.#backlog.size;
  }

  /** A retry goes ahead of the backlog. */
  push(item: T, isRetry = false): void {
    (isRetry ? this.#retries : this.#backlog).push(item);
    this.#changes.notify();
  }

  /** Waits for 1 to `max` items, or returns none when `signal` aborts. */
  async take(max: number, signal: AbortSignal): Promise<T[]> {
    while (this.size === 0 && !signal.aborted) await this.#changes.until(() => this.size > 0, signal);
    if (signal.aborted) return [];
    const retries = this.#retries.take(max);
    const taken = retries.concat(this.#backlog.take(max - retries.length));
    this.#changes.notify();
    return taken;
  }

  /** Removes the matching items, or all. */
  extract(which: (item: T) => boolean = () => true): T[] {
    const extracted = this.#retries.extract(which).concat(this.#backlog.extract(which));
    this.#changes.notify();
    return extracted;
  }

  /** Back-pressure: resolves when fewer than `size` items are left, or when `signal` aborts. */
  below(size: number, signal: AbortSignal): Promise<void> {
    return this.#changes.until(() => this.size < size, signal);
  }
}
