/** All of core's time goes through this, so that a test broker can play hours in milliseconds. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Calls back once, and returns the function that cancels that. */
  after(delayMs: number, callback: () => void): () => void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback) {
    const due = Date.now() + delayMs;
    // Node's timers overflow after 24 days, and can fire a millisecond before the wall clock agrees.
    const wait = (): NodeJS.Timeout => setTimeout(check, Math.max(0, Math.min(due - Date.now(), LONGEST_TIMER_MS)));
    const check = (): void => {
      if (Date.now() >= due) callback();
      else timer = wait();
    };
    let timer = wait();
    return () => clearTimeout(timer);
  },
};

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
