import { types } from 'node:util';
import type { Clock } from '../clock.ts';
import { RedeliverError } from '../errors.ts';
import { formatMs, invalid, toMs } from '../options.ts';
import { CEILING_MS } from '../policy/backoff.ts';

const CODE = 'INVALID_MESSAGE';
/** A smaller number is a time in seconds, or a delay. As milliseconds it would be before 1974, and run at once. */
const LEAST_EPOCH_MS = 1e11;
const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/i;

function toTime(at: unknown): number {
  if (types.isDate(at) && !Number.isNaN(at.getTime())) return at.getTime();
  const time = typeof at === 'string' && ISO_WITH_ZONE.test(at.trim()) ? Date.parse(at.trim()) : at;
  if (typeof time === 'number' && time >= LEAST_EPOCH_MS) return Math.ceil(time);
  return invalid('at', `a Date, epoch milliseconds, or text with a zone such as '2030-01-31T09:00:00Z'`, at, CODE);
}

/** When a message with `delay` or `at` may first run, in epoch milliseconds. `undefined` if that is now. */
export function dueTimeOf({ delay, at }: { delay?: unknown; at?: unknown }, clock: Clock): number | undefined {
  if (delay === undefined && at === undefined) return undefined;
  if (delay !== undefined && at !== undefined) throw new RedeliverError(CODE, 'A message takes delay or at, not both.');
  const now = clock.now();
  const waitMs = at === undefined ? toMs('delay', delay, CODE) : toTime(at) - now;
  if (waitMs > CEILING_MS) {
    throw new RedeliverError(
      'WAIT_TOO_LONG',
      `A message can wait a year at most, but this one is due in ${formatMs(waitMs)}.`,
    );
  }
  return waitMs > 0 ? now + waitMs : undefined;
}
