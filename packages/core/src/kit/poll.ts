import { sleep, systemClock } from '../clock.ts';

/** Asks until the answer is yes, as when a new topic takes a moment to spread. Throws when `signal` aborts. */
export async function pollUntil(ready: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  for (let delayMs = 20; !(await ready()); delayMs = Math.min(delayMs * 2, 500)) {
    await sleep(systemClock, delayMs, signal);
    signal.throwIfAborted();
  }
}
