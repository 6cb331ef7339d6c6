import { STATUS_CODES } from 'node:http';
import type { Reason } from '../policy/decide.ts';
import type { Failure } from './failure.ts';

/** What the letters of one group have in common. */
export interface FailureKind {
  readonly reason: Reason;
  readonly name: string | undefined;
  readonly code: string | number | undefined;
  /** The error's message, with `#` for each id and number. */
  readonly pattern: string;
}

/** Beyond this many groups, messages are too varied to tell apart. Beyond twice as many, so are names and codes. */
const MAX_GROUPS = 1000;

const BEFORE_STATUS =
  /(?:status(?:[ _]?code)?|HTTP\S{0,6}|(?:response|error) code|responded(?: with)?|returned)["' :=(]*$/i;

/** Any word with a digit in it is taken for an id or a number, as is an email address. An HTTP status tells errors apart. */
export function patternOf(message: string): string {
  const text = message.slice(0, 300);
  const isStatus = (word: string, at: number): boolean =>
    /^(?:(?:status|code):)?[1-5]\d\d$/i.test(word) &&
    (word.length > 3 ||
      BEFORE_STATUS.test(text.slice(Math.max(0, at - 20), at)) ||
      text.startsWith(`${word} ${STATUS_CODES[word]}`, at));
  return text.replace(/[\w@]+(?:[-.:+][\w@]+)*/g, (word, at) =>
    /\d|.@./.test(word) && !isStatus(word, at) ? '#' : word,
  );
}

/** Sorts failures into a bounded number of groups. */
export class FailureGroups<G> {
  readonly #groups = new Map<string, G>();

  get all(): G[] {
    return [...this.#groups.values()];
  }

  /** `create` makes the group if this is its first failure. */
  of({ reason, error }: Failure, create: (kind: FailureKind) => G): G {
    const exact = { reason, name: error?.name, code: error?.code, pattern: patternOf(error?.message ?? '') };
    const various = { ...exact, pattern: '(various)' };
    return (
      this.#within(MAX_GROUPS, exact, create) ??
      this.#within(2 * MAX_GROUPS, various, create) ??
      (this.#within(Number.POSITIVE_INFINITY, { ...various, name: undefined, code: undefined }, create) as G)
    );
  }

  #within(most: number, kind: FailureKind, create: (kind: FailureKind) => G): G | undefined {
    const key = JSON.stringify(kind);
    if (this.#groups.size < most && !this.#groups.has(key)) this.#groups.set(key, create(kind));
    return this.#groups.get(key);
  }
}
