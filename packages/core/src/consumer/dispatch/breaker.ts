import type { Clock } from '../../clock.ts';
import type { Job } from '../job.ts';

export interface BreakerSettings {
  /** This many failures among the last `window` runs open it. */
  readonly failures: number;
  readonly window: number;
  readonly cooldownMs: number;
}

/** Times are monotonic. `since` is when it last left `closed`. */
type State =
  | { readonly is: 'closed'; runs: number; readonly failedRuns: number[] }
  | { readonly is: 'open'; readonly since: number; readonly probeAt: number }
  | { readonly is: 'probing'; readonly since: number; probeAt: number; readonly probes: Set<Job> };

export type BreakerState = State['is'];

const closed = (): State => ({ is: 'closed', runs: 0, failedRuns: [] });

/** Opens when too many recent runs have failed. From then on only a probe's outcome changes it. It has no timer. */
export class Breaker {
  readonly #settings: BreakerSettings;
  readonly #clock: Clock;
  readonly #onChange: (state: BreakerState) => void;
  #state = closed();
  /** The last success, in epoch milliseconds and in monotonic time. */
  #succeededAt = 0;
  #succeededTick = 0;

  constructor(settings: BreakerSettings, clock: Clock, onChange: (state: BreakerState) => void) {
    this.#settings = settings;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  get state(): BreakerState {
    return this.#state.is;
  }

  get openForMs(): number {
    return this.#state.is === 'closed' ? 0 : this.#clock.monotonic() - this.#state.since;
  }

  /** How long until a run may start. A probe that hangs is followed by another after a cooldown. */
  get waitMs(): number {
    return this.#state.is === 'closed' ? 0 : Math.max(0, this.#state.probeAt - this.#clock.monotonic());
  }

  /** Call it once the cooldown is over. */
  beginProbing(): void {
    if (this.#state.is === 'open') this.#become({ ...this.#state, is: 'probing', probes: new Set() });
  }

  /** While it is probing, this makes the job a probe. */
  started(job: Job): void {
    if (this.#state.is !== 'probing') return;
    this.#state.probes.add(job);
    this.#state.probeAt = this.#clock.monotonic() + this.#settings.cooldownMs;
  }

  /** For a run that says nothing about the outage, because it was cut short or its message was taken back. */
  abandoned(job: Job): void {
    if (this.#state.is === 'probing' && this.#state.probes.delete(job)) this.#state.probeAt = 0;
  }

  record(job: Job, failed: boolean): void {
    const state = this.#state;
    if (!failed) {
      this.#succeededAt = this.#clock.now();
      this.#succeededTick = this.#clock.monotonic();
    }
    if (state.is === 'probing' && state.probes.has(job)) this.#become(failed ? this.#open(state.since) : closed());
    if (state.is !== 'closed' || (failed && this.#failsByItself(job))) return;
    const { failedRuns } = state;
    state.runs++;
    if (failed) failedRuns.push(state.runs);
    if (failedRuns[0] === state.runs - this.#settings.window) failedRuns.shift();
    if (failedRuns.length >= this.#settings.failures) this.#become(this.#open(this.#clock.monotonic()));
  }

  /**
   * A message that fails again while others succeed is no sign of an outage. Retries run before the backlog, so if such
   * failures counted, a few hopeless messages would reopen the breaker each time that it closed.
   */
  #failsByItself(job: Job): boolean {
    const othersSucceed = this.#clock.monotonic() - this.#succeededTick < this.#settings.cooldownMs;
    return !job.fresh && othersSucceed && job.since < this.#succeededAt;
  }

  #open(since: number): State {
    return { is: 'open', since, probeAt: this.#clock.monotonic() + this.#settings.cooldownMs };
  }

  #become(state: State): void {
    this.#state = state;
    this.#onChange(state.is);
  }
}
