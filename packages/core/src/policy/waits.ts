import { RedeliverError } from '../errors.ts';
import { toMs } from '../options.ts';
import { type Backoff, isKnown } from './backoff.ts';

const MAX_LISTED = 1000;

/** The wait after a failed run, without jitter. Throws `INVALID_POLICY` if a backoff function gives none. */
export function waitAfter(backoff: Backoff, attempt: number, maxDelayMs: number): number {
  if (isKnown(backoff)) return backoff(attempt) as number;
  let wait: unknown;
  try {
    wait = backoff(attempt);
  } catch (cause) {
    throw new RedeliverError('INVALID_POLICY', `The backoff function threw for attempt ${attempt}.`, { cause });
  }
  if (wait === Number.POSITIVE_INFINITY) return maxDelayMs;
  return Math.min(toMs(`The backoff for attempt ${attempt}`, wait, 'INVALID_POLICY'), maxDelayMs);
}

/** A schedule's waits in order. Of more than 1,000, the last stands for all the rest. */
export function waitsOf(schedule: { attempts: number; backoff: Backoff }, maxDelayMs: number): number[] {
  const retries = Math.min(schedule.attempts - 1, Number.MAX_SAFE_INTEGER);
  return Array.from({ length: Math.min(retries, MAX_LISTED) }, (_, index) => {
    // Ours are asked for their true last wait. A user's function is not expected to cope with such a number.
    const attempt = index + 1 === MAX_LISTED && isKnown(schedule.backoff) ? retries : index + 1;
    return waitAfter(schedule.backoff, attempt, maxDelayMs);
  });
}
