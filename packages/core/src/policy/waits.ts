import { RedeliverError } from '../errors.ts';
import { toMs } from '../options.ts';
import { type Backoff, isKnown } from './backoff.ts';
import { RetryableError } from './errors.ts';

const MAX_LISTED = 1000;

/** The wait after a failed run, without jitter. Throws `INVALID_POLICY` if a backoff function gives none. */
export function waitAfter(backoff: Backoff, attempt: number, maxDelayMs: number, thrown: unknown): number {
  const error = thrown as Parameters<Backoff>[1];
  if (isKnown(backoff)) return backoff(attempt, error) as number;
  let wait: unknown;
  try {
    wait = backoff(attempt, error);
  } catch (cause) {
    throw new RedeliverError('INVALID_POLICY', `The backoff function threw for attempt ${attempt}.`, { cause });
  }
  if (wait === Number.POSITIVE_INFINITY) return maxDelayMs;
  return Math.min(toMs(`The backoff for attempt ${attempt}`, wait, 'INVALID_POLICY'), maxDelayMs);
}

/** A schedule's waits in order. Of more than 1,000, the last stands for all the rest. A function gets a stand-in error. */
export function waitsOf(schedule: { attempts: number; backoff: Backoff }, maxDelayMs: number): number[] {
  const retries = Math.min(schedule.attempts - 1, Number.MAX_SAFE_INTEGER);
  const error = new RetryableError();
  return Array.from({ length: Math.min(retries, MAX_LISTED) }, (_, index) => {
    // Ours are asked for their true last wait. A user's function is not expected to cope with such a number.
    const attempt = index + 1 === MAX_LISTED && isKnown(schedule.backoff) ? retries : index + 1;
    try {
      return waitAfter(schedule.backoff, attempt, maxDelayMs, error);
    } catch (problem) {
      // One that takes the error may need fields that the stand-in lacks, so its waits are not known in advance.
      if (schedule.backoff.length > 1) return 0;
      throw problem;
    }
  });
}
