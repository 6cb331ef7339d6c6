import { nextTurn } from './clock.ts';
import type { Batching } from './contract/result.ts';
import { Queue } from './kit/queue.ts';

/** A part batch waits this long at most for the calls ahead of it. */
const LINGER_MS = 50;

/** Gathers items into calls. When idle it calls at the end of the current turn; under load, batches fill meanwhile. */
export class Batcher<T> {
  readonly #batching: Batching;
  readonly #call: (items: T[]) => Promise<void>;
  readonly #queue = new Queue<T>();
  #open = 0;
  #scheduled = false;
  #linger: NodeJS.Timeout | undefined;

  /** `call` must not reject. */
  constructor(batching: Batching, call: (items: T[]) => Promise<void>) {
    this.#batching = batching;
    this.#call = call;
  }

  add(item: T): void {
    this.#queue.push(item);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    nextTurn(() => {
      this.#scheduled = false;
      this.#flush(false);
    });
  }

  #flush(lingered: boolean): void {
    const { size, concurrent } = this.#batching;
    const all = lingered || this.#open === 0;
    while (this.#open < concurrent && this.#queue.size >= (all ? 1 : size)) {
      clearTimeout(this.#linger);
      this.#linger = undefined;
      this.#open++;
      void this.#call(this.#queue.take(size)).then(() => {
        this.#open--;
        if (this.#queue.size > 0) this.#schedule();
      });
    }
    if (this.#queue.size === 0 || this.#open === concurrent) return;
    this.#linger ??= setTimeout(() => {
      this.#linger = undefined;
      this.#flush(true);
    }, LINGER_MS);
  }
}

/** A batcher whose callers each await their own result. `call` must not reject. */
export function batched<T, R>(batching: Batching, call: (items: T[]) => Promise<R[]>): (item: T) => Promise<R> {
  const batcher = new Batcher<{ item: T; resolve(result: R): void }>(batching, async (entries) => {
    const results = await call(entries.map((entry) => entry.item));
    for (const [index, entry] of entries.entries()) entry.resolve(results[index] as R);
  });
  return (item) => new Promise((resolve) => batcher.add({ item, resolve }));
}
