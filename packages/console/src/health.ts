import { type Broker, type Counts, counts, type Finding, type Subscription } from '@redeliver/core';
import { bind, consumersOf, inspect, withDeadline } from '@redeliver/core/internal';
import { type Problem, problemOf } from './errors.ts';

/** The result of one call to the broker: a value or a problem. */
export interface Sample<T> {
  readonly at: number;
  readonly value?: T;
  readonly problem?: Problem;
}

export interface Figures extends Counts {
  readonly consumers: number | undefined;
  readonly approximate: boolean;
}

/** Short, because the page shows the previous answer until a call to a silent broker times out. */
const TIMEOUT_MS = 20_000;

/** Caches an answer of the broker's for `freshMs`, so that more open pages cause no more calls. */
class CachedCall<T> {
  /** The result of the last call that has ended. */
  latest: Sample<T> | undefined;
  readonly #read: (signal: AbortSignal) => Promise<T>;
  readonly #freshMs: number;
  #last: Promise<Sample<T>> | undefined;
  #staleAt = 0;

  constructor(freshMs: number, read: (signal: AbortSignal) => Promise<T>) {
    this.#freshMs = freshMs;
    this.#read = read;
  }

  /** With `refresh` false, a stale result will do. The broker is then asked only if there is none. */
  get(refresh = true): Promise<Sample<T>> {
    if (this.#last && (!refresh || performance.now() < this.#staleAt)) return this.#last;
    this.#staleAt = Number.POSITIVE_INFINITY;
    const pending = withDeadline(TIMEOUT_MS, undefined, this.#read)
      .then(
        (value) => ({ value }),
        (error) => ({ problem: problemOf(error) }),
      )
      .then((answer) => {
        const ended = { ...answer, at: Date.now() };
        if (this.#last === pending) [this.latest, this.#staleAt] = [ended, performance.now() + this.#freshMs];
        return ended;
      });
    this.#last = pending;
    return pending;
  }

  expire(): void {
    this.#last = this.latest = undefined;
  }
}

export interface Health {
  readonly counts: CachedCall<Figures>;
  readonly findings: CachedCall<Finding[]>;
}

export function healthOf(broker: Broker, subscription: Subscription): Health {
  const binding = bind(broker, subscription);
  const approximate = binding.plan.approximateCounts ?? false;
  return {
    counts: new CachedCall(4000, async (signal) => {
      const [figures, consumers] = await Promise.all([
        counts(broker, subscription, { signal }),
        consumersOf(binding, signal),
      ]);
      return { ...figures, consumers, approximate };
    }),
    // Not `doctor`, which also reads letters, and would hide them from a scan.
    findings: new CachedCall(9000, (signal) => inspect(binding, signal)),
  };
}
