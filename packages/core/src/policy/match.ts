import { invalid, isPlain } from '../options.ts';
import { fieldOf, nameOf } from './thrown.ts';

/** An error class, fields that the error must have, a predicate, or a list of which any may match. */
export type Matcher =
  | (abstract new (
      ...args: never[]
    ) => unknown)
  | ((error: Error & Record<string, unknown>) => boolean)
  | { readonly [field: string]: unknown }
  | readonly Matcher[];

export type Test = (error: unknown) => boolean;

/** A field matches its value, any of a list, or a regular expression. */
function fieldMatches(expected: unknown, actual: unknown): boolean {
  if (Array.isArray(expected)) return expected.some((each) => fieldMatches(each, actual));
  if (expected instanceof RegExp) return typeof actual === 'string' && actual.search(expected) >= 0;
  return expected === actual;
}

function isClass(when: object): when is new () => unknown {
  return when === Error || fieldOf(when, 'prototype') instanceof Error || /^class\b/.test(String(when));
}

/** A promise is truthy, so with `'discard'` it would drop every message that fails. */
function isYes(answer: unknown): boolean {
  if (!(answer instanceof Promise)) return Boolean(answer);
  answer.catch(() => {});
  return false;
}

/** The test never throws: a predicate that does has not matched. */
export function compile(name: string, when: unknown): Test {
  if (Array.isArray(when) && when.length > 0) {
    const tests = when.map((each) => compile(name, each));
    return (error) => tests.some((test) => test(error));
  }
  if (typeof when === 'function') {
    // Its answer would come too late, so it would never match.
    if (when.constructor.name === 'AsyncFunction') invalid(name, 'synchronous', when, 'INVALID_POLICY');
    const test: Test = isClass(when) ? (error) => error instanceof when : (error) => isYes(when(error));
    return (error) => {
      try {
        return test(error);
      } catch {
        return false;
      }
    };
  }
  const fields = typeof when === 'object' && when !== null ? Object.entries(when) : [];
  // An undefined value, as from a mistyped constant, would match every error that lacks the field.
  if (fields.length === 0 || fields.some(([, value]) => value === undefined)) {
    invalid(
      name,
      `an error class, a predicate, or fields with values such as { code: 'ECONNRESET' }`,
      when,
      'INVALID_POLICY',
    );
  }
  for (const [field, value] of fields) {
    if (!isPlain(value)) continue;
    invalid(
      `${name}.${field}`,
      'a value, a list or a regular expression (use a predicate to look deeper)',
      value,
      'INVALID_POLICY',
    );
  }
  return (error) =>
    fields.every(
      ([field, expected]) =>
        fieldMatches(expected, fieldOf(error, field)) || (field === 'name' && fieldMatches(expected, nameOf(error))),
    );
}
