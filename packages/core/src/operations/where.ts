import { asBuffer } from '../bytes.ts';
import type { HeaderValue } from '../contract/wire.ts';
import { patternOf } from '../dead-letters/groups.ts';
import type { CauseInfo } from '../envelope/error-info.ts';
import { checkKeys, type Duration, invalid, oneOf, toMs } from '../options.ts';
import { REASONS, type Reason } from '../policy/decide.ts';
import type { FailedMessage } from './message.ts';

type OneOrMore<T> = T | readonly T[];

/** A message must match every field that is given. */
export interface WhereFields {
  readonly ids?: OneOrMore<string> | undefined;
  readonly keys?: OneOrMore<string> | undefined;
  readonly reason?: OneOrMore<Reason> | undefined;
  /** Of the error, or of one of its causes. */
  readonly name?: OneOrMore<string> | undefined;
  /** Of the error, or of one of its causes. */
  readonly code?: OneOrMore<string | number> | undefined;
  /** Text that the error's message contains, or its `pattern` from `summary()`. */
  readonly message?: string | undefined;
  /** Text anywhere in the body, the headers, or the error and its causes. Case matters. */
  readonly text?: string | undefined;
  /** Failed at or after: a `Date`, epoch milliseconds, an ISO 8601 time with its zone, or text such as `'2h'` for that long ago. */
  readonly since?: Date | Duration | undefined;
  /** Failed before. */
  readonly until?: Date | Duration | undefined;
}

/** A smaller number is in 1973 or before: it was meant as an age, or as seconds. */
const EARLIEST_EPOCH_MS = 1e11;

/** `Date` reads 30 February as a day in March. */
function isCalendarDay(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) === true;
}

function toTime(name: string, value: Date | Duration, now: number): number {
  if (typeof value === 'string' && !/^\d{4}-/.test(value)) return now - toMs(name, value);
  // Without a zone, a time of day means different letters on different machines.
  const zoned =
    typeof value === 'string' && /^[\d-]{10}$|(?:Z|[+-]\d\d:?\d\d)$/i.test(value) && isCalendarDay(value.slice(0, 10));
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

function toText(name: string, value: unknown): string | undefined {
  return value === undefined || (typeof value === 'string' && value.trim()) ? value : invalid(name, 'some text', value);
}

const errorsOf = ({ failure: { error } }: FailedMessage): CauseInfo[] =>
  error ? [error, ...(error.causes ?? [])] : [];

/** What `where.text` searches: the body, the headers, and the name, code and message of the error and its causes. */
export function textsOf(message: FailedMessage): (string | Buffer)[] {
  const texts: (string | Buffer)[] = [message.body];
  const add = (value: HeaderValue | undefined): void => {
    if (value instanceof Uint8Array) texts.push(asBuffer(value));
    else if (Array.isArray(value)) value.forEach(add);
    else if (typeof value === 'object') Object.entries(value ?? {}).forEach(add);
    else if (value !== undefined) texts.push(String(value));
  };
  add(message.headers);
  for (const error of errorsOf(message)) [error.name, error.code, error.message].forEach(add);
  return texts;
}

export function toMatcher<M extends FailedMessage>(
  where: WhereFields | ((message: M) => boolean) = {},
  now: number,
): (message: M) => boolean {
  if (typeof where === 'function') {
    return (message) => {
      const answer: unknown = where(message);
      // A promise is truthy, and would select every message.
      return answer instanceof Promise ? invalid('where', 'synchronous', where) : Boolean(answer);
    };
  }
  checkKeys('where', where, ['ids', 'keys', 'reason', 'name', 'code', 'message', 'text', 'since', 'until']);
  const [ids, keys, reasons, names, codes] = (['ids', 'keys', 'reason', 'name', 'code'] as const).map((key) =>
    toSet(`where.${key}`, where[key]),
  );
  for (const reason of reasons ?? []) oneOf('where.reason', reason, REASONS);
  const message = toText('where.message', where.message);
  const text = toText('where.text', where.text);
  const since = where.since === undefined ? undefined : toTime('where.since', where.since, now);
  const until = where.until === undefined ? undefined : toTime('where.until', where.until, now);
  return (each) => {
    const { reason = '', error, failedAt = Number.NaN } = each.failure;
    return (
      (!ids || ids.has(each.id)) &&
      (!keys || (each.key !== undefined && keys.has(each.key))) &&
      (!reasons || reasons.has(reason)) &&
      (!names || errorsOf(each).some(({ name }) => names.has(name))) &&
      (!codes || errorsOf(each).some(({ code }) => code !== undefined && codes.has(String(code)))) &&
      (!message ||
        (error !== undefined && (error.message.includes(message) || patternOf(error.message) === message))) &&
      (since === undefined || failedAt >= since) &&
      (until === undefined || failedAt < until) &&
      (!text || textsOf(each).some((part) => part.includes(text)))
    );
  };
}
