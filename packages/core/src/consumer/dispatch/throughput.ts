/** Reading ahead is for hiding the broker's round trip, so it covers about this much work. */
export const MOMENT_MS = 250;

/** Estimates how many messages the handlers finish in `MOMENT_MS`. */
export class Throughput {
  #finished = 0;
  #startedAt = 0;
  #previous = 0;

  record(count: number): void {
    this.#finished += count;
  }

  perMoment(now: number): number {
    const elapsedMs = now - this.#startedAt;
    if (elapsedMs >= MOMENT_MS) {
      this.#previous = Math.floor((this.#finished * MOMENT_MS) / elapsedMs);
      this.#finished = 0;
      this.#startedAt = now;
    }
    return Math.max(this.#previous, this.#finished);
  }
}
