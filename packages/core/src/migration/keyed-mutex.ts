import { keyText } from '../body.ts';
import type { Key } from '../contract/wire.ts';

/** Lets batches overlap, except that one waits for each earlier batch with which it shares a key. */
export class KeyedMutex {
  readonly #open = new Set<{ readonly keys: ReadonlySet<string>; readonly ended: Promise<unknown> }>();

  /** How many batches are waiting or running. */
  get open(): number {
    return this.#open.size;
  }

  async run<T>(keys: readonly (Key | undefined)[], work: () => Promise<T>): Promise<T> {
    // Two binary keys may read as the same text, which only makes one wait.
    const own = keys.map(keyText).filter((key) => key !== undefined);
    const earlier = [...this.#open].filter((batch) => own.some((key) => batch.keys.has(key)));
    const ended = Promise.allSettled(earlier.map((batch) => batch.ended)).then(work);
    const batch = { keys: new Set(own), ended };
    this.#open.add(batch);
    try {
      return await ended;
    } finally {
      this.#open.delete(batch);
    }
  }
}
