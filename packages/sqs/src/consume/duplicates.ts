/** The latest messages that are remembered: at least this many, and at most twice as many. */
const REMEMBERED = 10_000;

/** What this process has done with a message. `until` is by `performance.now()`, and SQS hides it at least that long. */
export type MessageState =
  /** Only the latest receipt is sure to work, so a duplicate's receipt replaces `receipt`. */
  | { readonly is: 'held'; until: number; readonly firstReceipt: string; receipt: string }
  | { readonly is: 'waiting' | 'deleted'; readonly until: number };

/** For clocks that run at slightly different speeds. */
const MARGIN_MS = 100;

export const DELETED: MessageState = { is: 'deleted', until: Number.POSITIVE_INFINITY };

/**
 * Now and then a standard queue delivers a message that is invisible, or that was deleted. Where the duplicate comes to
 * the same process, this recognises it. It then does not run beside the original, before its retry is due, or after it.
 */
export class Duplicates {
  #newer = new Map<string | undefined, MessageState>();
  #older = new Map<string | undefined, MessageState>();

  remember(id: string | undefined, state: MessageState): void {
    this.#newer.set(id, state);
    if (this.#newer.size >= REMEMBERED) [this.#older, this.#newer] = [this.#newer, new Map()];
  }

  /** The state of the original, if a delivery that arrives now is a duplicate. */
  original(id: string | undefined, now: number): MessageState | undefined {
    const state = this.#stateOf(id);
    return state && state.until > now + MARGIN_MS ? state : undefined;
  }

  /** The state of this very delivery, while it is held. */
  held({ id, receipt }: { id: string | undefined; receipt: string }): (MessageState & { is: 'held' }) | undefined {
    const state = this.#stateOf(id);
    return state?.is === 'held' && state.firstReceipt === receipt ? state : undefined;
  }

  #stateOf(id: string | undefined): MessageState | undefined {
    return this.#newer.get(id) ?? this.#older.get(id);
  }
}
