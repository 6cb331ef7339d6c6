import { formatMs } from '../options.ts';
import type { Plan } from '../topology/plan.ts';

export interface Difference {
  readonly aspect: string;
  readonly from: string;
  readonly to: string;
  /** The new broker gives less. */
  readonly worse: boolean;
}

const formatCount = (count: number): string => (Number.isFinite(count) ? count.toLocaleString('en') : 'unlimited');

/** How a subscription will behave differently after a move. */
export function differences(from: Plan, to: Plan): Difference[] {
  const more = (aspect: string, read: (plan: Plan) => number, format: (value: number) => string): Difference => ({
    aspect,
    from: format(read(from)),
    to: format(read(to)),
    worse: read(to) < read(from),
  });
  const blocks = (plan: Plan): string => (plan.ordered ? plan.ordering.blocks : 'nothing, since it is unordered');
  return [
    { ...more('Retry lateness', (plan) => plan.latenessMs, formatMs), worse: to.latenessMs > from.latenessMs },
    { aspect: 'A waiting key blocks', from: blocks(from), to: blocks(to), worse: false },
    more('Largest message, in bytes', (plan) => plan.limits.messageBytes, formatCount),
    more('Native headers', (plan) => plan.limits.headers, formatCount),
    more('Longest wait', (plan) => plan.limits.waitMs, formatMs),
    more('Dead letters are kept', (plan) => plan.limits.retentionMs, formatMs),
  ].filter((difference) => difference.from !== difference.to);
}
