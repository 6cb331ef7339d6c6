import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { type Clock, systemClock } from '@redeliver/core/driver';
import { handlersRunning, nextTurn } from '@redeliver/core/internal';
import Heap from 'tinyqueue';

interface Timer {
  readonly dueAt: number;
  readonly order: number;
  callback: (() => void) | undefined;
}

/** Work passes from core to the broker within this many turns of the event loop. */
const QUIET_TURNS = 3;
/** A handler that takes longer in real time is taken to be waiting for the clock, as for its `timeout`. */
const HANDLER_PATIENCE_MS = 1000;

// Test frameworks replace the global timers and `performance`. These stay real, so that `advance` works beside theirs.
const realTimeout = setTimeout;
const pause = (long: boolean): Promise<void> =>
  new Promise((resolve) => (long ? realTimeout(resolve, 1) : nextTurn(resolve)));

/** A clock that can be moved forward, and never goes back. Between moves it runs with `Date`, unless it is frozen. */
export class VirtualClock implements Clock {
  /** The store raises this on every call, which is how `advance` knows that work is going on. */
  activity = 0;
  readonly #frozenAt: number | undefined;
  readonly #timers = new Heap<Timer>([], (a, b) => a.dueAt - b.dueAt || a.order - b.order);
  #skippedMs = 0;
  #lastRead = 0;
  #sleepers = 0;
  #created = 0;
  #connections = 0;
  #advancing: Promise<void> = Promise.resolve();
  #alarm: { timer: Timer; cancel(): void } | undefined;

  constructor(frozen: boolean) {
    this.#frozenAt = frozen ? Date.now() : undefined;
  }

  now(): number {
    const read = this.#frozenAt ?? Date.now();
    if (read < this.#lastRead) this.#skippedMs += this.#lastRead - read;
    this.#lastRead = read;
    return read + this.#skippedMs;
  }

  monotonic(): number {
    return this.now();
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer: Timer = { dueAt: this.now() + Math.ceil(delayMs), order: this.#created++, callback };
    this.#timers.push(timer);
    this.#arm();
    return () => {
      timer.callback = undefined;
      this.#arm();
    };
  }

  /** For a handler that takes this clock's time. `advance` does not wait for it in real time. */
  async sleep(delayMs: number): Promise<void> {
    this.#sleepers++;
    await new Promise<void>((resolve) => this.after(delayMs, resolve));
    this.#sleepers--;
    this.activity++;
  }

  /** Real time runs timers only while a connection is open, so that waiting retries never keep a process alive. */
  connect(): () => void {
    const change = (by: number): void => {
      this.#connections += by;
      this.#disarm();
      this.#arm();
    };
    change(1);
    return () => change(-1);
  }

  /** Plays each timer on the way at its own time, and lets what it started finish first. */
  advance(byMs: number): Promise<void> {
    this.#advancing = this.#advancing.then(async () => {
      let hung = await this.#settle(0);
      const endAt = this.now() + byMs;
      for (let next = this.#next(); next && next.dueAt <= endAt; next = this.#next()) {
        this.#moveTo(next.dueAt);
        hung = await this.#settle(hung);
      }
      this.#moveTo(endAt);
    });
    return this.#advancing;
  }

  /** Resolves to the number of handlers that it gave up waiting for. */
  async #settle(hung: number): Promise<number> {
    let abandoned = hung;
    let activeAt = performance.now();
    for (let quiet = 0, seen = this.activity; quiet < QUIET_TURNS; seen = this.activity) {
      const running = Math.max(0, handlersRunning(this) - this.#sleepers);
      abandoned = performance.now() - activeAt > HANDLER_PATIENCE_MS ? running : Math.min(abandoned, running);
      await pause(running > abandoned && quiet < 0);
      if (this.activity !== seen) activeAt = performance.now();
      quiet = this.activity !== seen ? 0 : running > abandoned ? -1 : quiet + 1;
    }
    return abandoned;
  }

  #moveTo(time: number): void {
    this.#skippedMs += Math.max(0, time - this.now());
    this.#disarm();
    for (let next = this.#next(); next && next.dueAt <= this.now(); next = this.#next())
      this.#timers.pop()?.callback?.();
    this.#arm();
  }

  #next(): Timer | undefined {
    while (this.#timers.length > 0 && !this.#timers.peek()?.callback) this.#timers.pop();
    return this.#timers.peek();
  }

  #disarm(): void {
    this.#alarm?.cancel();
    this.#alarm = undefined;
  }

  #arm(): void {
    const timer = this.#next();
    if (timer === this.#alarm?.timer) return;
    this.#disarm();
    if (!timer || this.#connections === 0 || this.#frozenAt !== undefined) return;
    this.#alarm = { timer, cancel: systemClock.after(timer.dueAt - this.now(), () => this.#moveTo(0)) };
  }
}
