import { abortable } from '../deadline.ts';

/** A connection, or anything else that is made on first use, shared by all callers, and made again after it fails. */
export class Lazy<T> {
  readonly #make: (forget: () => void) => Promise<T>;
  #current: Promise<T> | undefined;

  /** `make` needs a time limit of its own. It calls `forget` when what it made has died. */
  constructor(make: (forget: () => void) => Promise<T>) {
    this.#make = make;
  }

  get(signal: AbortSignal): Promise<T> {
    if (!this.#current) {
      let made: Promise<T> | undefined;
      const forget = (): void => {
        if (this.#current === made) this.#current = undefined;
      };
      made = this.#make(forget);
      made.catch(forget);
      this.#current = made;
    }
    return abortable(this.#current, signal);
  }

  /** Forgets it, and disposes of it if it was made, also if it is still being made. */
  async close(dispose: (value: T) => unknown): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    await current?.then(dispose, () => {});
  }
}
