import type { Clock, Wire } from '@redeliver/core/driver';
import { Condition, Queue } from '@redeliver/core/internal';

/** A stored message. */
export interface Entry extends Wire {
  readonly sequence: number;
  readonly storedAt: number;
}

/** An entry in one group's queue. */
export interface Slot {
  readonly entry: Entry;
  /** Deliveries so far. */
  count: number;
}

/** All that the broker holds for one group. */
export class Group {
  /** `undefined` while the dead-letter queue is deleted. */
  deadLetters: Set<Entry> | undefined = new Set();
  /** Whether an operation has the lock. */
  locked = false;
  /** The open reply boxes, by address. */
  readonly replies = new Map<string, string[]>();
  readonly marks = new Map<string, number>();
  readonly changes = new Condition();
  /** With ordering, only the first of these receives. */
  readonly receivers = new Set<object>();
  inFlight = 0;
  readonly #clock: Clock;
  readonly #backlog = new Queue<Slot>();
  readonly #ahead = new Queue<Slot>();
  readonly #waiting = new Map<Slot, () => void>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get ready(): number {
    return this.#backlog.size + this.#ahead.size;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  append(entry: Entry): void {
    this.#backlog.push({ entry, count: 0 });
  }

  /** After the wait it goes ahead of the backlog. */
  park(slot: Slot, waitMs: number): void {
    const due = (): void => {
      this.#waiting.delete(slot);
      this.#ahead.push(slot);
      this.changes.notify();
    };
    if (waitMs > 0) this.#waiting.set(slot, this.#clock.after(waitMs, due));
    else due();
  }

  /** Puts unsettled deliveries back at the front, in their first order. */
  restore(slots: Slot[]): void {
    const all = [...slots, ...this.#ahead.take(this.#ahead.size)].sort((a, b) => a.entry.sequence - b.entry.sequence);
    for (const slot of all) this.#ahead.push(slot);
    this.changes.notify();
  }

  /** Copies can be taken before they are due. A retry in place has no due time of its own, so it stays hidden. */
  get waitingCopies(): boolean {
    for (const slot of this.#waiting.keys()) if (slot.count === 0) return true;
    return false;
  }

  /** Retries that wait as copies, or are due and not yet delivered. */
  get retryCopies(): Slot[] {
    const due = this.#ahead.take(this.#ahead.size);
    for (const slot of due) this.#ahead.push(slot);
    return [...due, ...this.#waiting.keys()].filter(({ count, entry }) => count === 0 && entry.envelope !== undefined);
  }

  get waitingInPlace(): number {
    return [...this.#waiting.keys()].filter(({ count }) => count > 0).length;
  }

  /** Deletes those that have not been delivered, and returns them. */
  withdraw(slots: readonly Slot[]): Set<Slot> {
    const withdrawn = new Set(slots.filter(({ count }) => count === 0));
    for (const slot of withdrawn) {
      this.#waiting.get(slot)?.();
      this.#waiting.delete(slot);
    }
    for (const slot of this.#ahead.take(this.#ahead.size)) if (!withdrawn.has(slot)) this.#ahead.push(slot);
    return withdrawn;
  }

  take(max: number, waitingToo: boolean): Slot[] {
    const slots = this.#ahead.take(max);
    for (const [slot, cancel] of waitingToo ? this.#waiting : []) {
      if (slots.length === max) break;
      if (slot.count > 0) continue;
      cancel();
      this.#waiting.delete(slot);
      slots.push(slot);
    }
    return slots.concat(this.#backlog.take(max - slots.length));
  }
}
