import type { Reason } from '../policy/decide.ts';
import type { DeadLetter } from './letter.ts';

export interface SummaryGroup {
  readonly reason: Reason;
  readonly name: string | undefined;
  readonly code: string | number | undefined;
  /** The error's message, with `#` for each id and number. */
  readonly pattern: string;
  readonly count: number;
  readonly oldestAgeMs: number | undefined;
  readonly exampleId: string;
}

export interface Summary {
  readonly total: number;
  readonly oldestAgeMs: number | undefined;
  /** Largest first. */
  readonly groups: readonly SummaryGroup[];
  /** Why letters may be missing from it. */
  readonly partial: string | undefined;
}

/** Beyond this many groups, messages are too varied to tell apart, and only reason, name and code do. */
const MAX_GROUPS = 1000;

/** Any word with a digit in it is taken for an id or a number, as is an email address. */
export function patternOf(message: string): string {
  return message.slice(0, 300).replace(/[\w@]+(?:[-.:+][\w@]+)*/g, (word) => (/\d|.@./.test(word) ? '#' : word));
}

const older = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? (a ?? b) : Math.max(a, b);

export async function summarise(
  letters: AsyncIterable<DeadLetter> & Pick<Summary, 'partial'>,
  now: number,
): Promise<Summary> {
  const groups = new Map<string, { -readonly [K in keyof SummaryGroup]: SummaryGroup[K] }>();
  for await (const { id, failure } of letters) {
    const { reason, failedAt, error } = failure;
    const keyOf = (pattern: string): string => JSON.stringify([reason, error?.name, error?.code, pattern]);
    const own = patternOf(error?.message ?? '');
    const pattern = groups.size < MAX_GROUPS || groups.has(keyOf(own)) ? own : '(various)';
    const fresh = {
      reason,
      name: error?.name,
      code: error?.code,
      pattern,
      count: 0,
      oldestAgeMs: undefined,
      exampleId: id,
    };
    const group = groups.get(keyOf(pattern)) ?? fresh;
    group.count++;
    group.oldestAgeMs = older(group.oldestAgeMs, failedAt === undefined ? undefined : Math.max(0, now - failedAt));
    if (group === fresh) groups.set(keyOf(pattern), group);
  }
  const sorted = [...groups.values()].sort((a, b) => b.count - a.count);
  return {
    total: sorted.reduce((sum, group) => sum + group.count, 0),
    oldestAgeMs: sorted.map((group) => group.oldestAgeMs).reduce(older, undefined),
    groups: sorted,
    partial: letters.partial,
  };
}
