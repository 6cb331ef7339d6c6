import { inspect } from 'node:util';
import { closest, distance } from 'fastest-levenshtein';
import ms from 'ms';
import { type ErrorCode, RedeliverError } from './errors.ts';
import { withoutUrlPasswords } from './secrets.ts';

/** Milliseconds, or text such as `'250ms'`, `'1.5s'`, `'10m'`, `'2h'` or `'1d'`. */
export type Duration = number | string;

/** A value for an error message: short, on one line, and without the fields of an object, which may be secret. */
export function show(value: unknown): string {
  const safe = typeof value === 'string' ? withoutUrlPasswords(value) : value;
  return inspect(safe, { depth: -1, maxStringLength: 100, breakLength: Number.POSITIVE_INFINITY });
}

export function invalid(name: string, expected: string, value: unknown, code: ErrorCode = 'INVALID_OPTION'): never {
  throw new RedeliverError(code, `${name} must be ${expected}, but it is ${show(value)}.`);
}

/** Not a list, a set, a promise or a regular expression, which have no keys and would pass for "no options". */
export function isPlain(value: unknown): value is object {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Refuses anything but an object whose keys are all known, so that a misspelt option is never ignored. */
export function checkKeys(caller: string, options: unknown, known: readonly string[]): void {
  if (!isPlain(options)) invalid(caller, 'a plain object', options);
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    const guess = closest(key, known) ?? '';
    const hint = distance(key, guess) <= 3 ? `Did you mean "${guess}"?` : `Known: ${known.join(', ') || 'none'}.`;
    throw new RedeliverError('UNKNOWN_OPTION', `${show(key)} is not an option of ${caller}. ${hint}`);
  }
}

/** Refuses arguments past a function's last, which JavaScript would ignore. `fix` says where such options belong. */
export function refuseExtra(caller: string, extra: readonly unknown[], fix: string): void {
  const given = extra.find((argument) => argument !== undefined);
  if (given === undefined) return;
  const what = isPlain(given) ? `{ ${Object.keys(given).join(', ')} }` : `of the type ${typeof given}`;
  throw new RedeliverError('UNKNOWN_OPTION', `${caller} got an argument that it does not take, ${what}. ${fix}`);
}

export function toMs(name: string, value: unknown, code?: ErrorCode): number {
  // Text without a unit is refused, since '30' means seconds to most people.
  const parsed = typeof value === 'string' && /[a-z]\s*$/i.test(value) ? ms(value.trim() as ms.StringValue) : value;
  if (typeof parsed === 'number' && Number.isFinite(parsed) && parsed >= 0) return Math.ceil(parsed);
  return invalid(name, `a duration such as '1.5s' or '10m', or a number of milliseconds`, value, code);
}

/** Rounded for reading: `'1.5s'`, `'10m'`. */
export function formatMs(value: number): string {
  if (!Number.isFinite(value)) return 'unlimited';
  const unit = (['d', 'h', 'm', 's'] as const).find((each) => value >= ms(`1${each}`)) ?? 'ms';
  return `${Number((value / ms(`1${unit}`)).toFixed(2))}${unit}`;
}

export function toInteger(name: string, value: unknown, least: number, code?: ErrorCode): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  return invalid(name, `a whole number, ${least} or more`, value, code);
}

export function oneOf<const T>(name: string, value: unknown, choices: readonly T[], code?: ErrorCode): T {
  if (choices.includes(value as T)) return value as T;
  return invalid(name, `one of ${choices.map(show).join(', ')}`, value, code);
}

export function toSignal(value: unknown): AbortSignal | undefined {
  if (value === undefined || value instanceof AbortSignal) return value;
  return invalid('signal', 'an AbortSignal, such as controller.signal', value);
}

export function toRate(name: string, value: unknown): number {
  return Number.isFinite(value) && (value as number) > 0 ? (value as number) : invalid(name, 'a number above 0', value);
}

export function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') invalid(name, 'a function', value);
}
