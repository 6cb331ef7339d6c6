import type { Clock } from '../../clock.ts';

/** Longer than a message that was taken back needs to come round again. */
const MEMORY_MS = 10 * 60_000;

/**
 * Decides how often a message may be delivered before it is a suspect. A broker counts a dropped connection or a lapsed
 * lease like a crash, so each one that this process has seen allows every message one more delivery. If a message is
 * fatal after all, it kills this process, and the next process starts with no such allowance.
 */
export class Suspicion {
  readonly #clock: Clock;
  #takeBacks = 0;
  #lastAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  sawTakeBack(): void {
    this.#takeBacks = this.#recentTakeBacks() + 1;
    this.#lastAt = this.#clock.monotonic();
  }

  /** A delivery with a higher count is a suspect. Coming back once is always innocent. */
  explainedCount(runsInPlace: number): number {
    return Math.max(runsInPlace, 2) + this.#recentTakeBacks();
  }

  #recentTakeBacks(): number {
    return this.#clock.monotonic() - this.#lastAt < MEMORY_MS ? this.#takeBacks : 0;
  }
}
