import type { Clock } from '../../clock.ts';
import type { Job } from '../job.ts';
import { Breaker, type BreakerSettings, type BreakerState } from './breaker.ts';
import type { ReadyQueue } from './ready-queue.ts';

/** How many messages to read ahead for a probe. The oldest are the likeliest to fail even with no outage. */
const SAMPLE = 50;
const LONGEST_SEARCH_MS = 1000;
/** The most messages to hold while searching. */
const MAX_SEARCHED = 1000;

export interface ProbingHost {
  readonly ready: ReadyQueue;
  changed(state: BreakerState): void;
  wakeAfter(delayMs: number): void;
  postpone(job: Job, delayMs: number): void;
}

/**
 * A breaker for a whole consumer, and the choice of its probes. A message that has failed before may fail whatever the
 * state of the world, and brokers hand over retries first. So it searches for a fresh one before it settles for a retry.
 */
export class ConsumerBreaker {
  readonly breaker: Breaker;
  readonly #clock: Clock;
  readonly #cooldownMs: number;
  readonly #host: ProbingHost;
  #cancelCooldown: (() => void) | undefined;
  /** The newest fresh message when this round of probing began. */
  #known: Job | undefined;
  #searchEndsAt: number | undefined;
  /** Rounds of probing since the breaker was last closed. */
  #rounds = 0;

  constructor(settings: BreakerSettings, clock: Clock, host: ProbingHost) {
    this.#clock = clock;
    this.#cooldownMs = settings.cooldownMs;
    this.#host = host;
    this.breaker = new Breaker(settings, clock, (state) => {
      if (state === 'open') this.#cancelCooldown = clock.after(settings.cooldownMs, () => this.breaker.beginProbing());
      this.#rounds = state === 'closed' ? 0 : this.#rounds + (state === 'probing' ? 1 : 0);
      this.#known = host.ready.fresh.last;
      this.#searchEndsAt = undefined;
      host.changed(state);
    });
  }

  stop(): void {
    this.#cancelCooldown?.();
  }

  get #searching(): boolean {
    const { fresh, size } = this.#host.ready;
    return size < MAX_SEARCHED && (fresh.last === undefined || fresh.last === this.#known);
  }

  /** What to receive while probing. A broker that cannot take messages back is asked for one at a time, since each must run. */
  demand(canGiveBack: boolean): { now: number; soon: number } {
    const wanted = this.breaker.waitMs === 0 && (canGiveBack ? this.#searching : this.#host.ready.size === 0);
    return wanted ? { now: 1, soon: canGiveBack ? SAMPLE : 0 } : { now: 0, soon: 0 };
  }

  /** The next probe, if it is time for one. With no fresh message, rounds alternate between a retry and a suspect. */
  pick(): Job | undefined {
    const { ready } = this.#host;
    const [retry, suspect] = [ready.first, ready.suspects.first];
    if (!retry && !suspect) return undefined;
    if (ready.retries.size >= MAX_SEARCHED) this.#postponeRetries();
    const now = this.#clock.monotonic();
    this.#searchEndsAt ??= now + Math.min(LONGEST_SEARCH_MS, this.#cooldownMs / 10);
    const waitMs = Math.max(this.breaker.waitMs, this.#searching ? this.#searchEndsAt - now : 0);
    if (waitMs <= 0) return ready.fresh.last ?? (this.#rounds % 2 === 0 ? (suspect ?? retry) : (retry ?? suspect));
    this.#host.wakeAfter(waitMs);
    return undefined;
  }

  /** Postpones due retries, for longer in each round, so that some round reaches the fresh messages behind them. */
  #postponeRetries(): void {
    const delayMs = this.#cooldownMs * (this.#rounds + 1);
    for (const job of this.#host.ready.retries.toArray().slice(1)) this.#host.postpone(job, delayMs);
  }
}
