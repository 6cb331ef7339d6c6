import { CEILING_MS } from '../policy/backoff.ts';
import { type Policy, type Schedule, schedulesOf } from '../policy/define.ts';
import { waitsOf } from '../policy/waits.ts';

export interface Wait {
  /** The run that follows it. */
  readonly attempt: number;
  readonly minMs: number;
  /** With all of the jitter, and the broker's lateness. */
  readonly maxMs: number;
}

/** What happens to a message that always fails in one way. Handlers' own time, and `after`, are not in it. */
export interface Timeline {
  /** `default`, or a rule such as `rules[0]`. */
  readonly schedule: string;
  readonly attempts: number;
  /** The first 1,000 at most. */
  readonly waits: readonly Wait[];
  readonly worstMs: number;
}

function timelineOf(policy: Policy, schedule: Schedule, latenessMs: number): Timeline {
  const waits = waitsOf(schedule, Math.min(policy.maxDelayMs, CEILING_MS)).map((minMs, index) => ({
    attempt: index + 2,
    minMs,
    maxMs: Math.ceil(minMs * (1 + schedule.jitter)) + latenessMs,
  }));
  const longestMs = Math.max(0, ...waits.map((wait) => wait.maxMs));
  const unlistedMs = longestMs && (schedule.attempts - 1 - waits.length) * longestMs;
  const totalMs = waits.reduce((sum, wait) => sum + wait.maxMs, unlistedMs);
  const rule = (policy.rules as readonly Schedule[]).indexOf(schedule);
  return {
    schedule: rule < 0 ? 'default' : `rules[${rule}]`,
    attempts: schedule.attempts,
    waits,
    worstMs: Math.min(totalMs, policy.giveUpAfterMs + longestMs),
  };
}

export function timelinesOf(policy: Policy, latenessMs: number): Timeline[] {
  return schedulesOf(policy).map((schedule) => timelineOf(policy, schedule, latenessMs));
}
