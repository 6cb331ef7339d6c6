/** Covers the acks and deliveries that are on their way. */
const HEADROOM = 1.5;
const MOST = 65_535;
/** Each change replaces a consumer, so a lower need must last this long, and be below half, to count. */
const PATIENCE_MS = 1000;

/** Follows what core asks for, so that a fast handler is never starved and a slow one does not hoard. */
export class PrefetchTuner {
  #peak = 0;
  #since = 0;

  /** The prefetch to have from `now` on, if core would hold `needed` deliveries. */
  next(current: number, needed: number, now: number): number {
    this.#peak = Math.max(this.#peak, needed);
    const tooLow = needed > current;
    if (!tooLow && now - this.#since < PATIENCE_MS) return current;
    const fitting = Math.min(Math.ceil((tooLow ? needed : this.#peak) * HEADROOM), MOST);
    this.#peak = needed;
    this.#since = now;
    return tooLow || fitting < current / 2 ? fitting : current;
  }
}
