import type { Clock } from '../../clock.ts';
import { Pace } from '../../pace.ts';
import type { Events } from '../events.ts';
import type { Outcome } from '../handler/outcome.ts';
import type { Job } from '../job.ts';
import type { Settings } from '../options.ts';
import { postpone } from '../settle/judge.ts';
import { REVIEW } from '../state.ts';
import type { Breaker } from './breaker.ts';
import { BreakersByValue, RatesByValue, type ValueOf } from './by-value.ts';
import { ConsumerBreaker } from './probing.ts';
import type { ReadyQueue } from './ready-queue.ts';
import { MOMENT_MS, Throughput } from './throughput.ts';

export interface AdmissionHost {
  readonly ready: ReadyQueue;
  /** Makes a `by` option a function of the job. */
  valueBy(by: NonNullable<Settings['breakerBy']>): ValueOf;
  /** `pausing` has changed. */
  review(): void;
  wake(): void;
}

/** Which ready job may start next, as far as breakers and rate limits have a say. */
export class Admission {
  readonly #clock: Clock;
  readonly #host: AdmissionHost;
  readonly #throughput = new Throughput();
  readonly #whole: ConsumerBreaker | undefined;
  readonly #breakers: BreakersByValue | undefined;
  readonly #pace: Pace | undefined;
  readonly #rates: RatesByValue | undefined;
  #alarm: { at: number; cancel(): void } | undefined;
  #stopped = false;

  constructor(settings: Settings, clock: Clock, events: Events, host: AdmissionHost) {
    const { breaker, breakerBy, perSecond, rateBy } = settings;
    this.#clock = clock;
    this.#host = host;
    if (perSecond && rateBy) this.#rates = new RatesByValue(perSecond, host.valueBy(rateBy), clock);
    else if (perSecond) this.#pace = new Pace(perSecond);
    if (breaker && breakerBy) {
      this.#breakers = new BreakersByValue(breaker, host.valueBy(breakerBy), clock, (state, value) =>
        events.emit('breaker', { state, value }),
      );
    } else if (breaker) {
      this.#whole = new ConsumerBreaker(breaker, clock, {
        ready: host.ready,
        wakeAfter: (delayMs) => this.#wakeAfter(delayMs),
        postpone: (job, delayMs) => this.#postpone(job, delayMs),
        changed(state) {
          host.review();
          events.emit('breaker', { state });
        },
      });
    }
  }

  /** The consumer's breaker is open. */
  get pausing(): boolean {
    return this.#whole?.breaker.state === 'open';
  }

  get probing(): boolean {
    return this.#whole?.breaker.state === 'probing';
  }

  /** `*` stands for a breaker without `by`. */
  get openBreakers(): string[] {
    return this.#breakers?.open ?? (this.pausing || this.probing ? ['*'] : []);
  }

  /** `free` is how many messages the free slots could take. */
  demand(free: number, canGiveBack: boolean): { now: number; soon: number } {
    if (this.#whole && this.probing) return this.#whole.demand(canGiveBack);
    const paced = Math.ceil(((this.#pace?.perSecond ?? Number.POSITIVE_INFINITY) * MOMENT_MS) / 1000);
    const soon = this.#throughput.perMoment(this.#clock.monotonic());
    return { now: Math.min(free, paced) - this.#host.ready.size, soon };
  }

  /** Whether a run may start now. If not, the host is woken when one may. */
  allowsRun(): boolean {
    const waitMs = Math.max(this.#pace?.waitMs(this.#clock.monotonic()) ?? 0, this.#whole?.breaker.waitMs ?? 0);
    if (waitMs > 0) this.#wakeAfter(waitMs);
    return waitMs === 0;
  }

  /** The next job for a run. On the way it postpones those whose own breaker or rate limit holds them up. */
  next(): Job | undefined {
    const { ready } = this.#host;
    if (this.#whole && this.probing) return this.#whole.pick();
    for (let job = ready.first; job; job = ready.first) {
      const delayMs = this.#breakers?.delayMs(job) || this.#rates?.delayMs(job);
      if (!delayMs) return job;
      this.#postpone(job, delayMs);
    }
    return undefined;
  }

  started(job: Job): void {
    job.nextInLine = false;
    this.#pace?.spend(this.#clock.monotonic(), 1);
    this.#breakerOf(job, false)?.started(job);
  }

  /** Whether a retryable failure of the job is put down to an outage, and so spends no attempt. */
  excuses(job: Job): boolean {
    return (this.#breakerOf(job, false)?.state ?? 'closed') !== 'closed';
  }

  ended(job: Job, outcome: Outcome): void {
    this.#throughput.record(1);
    const breaker = this.#stopped ? undefined : this.#breakerOf(job, typeof outcome === 'object');
    if (outcome === 'interrupted') breaker?.abandoned(job);
    else breaker?.record(job, outcome !== 'succeeded');
  }

  stop(): void {
    this.#stopped = true;
    this.#whole?.stop();
    this.#alarm?.cancel();
  }

  #breakerOf(job: Job, failed: boolean): Breaker | undefined {
    return this.#whole?.breaker ?? this.#breakers?.breakerOf(job, failed);
  }

  #postpone(job: Job, delayMs: number): void {
    const verdict = postpone(job.owner.open, job, delayMs);
    this.#throughput.record(1);
    job.owner.apply(job, verdict ? { type: 'decided', verdict } : REVIEW);
  }

  #wakeAfter(delayMs: number): void {
    const at = this.#clock.monotonic() + delayMs;
    if (this.#stopped || (this.#alarm && this.#alarm.at <= at + 1)) return;
    this.#alarm?.cancel();
    const cancel = this.#clock.after(delayMs, () => {
      this.#alarm = undefined;
      this.#host.wake();
    });
    this.#alarm = { at, cancel };
  }
}
