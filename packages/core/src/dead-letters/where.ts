import { checkFunction, checkKeys, type Duration, invalid, oneOf, toInteger, toMs, toSignal } from '../options.ts';
import { REASONS, type Reason } from '../policy/decide.ts';
import { patternOf } from './groups.ts';
import type { DeadLetter } from './letter.ts';
import type { MoveOptions } from './tally.ts';

type OneOrMore<T> = T | readonly T[];

/** A letter must match every field that is given. */
export interface WhereFields {
  readonly ids?: OneOrMore<string> | undefined;
  readonly reason?: OneOrMore<Reason> | undefined;
  /** Of the error, or of one of its causes. */
  readonly name?: OneOrMore<string> | undefined;
  /** Of the error, or of one of its causes. */
  readonly code?: OneOrMore<string | number> | undefined;
  /** Text that the error's message contains, or its `pattern` from `summary()`. */
  readonly message?: string | undefined;
  /** Failed at or after: a `Date`, epoch milliseconds, an ISO 8601 time with its zone, or text such as `'2h'` for that long ago. */
  readonly since?: Date | Duration | undefined;
  /** Failed before. */
  readonly until?: Date | Duration | undefined;
}

export type Where = WhereFields | ((letter: DeadLetter) => boolean);

export interface ReadOptions {
  readonly where?: Where | undefined;
  /** The most matching letters. */
  readonly limit?: number | undefined;
  /** While listing, `moved` is the number of matches so far. */
  readonly onProgress?: MoveOptions['onProgress'];
  readonly signal?: AbortSignal | undefined;
}

export interface Selection {
  readonly matches: (letter: DeadLetter) => boolean;
  readonly limit: number;
  readonly signal: AbortSignal | undefined;
}

/** A smaller number is in 1973 or before: it was meant as an age, or as seconds. */
const EARLIEST_EPOCH_MS = 1e11;

function toTime(name: string, value: Date | Duration, now: number): number {
  if (typeof value === 'string' && !/^\d{4}-/.test(value)) return now - toMs(name, value);
  // Without a zone, a time of day means different letters on different machines.
  const zoned = typeof value === 'string' && /^[\d-]{10}$|(?:Z|[+-]\d\d:?\d\d)$/i.test(value);
  const epochMs = typeof value === 'number' && (value === 0 || value >= EARLIEST_EPOCH_MS);
  const time = zoned || epochMs || value instanceof Date ? new Date(value).getTime() : Number.NaN;
  return Number.isNaN(time)
    ? invalid(name, `a time with its zone, such as '2027-01-31T09:00Z', or an age such as '2h'`, value)
    : time;
}

function toSet(name: string, values: OneOrMore<string | number> | undefined): Set<string> | undefined {
  if (values === undefined) return undefined;
  const text = (value: unknown): string =>
    typeof value === 'string' || typeof value === 'number'
      ? String(value)
      : invalid(name, 'text, or a list of it', value);
  return new Set([values].flat().map(text));
}

function toMatcher(where: Where, now: number): Selection['matches'] {
  if (typeof where === 'function') {
    return (letter) => {
      const answer: unknown = where(letter);
      // A promise is truthy, and would select every letter.
      return answer instanceof Promise ? invalid('where', 'synchronous', where) : Boolean(answer);
    };
  }
  checkKeys('where', where, ['ids', 'reason', 'name', 'code', 'message', 'since', 'until']);
  const [ids, reasons, names, codes] = (['ids', 'reason', 'name', 'code'] as const).map((key) =>
    toSet(`where.${key}`, where[key]),
  );
  for (const reason of reasons ?? []) oneOf('where.reason', reason, REASONS);
  const { message } = where;
  if (message !== undefined && (typeof message !== 'string' || !message))
    invalid('where.message', 'some text', message);
  const since = where.since === undefined ? undefined : toTime('where.since', where.since, now);
  const until = where.until === undefined ? undefined : toTime('where.until', where.until, now);
  return ({ id, failure: { reason, error, failedAt = Number.NaN } }) => {
    const errors = error ? [error, ...(error.causes ?? [])] : [];
    return (
      (!ids || ids.has(id)) &&
      (!reasons || reasons.has(reason)) &&
      (!names || errors.some(({ name }) => names.has(name))) &&
      (!codes || errors.some(({ code }) => code !== undefined && codes.has(String(code)))) &&
      (!message ||
        (error !== undefined && (error.message.includes(message) || patternOf(error.message) === message))) &&
      (since === undefined || failedAt >= since) &&
      (until === undefined || failedAt < until)
    );
  };
}

export function toSelection(
  owner: string,
  options: ReadOptions,
  now: number,
  otherKeys: readonly string[] = [],
): Selection {
  checkKeys(owner, options, ['where', 'limit', 'signal', 'onProgress', ...otherKeys]);
  const { where = {}, limit, signal, onProgress } = options;
  if (onProgress !== undefined) checkFunction('onProgress', onProgress);
  return {
    matches: toMatcher(where, now),
    limit: limit === undefined ? Number.POSITIVE_INFINITY : toInteger('limit', limit, 0),
    signal: toSignal(signal),
  };
}
