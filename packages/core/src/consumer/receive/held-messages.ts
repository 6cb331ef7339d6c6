import type { HeldMessage } from './held-message.ts';
import type { Which } from './open-receiver.ts';

/** What one receiver may have in this process, apart from what handlers are working on. */
const MAX_HELD = 20_000;
const MAX_HELD_BYTES = 64 * 2 ** 20;

/** The messages that one receiver has handed over and that are not settled yet. */
export class HeldMessages<M extends HeldMessage> {
  readonly all = new Set<M>();
  #bytes = 0;
  /** The size to expect of the next messages. It rises at once and falls slowly, since a low guess would overfill memory. */
  #typicalBytes = 1;

  add(message: M): void {
    this.all.add(message);
    this.#bytes += message.bytes;
    this.#typicalBytes = Math.max(message.bytes, this.#typicalBytes * 0.9, 1);
  }

  delete(message: M): void {
    if (!message.held) return;
    message.held = false;
    this.all.delete(message);
    this.#bytes -= message.bytes;
  }

  matching(which: Which): M[] {
    return [...this.all].filter((message) => which(message.delivery));
  }

  /** How many more fit. The `running` ones do not count against the limits. */
  room(running: number): number {
    return running + Math.min(MAX_HELD - this.all.size, Math.ceil((MAX_HELD_BYTES - this.#bytes) / this.#typicalBytes));
  }
}
