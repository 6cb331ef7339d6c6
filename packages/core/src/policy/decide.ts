import { RedeliverError } from '../errors.ts';
import { checkKeys, formatMs } from '../options.ts';
import { CEILING_MS } from './backoff.ts';
import { classify } from './classify.ts';
import { DEFAULT_SCHEDULE, type Policy, type Schedule } from './define.ts';
import { longestRetryAfter } from './retry-after.ts';
import { chainOf, fieldOf } from './thrown.ts';
import { waitAfter } from './waits.ts';

export const REASONS = [
  'non-retryable',
  'unclassified',
  'exhausted',
  'expired',
  'undecodable',
  'crashed',
  'cancelled',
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
  /** How long after the publish the broker keeps a message. It is not postponed past that. Default for ever. */
  readonly retentionMs?: number | undefined;
  /** The longest that this wait can be. A message that needs more expires, and never runs early. Default a year. */
  readonly maxWaitMs?: number | undefined;
  /** With `false`, a retry spends no attempt, as if the error had said so. Default true. */
  readonly spendAttempt?: boolean;
  /** Epoch milliseconds, for a `Retry-After` that is a date. Default `Date.now()`. */
  readonly now?: number;
}

/** `problem` is an error for the consumer to report: an unusable `after`, a failed backoff function, a wait too long. */
export type Decision =
  /** With `spendAttempt: false` the message is postponed, and its next run has the same number. */
  | { readonly action: 'retry'; readonly delayMs: number; readonly spendAttempt?: false; readonly problem?: unknown }
  | { readonly action: 'dead-letter'; readonly reason: Reason; readonly problem?: unknown }
  | { readonly action: 'discard'; readonly problem?: undefined };

const RUN_KEYS = ['error', 'attempt', 'elapsedMs', 'random', 'retentionMs', 'maxWaitMs', 'spendAttempt', 'now'];

/** What happens to a message after a failed run. Pure, and no value of `run.error` makes it throw. */
export function decide(policy: Policy, run: FailedRun): Decision {
  checkKeys('decide()', run, RUN_KEYS);
  return decideUnchecked(policy, run);
}

/** For the consumer, which builds `run` itself, and calls this for every failure. */
export function decideUnchecked(policy: Policy, run: FailedRun): Decision {
  const classification = classify(policy, run.error);
  if (classification.action !== 'retry') return classification;

  const { schedule, declared } = classification;
  const { attempt, elapsedMs = 0, random = 0, retentionMs = Number.POSITIVE_INFINITY } = run;
  const postponed = run.spendAttempt === false || declared.every((error) => fieldOf(error, 'spendAttempt') === false);
  if (!postponed && attempt >= schedule.attempts) return { action: 'dead-letter', reason: 'exhausted' };
  if (elapsedMs >= policy.giveUpAfterMs) return { action: 'dead-letter', reason: 'expired' };

  const { waitMs, problem } = waitFor(policy, schedule, declared, run);
  const maxWaitMs = Math.min(run.maxWaitMs ?? CEILING_MS, CEILING_MS);
  if (waitMs > maxWaitMs) return { action: 'dead-letter', reason: 'expired', problem: tooLong(waitMs, maxWaitMs) };
  const delayMs = Math.min(waitMs + Math.floor(waitMs * schedule.jitter * random), maxWaitMs);
  if (postponed && elapsedMs + delayMs >= retentionMs) return { action: 'dead-letter', reason: 'expired' };
  return { action: 'retry', delayMs, ...(postponed && { spendAttempt: false }), ...(problem ? { problem } : {}) };
}

/** The error's `after`, or else the backoff, and never less than a `Retry-After` that the error carries. */
function waitFor(
  { maxDelayMs }: Policy,
  schedule: Schedule,
  declared: readonly unknown[],
  { error, attempt, now = Date.now() }: FailedRun,
): { waitMs: number; problem: unknown } {
  const asked = declared.map((each) => fieldOf(each, 'afterMs')).filter((ms) => typeof ms === 'number');
  let problem = declared
    .map((each) => fieldOf(each, 'problem'))
    .find((each) => fieldOf(each, 'name') === 'RedeliverError');
  let ownMs = Math.min(Math.max(...asked), maxDelayMs);
  try {
    if (!(ownMs >= 0)) ownMs = waitAfter(schedule.backoff, attempt, maxDelayMs, error);
  } catch (failure) {
    problem = failure;
    ownMs = Math.min(waitAfter(DEFAULT_SCHEDULE.backoff, attempt, maxDelayMs, error), maxDelayMs);
  }
  const serverMs = Math.min(longestRetryAfter(chainOf(error), now) ?? 0, maxDelayMs);
  return { waitMs: Math.max(ownMs, serverMs), problem };
}

function tooLong(waitMs: number, maxWaitMs: number): RedeliverError {
  return new RedeliverError(
    'WAIT_TOO_LONG',
    `A message was to wait ${formatMs(waitMs)}, but can wait ${formatMs(maxWaitMs)} at most here, so it is a dead letter. ` +
      `Set the policy's maxDelay to shorten such waits.`,
  );
}
