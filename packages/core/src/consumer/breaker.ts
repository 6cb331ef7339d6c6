import type { Clock } from '../clock.ts';
import { Queue } from '../kit/queue.ts';
import type { BreakerSettings } from './options.ts';

export type BreakerState = 'closed' | 'open' | 'probing';

/** Opens when too many recent runs have failed. After the cooldown, the next outcome closes or reopens it. */
export class Breaker {
  state: BreakerState = 'closed';
  readonly #settings: BreakerSettings;
  readonly #clock: Clock;
  readonly #onChange: (state: BreakerState) => void;
  #recent = new Queue<boolean>();
  #failures = 0;
  #cancel: (() => void) | undefined;

  constructor(settings: BreakerSettings, clock: Clock, onChange: (state: BreakerState) => void) {
    this.#settings = settings;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  record(failed: boolean): void {
    if (this.state === 'open') return;
    if (this.state === 'probing') {
      this.#become(failed ? 'open' : 'closed');
      return;
    }
    this.#recent.push(failed);
    if (failed) this.#failures++;
    if (this.#recent.size > this.#settings.window && this.#recent.shift()) this.#failures--;
    if (this.#failures >= this.#settings.failures) this.#become('open');
  }

  /** For good, and without an event. */
  stop(): void {
    this.state = 'open';
    this.#cancel?.();
  }

  #become(state: BreakerState): void {
    this.state = state;
    this.#recent = new Queue();
    this.#failures = 0;
    if (state === 'open') this.#cancel = this.#clock.after(this.#settings.cooldownMs, () => this.#become('probing'));
    this.#onChange(state);
  }
}
