import { DEFAULT_SCHEDULE, type Policy, type Schedule } from './define.ts';
import { chainOf, fieldOf, type Kind, kindOf } from './errors.ts';
import { waitAfter } from './waits.ts';

export const REASONS = [
  'non-retryable',
  'unclassified',
  'exhausted',
  'expired',
  'undecodable',
  'crashed',
  'broker',
] as const;

/** Why a message is a dead letter. `broker` means that something other than Redeliver moved it. */
export type Reason = (typeof REASONS)[number];

export interface FailedRun {
  /** Whatever the handler threw. */
  readonly error: unknown;
  /** The run's number, from 1. */
  readonly attempt: number;
  /** Since the publish or the redrive. Default 0. */
  readonly elapsedMs?: number;
  /** From 0 to 1: how much of the jitter to apply. Default 0. */
  readonly random?: number;
}

export type Decision =
  /** `problem` is set if the backoff function failed, and the default backoff stood in. */
  | { readonly action: 'retry'; readonly delayMs: number; readonly problem?: unknown }
  | { readonly action: 'dead-letter'; readonly reason: Reason }
  | { readonly action: 'discard' };

const deadLetter = (reason: Reason): Decision => ({ action: 'dead-letter', reason });

/** What happens to a message after a failed run. Pure, and it never throws. */
export function decide(policy: Policy, run: FailedRun): Decision {
  const chain = chainOf(run.error);
  const kinds = chain.map(kindOf);
  // The outermost declared error is the handler's last word. A rule may refine it, but its causes cannot reverse it.
  const at = kinds.findIndex((kind) => kind === 'retryable' || kind === 'non-retryable');
  const declared = kinds[at];
  const rule = policy.rules.find(({ action, matches }) => {
    if (action === 'retry') return declared !== 'non-retryable' && chain.some(matches);
    return (declared ? chain.slice(0, at + 1) : chain).some(matches);
  });
  const undecodable = kinds.find((kind) => kind === 'undecodable' || kind === 'malformed');

  const action = rule?.action ?? actionFor(policy, declared ?? undecodable);
  if (action === 'retry') return retry(policy, rule ?? policy, run, fieldOf(chain[at], 'afterMs'));
  if (action === 'discard') return { action };
  if (undecodable && !declared) return deadLetter('undecodable');
  return deadLetter(rule || declared ? 'non-retryable' : 'unclassified');
}

function actionFor({ otherwise }: Policy, kind: Kind | undefined): Decision['action'] {
  if (kind === undefined) return otherwise;
  return kind === 'retryable' || (kind === 'undecodable' && otherwise === 'retry') ? 'retry' : 'dead-letter';
}

function retry(policy: Policy, schedule: Schedule, run: FailedRun, afterMs: unknown): Decision {
  const { attempt, elapsedMs = 0, random = 0 } = run;
  if (attempt >= schedule.attempts) return deadLetter('exhausted');
  if (elapsedMs >= policy.giveUpAfterMs) return deadLetter('expired');

  const { maxDelayMs } = policy;
  const jittered = (waitMs: number): number => waitMs + Math.floor(waitMs * schedule.jitter * random);
  if (typeof afterMs === 'number' && afterMs >= 0) {
    return { action: 'retry', delayMs: jittered(Math.min(afterMs, maxDelayMs)) };
  }
  try {
    return { action: 'retry', delayMs: jittered(waitAfter(schedule.backoff, attempt, maxDelayMs)) };
  } catch (problem) {
    const standInMs = Math.min(waitAfter(DEFAULT_SCHEDULE.backoff, attempt, maxDelayMs), maxDelayMs);
    return { action: 'retry', delayMs: jittered(standInMs), problem };
  }
}
