/** The latest messages that are remembered: at least this many, and at most twice as many. */
const REMEMBERED = 10_000;

/** What this process has done with a message. `until` is by `performance.now()`, and SQS hides it at least that long. */
export type Fate =
  /** Only the latest receipt is sure to work, so a duplicate's takes the place of the one that it `came` with. */
  | { readonly is: 'held'; until: number; readonly came: string; receipt: string }
  | { readonly is: 'waiting' | 'deleted'; readonly until: number };

/** For clocks that run at slightly different speeds. */
const MARGIN_MS = 100;

export const DELETED: Fate = { is: 'deleted', until: Number.POSITIVE_INFINITY };

/**
 * Now and then a standard queue delivers a message that is invisible, or that was deleted. Where the duplicate comes to
 * the same process, this knows it, so that it runs neither beside the original, nor before its retry is due, nor again.
 */
export class Duplicates {
  #newer = new Map<string | undefined, Fate>();
  #older = new Map<string | undefined, Fate>();

  remember(id: string | undefined, fate: Fate): void {
    this.#newer.set(id, fate);
    if (this.#newer.size >= REMEMBERED) [this.#older, this.#newer] = [this.#newer, new Map()];
  }

  /** The fate of the original, if a delivery that arrives now is a duplicate. */
  original(id: string | undefined, now: number): Fate | undefined {
    const fate = this.#fateOf(id);
    return fate && fate.until > now + MARGIN_MS ? fate : undefined;
  }

  /** The fate of this very delivery, while it is held. */
  held({ id, receipt }: { id: string | undefined; receipt: string }): (Fate & { is: 'held' }) | undefined {
    const fate = this.#fateOf(id);
    return fate?.is === 'held' && fate.came === receipt ? fate : undefined;
  }

  #fateOf(id: string | undefined): Fate | undefined {
    return this.#newer.get(id) ?? this.#older.get(id);
  }
}
