import type { Clock } from '../../clock.ts';

/** Longer than a message that was taken back needs to come round again. */
const MEMORY_MS = 10 * 60_000;

/**
 * Decides how many deliveries of a message are innocent. A broker counts a dropped connection or a lapsed lease like a
 * crash, but a process that lived through one knows better. It cannot know which messages its driver held, so it excuses
 * all. If one of them is fatal after all, it kills this process, and the next one excuses nothing.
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
