import { setImmediate } from 'node:timers';

/** All of core's time goes through this, so that a test broker can play hours in milliseconds. */
export interface Clock {
  /** Epoch milliseconds, for due times and for times that are stored. It jumps when the machine's clock is set. */
  now(): number;
  /** Milliseconds from any origin, for durations. It never jumps. */
  monotonic(): number;
  /** Calls back once, after that much monotonic time, and returns the function that cancels that. */
  after(delayMs: number, callback: () => void): () => void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(delayMs, callback) {
    const due = performance.now() + delayMs;
    // Node's timers overflow after 24 days, and can fire up to a millisecond early.
    const wait = (leftMs: number): NodeJS.Timeout =>
      setTimeout(check, Math.max(0, Math.min(Math.ceil(leftMs), LONGEST_TIMER_MS)));
    const check = (): void => {
      const leftMs = due - performance.now();
      if (leftMs > 0) timer = wait(leftMs);
      else callback();
    };
    let timer = wait(delayMs);
    return () => clearTimeout(timer);
  },
};

/** Calls back in the next turn of the event loop. It is not the global `setImmediate`, which test frameworks replace. */
export const nextTurn: (callback: () => void) => unknown = setImmediate;

/** Resolves after the delay, or as soon as `signal` aborts. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener('abort', wake);
  });
}

/** The pause before trying a broker again: 100 ms, doubling to 5 s, and spread so that a fleet does not return at once. */
export function reconnectDelayMs(failures: number): number {
  return Math.min(100 * 2 ** (failures - 1), 5000) * (0.5 + Math.random() / 2);
}
