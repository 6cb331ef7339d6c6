import { LinkedQueue } from '../../kit/linked-queue.ts';
import type { HeldEntry, HeldMessage } from './held-message.ts';
import type { Which } from './open-receiver.ts';

/** What one receiver may have in this process, apart from what handlers are working on. */
const MAX_HELD = 20_000;
const MAX_HELD_BYTES = 64 * 2 ** 20;

/** The messages that one receiver has handed over and that are not settled yet. */
export class HeldMessages<M extends HeldMessage> {
  readonly #entries = new LinkedQueue<HeldEntry>();
  #bytes = 0;
  /** The size to expect of the next messages. It rises at once and falls slowly, since a low guess would overfill memory. */
  #typicalBytes = 1;

  get size(): number {
    return this.#entries.size;
  }

  /** Oldest first. */
  toArray(): M[] {
    return this.#entries.toArray().map(({ message }) => message as M);
  }

  add(message: M): void {
    this.#entries.push(message.entry);
    this.#bytes += message.bytes;
    this.#typicalBytes = Math.max(message.bytes, this.#typicalBytes * 0.9, 1);
  }

  delete(message: M): void {
    if (!message.held) return;
    message.held = false;
    this.#entries.remove(message.entry);
    this.#bytes -= message.bytes;
  }

  matching(which: Which): M[] {
    return this.toArray().filter((message) => which(message.delivery));
  }

  /** How many more fit. The `running` ones do not count against the limits. */
  room(running: number): number {
    return running + Math.min(MAX_HELD - this.size, Math.ceil((MAX_HELD_BYTES - this.#bytes) / this.#typicalBytes));
  }
}
