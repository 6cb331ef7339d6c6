const FEWEST = 2;
/** A poll that takes this many times as long as the fastest has mostly waited behind other calls. */
const QUEUEING = 4;
/** How long the fastest poll stays the measure, since the network may change. */
const REMEMBER_MS = 10_000;

/**
 * How many polls of a FIFO queue may be open. A key's next message starts only when the last one's delete is confirmed, so
 * polls that queue at a busy server or on a slow link hold up the handlers. The limit rises while polls stay fast, and
 * falls when they slow down.
 */
export class PollLimit {
  current = FEWEST;
  readonly #most: number;
  #fastest = { ms: Number.POSITIVE_INFINITY, at: 0 };

  constructor(most: number) {
    this.#most = most;
  }

  /** Takes the start and the end of a poll that came back full. */
  record(askedAt: number, at: number): void {
    const ms = at - askedAt;
    if (ms < this.#fastest.ms || at - this.#fastest.at > REMEMBER_MS) this.#fastest = { ms, at };
    const step = ms > QUEUEING * this.#fastest.ms ? -1 : 1;
    this.current = Math.max(FEWEST, Math.min(this.current + step, this.#most));
  }
}
