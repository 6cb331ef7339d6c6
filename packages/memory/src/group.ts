import type { Clock, Wire } from '@redeliver/core/driver';
import { Condition, Queue } from '@redeliver/core/internal';

/** A stored message. */
export interface Entry extends Wire {
  readonly sequence: number;
  readonly storedAt: number;
}

/** An entry in one group's queue. */
export interface Queued {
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
  readonly crashMarkers = new Map<string, number>();
  readonly changes = new Condition();
  /** With ordering, only the first of these receives. */
  readonly receivers = new Set<object>();
  inFlight = 0;
  readonly #clock: Clock;
  readonly #backlog = new Queue<Queued>();
  readonly #due = new Queue<Queued>();
  readonly #waiting = new Map<Queued, () => void>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get ready(): number {
    return this.#backlog.size + this.#due.size;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  append(entry: Entry): void {
    this.#backlog.push({ entry, count: 0 });
  }

  /** After the wait it goes ahead of the backlog. */
  park(queued: Queued, waitMs: number): void {
    const due = (): void => {
      this.#waiting.delete(queued);
      this.#due.push(queued);
      this.changes.notify();
    };
    if (waitMs > 0) this.#waiting.set(queued, this.#clock.after(waitMs, due));
    else due();
  }

  /** Puts unsettled deliveries back at the front, in their first order. */
  restore(messages: Queued[]): void {
    const all = [...messages, ...this.#due.take(this.#due.size)].sort((a, b) => a.entry.sequence - b.entry.sequence);
    for (const queued of all) this.#due.push(queued);
    this.changes.notify();
  }

  /** Copies can be taken before they are due. A retry in place has no due time of its own, so it stays hidden. */
  get waitingCopies(): boolean {
    for (const queued of this.#waiting.keys()) if (queued.count === 0) return true;
    return false;
  }

  /** Retries that wait as copies, or are due and not yet delivered. */
  get retryCopies(): Queued[] {
    const due = this.#due.take(this.#due.size);
    for (const queued of due) this.#due.push(queued);
    return [...due, ...this.#waiting.keys()].filter(({ count, entry }) => count === 0 && entry.envelope !== undefined);
  }

  get waitingInPlace(): number {
    return [...this.#waiting.keys()].filter(({ count }) => count > 0).length;
  }

  /** Deletes those that have not been delivered, and returns them. */
  withdraw(messages: readonly Queued[]): Set<Queued> {
    const withdrawn = new Set(messages.filter(({ count }) => count === 0));
    for (const queued of withdrawn) {
      this.#waiting.get(queued)?.();
      this.#waiting.delete(queued);
    }
    for (const queued of this.#due.take(this.#due.size)) if (!withdrawn.has(queued)) this.#due.push(queued);
    return withdrawn;
  }

  take(max: number, waitingToo: boolean): Queued[] {
    const messages = this.#due.take(max);
    for (const [queued, cancel] of waitingToo ? this.#waiting : []) {
      if (messages.length === max) break;
      if (queued.count > 0) continue;
      cancel();
      this.#waiting.delete(queued);
      messages.push(queued);
    }
    return messages.concat(this.#backlog.take(max - messages.length));
  }
}
