import { type Broker, type Counts, counts, doctor, type Finding, type Subscription } from '@redeliver/core';
import { type Problem, problemOf } from './refusal.ts';

export interface Reading<T> {
  readonly at: number;
  readonly value?: T;
  readonly problem?: Problem;
}

const AFTER_FAILURE_MS = 5000;

/** Asks the broker once in `freshMs` at most, however many pages are open. */
class Gauge<T> {
  readonly #read: () => Promise<T>;
  readonly #freshMs: number;
  #last: Promise<Reading<T>> | undefined;
  #staleAt = 0;

  constructor(freshMs: number, read: () => Promise<T>) {
    this.#freshMs = freshMs;
    this.#read = read;
  }

  get(mayAsk = true): Promise<Reading<T>> {
    if (this.#last && (!mayAsk || Date.now() < this.#staleAt)) return this.#last;
    this.#staleAt = Number.POSITIVE_INFINITY;
    this.#last = this.#read()
      .then(
        (value) => ({ value }),
        (error) => ({ problem: problemOf(error) }),
      )
      .then((reading) => {
        this.#staleAt = Date.now() + ('value' in reading ? this.#freshMs : AFTER_FAILURE_MS);
        return { ...reading, at: Date.now() };
      });
    return this.#last;
  }

  expire(): void {
    this.#staleAt = 0;
  }
}

export interface Health {
  readonly counts: Gauge<Counts>;
  readonly findings: Gauge<Finding[]>;
}

export function healthOf(broker: Broker, subscription: Subscription): Health {
  return {
    counts: new Gauge(10_000, () => counts(broker, subscription)),
    findings: new Gauge(60_000, () => doctor(broker, subscription)),
  };
}
