import type { Clock } from '../../clock.ts';
import { type Linked, LinkedQueue } from '../../kit/linked-queue.ts';
import { Pace } from '../../pace.ts';
import type { Job } from '../job.ts';
import { Breaker, type BreakerSettings, type BreakerState } from './breaker.ts';

// Breakers and rate limits for each value of a function of the message, such as its tenant. A message that one of them
// holds up waits on the broker, or with ordering in memory, so that the others go on.

export type ValueOf = (job: Job) => string;

/** Beyond this many, the value that was seen longest ago is forgotten. */
const MAX_VALUES = 10_000;

interface Recent<T> extends Linked<Recent<T>> {
  readonly value: string;
  readonly entry: T;
}

/** The order is kept beside the map: moving one busy key to the end of a large `Map` takes time in proportion to its size. */
class RecentValues<T> {
  readonly byAge = new LinkedQueue<Recent<T>>();
  readonly #byValue = new Map<string, Recent<T>>();

  get(value: string): T | undefined {
    const recent = this.#byValue.get(value);
    if (!recent) return undefined;
    this.byAge.remove(recent);
    this.byAge.push(recent);
    return recent.entry;
  }

  add(value: string, entry: T): T {
    const oldest = this.byAge.first;
    if (oldest && this.byAge.size === MAX_VALUES) {
      this.byAge.remove(oldest);
      this.#byValue.delete(oldest.value);
    }
    const recent = { value, entry, queue: undefined, previous: undefined, next: undefined };
    this.#byValue.set(value, recent);
    this.byAge.push(recent);
    return entry;
  }
}

/** Each wait is a trip to the broker, so waits grow with the outage, up to this many cooldowns. */
const LONGEST_WAIT_COOLDOWNS = 6;

export class BreakersByValue {
  readonly #breakers = new RecentValues<Breaker>();
  readonly #settings: BreakerSettings;
  readonly #valueOf: ValueOf;
  readonly #create: (value: string) => Breaker;

  constructor(
    settings: BreakerSettings,
    valueFor: ValueOf,
    clock: Clock,
    onChange: (state: BreakerState, value: string) => void,
  ) {
    this.#settings = settings;
    this.#valueOf = valueFor;
    this.#create = (value) => this.#breakers.add(value, new Breaker(settings, clock, (to) => onChange(to, value)));
  }

  /** The values whose breakers are not closed. */
  get open(): string[] {
    return this.#breakers.byAge
      .toArray()
      .filter(({ entry }) => entry.state !== 'closed')
      .map(({ value }) => value);
  }

  /** A value has a breaker from its first failure on. */
  breakerOf(job: Job, failed: boolean): Breaker | undefined {
    job.breakerValue ??= this.#valueOf(job);
    const value = job.breakerValue;
    return this.#breakers.get(value) ?? (failed ? this.#create(value) : undefined);
  }

  /** How long the job must wait. 0 lets it start, perhaps as a probe. */
  delayMs(job: Job): number {
    const breaker = this.breakerOf(job, false);
    if (!breaker?.waitMs) {
      breaker?.beginProbing();
      return 0;
    }
    const { cooldownMs } = this.#settings;
    const grownMs = Math.min(breaker.openForMs / 4, LONGEST_WAIT_COOLDOWNS * cooldownMs);
    // Spread, so that they do not all return at once.
    return Math.max(breaker.waitMs, grownMs) + (Math.random() * Math.max(cooldownMs, grownMs)) / 2;
  }
}

/** A message whose turn is nearer than this waits in memory. */
const NEAR_MS = 2000;

interface ValueRate {
  readonly starts: Pace;
  /** The next free turns, for messages that wait in memory and on the broker. Monotonic times. */
  nearAt: number;
  farAt: number;
}

export class RatesByValue {
  readonly #rates = new RecentValues<ValueRate>();
  readonly #perSecond: number;
  readonly #valueOf: ValueOf;
  readonly #clock: Clock;

  constructor(perSecond: number, valueFor: ValueOf, clock: Clock) {
    this.#perSecond = perSecond;
    this.#valueOf = valueFor;
    this.#clock = clock;
  }

  /** How long the job must wait before it asks again, when it may have to wait once more. 0 counts it as started. */
  delayMs(job: Job): number {
    const value = this.#valueOf(job);
    const now = this.#clock.monotonic();
    const rate =
      this.#rates.get(value) ?? this.#rates.add(value, { starts: new Pace(this.#perSecond), nearAt: 0, farAt: 0 });
    const waitMs = rate.starts.waitMs(now);
    if (waitMs === 0) {
      rate.starts.spend(now, 1);
      return 0;
    }
    const intervalMs = 1000 / this.#perSecond;
    const nearAt = Math.max(rate.nearAt, now + waitMs);
    job.nextInLine = nearAt - now <= NEAR_MS;
    const turnAt = job.nextInLine ? nearAt : Math.max(rate.farAt, nearAt);
    rate[job.nextInLine ? 'nearAt' : 'farAt'] = turnAt + intervalMs;
    return turnAt - now;
  }
}
