import { pollUntil } from '@redeliver/core/internal';
import { isRetriable } from '../errors.ts';

/** A cluster with default settings has replaced a dead broker by then, also if that was its controller. */
const FAILOVER_MS = 25_000;

/**
 * Repeats a call through an election, a broker's death, or a coordinator that is still loading. If that takes too long, it
 * throws the last error.
 */
export async function retrying<T>(call: () => Promise<T>, signal: AbortSignal, isTemporary = isRetriable): Promise<T> {
  let value: T | undefined;
  let giveUpAt: number | undefined;
  await pollUntil(async () => {
    try {
      value = await call();
      return true;
    } catch (cause) {
      giveUpAt ??= performance.now() + FAILOVER_MS;
      if (isTemporary(cause) && performance.now() < giveUpAt) return false;
      throw cause;
    }
  }, signal);
  return value as T;
}
