import { FailureGroups, type FailureKind } from './groups.ts';
import type { DeadLetter } from './letter.ts';

export interface SummaryGroup extends FailureKind {
  readonly count: number;
  readonly oldestAgeMs: number | undefined;
  readonly exampleId: string;
}

export interface Summary {
  readonly total: number;
  readonly oldestAgeMs: number | undefined;
  /** Set if some letters have no time, so that `oldestAgeMs` says nothing of them: how many. */
  readonly undated?: number;
  /** Largest first. */
  readonly groups: readonly SummaryGroup[];
  /** Why letters may be missing from it. */
  readonly partial: string | undefined;
}

const older = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? (a ?? b) : Math.max(a, b);

export async function summarise(
  letters: AsyncIterable<DeadLetter> & Pick<Summary, 'partial'>,
  now: number,
): Promise<Summary> {
  const groups = new FailureGroups<{ -readonly [K in keyof SummaryGroup]: SummaryGroup[K] }>();
  let undated = 0;
  for await (const { id, failure } of letters) {
    const { failedAt } = failure;
    const group = groups.of(failure, (kind) => ({ ...kind, count: 0, oldestAgeMs: undefined, exampleId: id }));
    group.count++;
    if (failedAt === undefined) undated++;
    group.oldestAgeMs = older(group.oldestAgeMs, failedAt === undefined ? undefined : Math.max(0, now - failedAt));
  }
  const sorted = groups.all.sort((a, b) => b.count - a.count);
  return {
    total: sorted.reduce((sum, group) => sum + group.count, 0),
    oldestAgeMs: sorted.map((group) => group.oldestAgeMs).reduce(older, undefined),
    ...(undated > 0 && { undated }),
    groups: sorted,
    partial: letters.partial,
  };
}
