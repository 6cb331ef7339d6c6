import { type Broker, type Counts, counts, type Finding, type Subscription } from '@redeliver/core';
import { bind, consumersOf, inspect, withDeadline } from '@redeliver/core/internal';
import { type Problem, problemOf } from './refusal.ts';

export interface Reading<T> {
  readonly at: number;
  readonly value?: T;
  readonly problem?: Problem;
}

export interface Figures extends Counts {
  readonly consumers: number | undefined;
  readonly approximate: boolean;
}

/** Until then a page goes on showing the last answer, so a silent broker must not have long. */
const TIMEOUT_MS = 20_000;

/** Asks the broker once in `freshMs` at most, however many pages are open. */
class Gauge<T> {
  /** The last reading that has ended. */
  latest: Reading<T> | undefined;
  readonly #read: (signal: AbortSignal) => Promise<T>;
  readonly #freshMs: number;
  #last: Promise<Reading<T>> | undefined;
  #staleAt = 0;

  constructor(freshMs: number, read: (signal: AbortSignal) => Promise<T>) {
    this.#freshMs = freshMs;
    this.#read = read;
  }

  get(mayAsk = true): Promise<Reading<T>> {
    if (this.#last && (!mayAsk || performance.now() < this.#staleAt)) return this.#last;
    this.#staleAt = Number.POSITIVE_INFINITY;
    const reading = withDeadline(TIMEOUT_MS, undefined, this.#read)
      .then(
        (value) => ({ value }),
        (error) => ({ problem: problemOf(error) }),
      )
      .then((answer) => {
        const ended = { ...answer, at: Date.now() };
        if (this.#last === reading) [this.latest, this.#staleAt] = [ended, performance.now() + this.#freshMs];
        return ended;
      });
    this.#last = reading;
    return reading;
  }

  expire(): void {
    this.#last = this.latest = undefined;
  }
}

export interface Health {
  readonly counts: Gauge<Figures>;
  readonly findings: Gauge<Finding[]>;
}

export function healthOf(broker: Broker, subscription: Subscription): Health {
  const binding = bind(broker, subscription);
  const approximate = binding.plan.approximateCounts ?? false;
  return {
    counts: new Gauge(4000, async (signal) => {
      const [figures, consumers] = await Promise.all([
        counts(broker, subscription, { signal }),
        consumersOf(binding, signal),
      ]);
      return { ...figures, consumers, approximate };
    }),
    // Not `doctor`, which also reads letters, and would hide them from a scan.
    findings: new Gauge(9000, (signal) => inspect(binding, signal)),
  };
}
