/** Timers are coarse, so starts that they made late by up to this much are made up for. */
const CATCH_UP_MS = 10;

/** Spaces starts evenly, with no burst after a quiet time. */
export class Pace {
  readonly perSecond: number;
  #nextAt = 0;

  constructor(perSecond: number) {
    this.perSecond = perSecond;
  }

  waitMs(now: number): number {
    return Math.max(0, Math.ceil(this.#nextAt - now));
  }

  spend(now: number, starts: number): void {
    this.#nextAt = (now - this.#nextAt > CATCH_UP_MS ? now : this.#nextAt) + (starts * 1000) / this.perSecond;
  }
}
