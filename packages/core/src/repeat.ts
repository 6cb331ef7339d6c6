import { reconnectDelayMs, sleep, systemClock } from './clock.ts';
import { isTransient } from './kit/driver-errors.ts';

const TRIES = 3;
/** A failure that takes this long is a silent broker or a wrong address, which the caller should hear of now. */
const QUICK_MS = 2500;

/** Repeats a call that is safe to repeat, so that one dropped connection does not fail a start or a deploy. */
export async function repeatDropped<T>(call: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  for (let tries = 1; ; tries++) {
    const startedAt = performance.now();
    try {
      return await call();
    } catch (thrown) {
      if (tries === TRIES || signal?.aborted || !isTransient(thrown) || performance.now() - startedAt > QUICK_MS)
        throw thrown;
    }
    await sleep(systemClock, reconnectDelayMs(tries), signal);
  }
}
