import { bounded, briefError, type ErrorInfo } from '../../envelope/error-info.ts';
import { decideUnchecked, type Reason } from '../../policy/decide.ts';
import type { Scrub } from '../../secrets.ts';
import { type Failed, HandlerMistake } from '../handler/outcome.ts';
import type { HeldMessage } from '../receive/held-message.ts';
import type { OpenReceiver } from '../receive/open-receiver.ts';
import { HANDLED, type Verdict } from './verdict.ts';

/**
 * Turns a run's outcome into a verdict, by the policy, and records the run in the message's progress. If it is `excused`,
 * a retryable failure spends no attempt.
 */
export function judge(
  open: OpenReceiver,
  message: HeldMessage,
  outcome: 'succeeded' | Failed,
  excused: boolean,
  errors: { describe(thrown: unknown, scrub: Scrub, withStack: boolean): ErrorInfo },
): Verdict {
  const attempt = ++message.attempts;
  if (outcome === 'succeeded') return HANDLED;

  const { error } = outcome;
  const { runtime, policy, plan, receiver } = open;
  const now = runtime.clock.now();
  const decision = decideUnchecked(policy, {
    error,
    attempt,
    now,
    elapsedMs: now - message.since,
    random: Math.random(),
    spendAttempt: !excused,
    retentionMs: plan.limits.retentionMs,
    // Elsewhere a long wait is a chain of shorter ones.
    maxWaitMs: plan.ordered ? plan.limits.holdMs : receiver.limits.native ? plan.limits.waitMs : undefined,
  });
  const mistake = HandlerMistake.is(error) ? error : undefined;
  if (decision.problem ?? mistake) open.report(decision.problem ?? mistake);
  if (decision.action === 'discard' && !mistake) return { kind: 'discard', error };
  const described = errors.describe(error, runtime.scrub, decision.action !== 'retry');
  if (decision.action !== 'retry') {
    return deadLetter(open, message, decision.action === 'discard' ? 'unclassified' : decision.reason, described);
  }

  const { delayMs } = decision;
  if (decision.spendAttempt === false) message.attempts--;
  message.last = { at: Math.floor(now), error: briefError(described) };
  // A wait in memory lasts at least 1 ms. Otherwise a handler that fails at once would starve the event loop.
  message.dueAt = dueAfter(open, now, plan.ordered ? Math.max(delayMs, 1) : delayMs);
  return { kind: 'retry', error, attempt, delayMs, dueAt: now + delayMs };
}

/** Gives a message that has not run a later due time. If it has waited too long for that, this returns its verdict. */
export function postpone(open: OpenReceiver, message: HeldMessage, delayMs: number): Verdict | undefined {
  const now = open.runtime.clock.now();
  const elapsedMs = now - message.since;
  if (elapsedMs < open.policy.giveUpAfterMs && elapsedMs + delayMs < open.plan.limits.retentionMs) {
    message.dueAt = now + Math.ceil(delayMs);
    return undefined;
  }
  const causes = message.last?.error && [message.last.error];
  const error = { name: 'Postponed', message: 'A breaker or a rate limit held this message up for too long.', causes };
  return deadLetter(open, message, 'expired', error);
}

/** The wall clock rounds down, so without the extra millisecond a retry could start a fraction of one early. */
function dueAfter({ runtime }: OpenReceiver, now: number, delayMs: number): number {
  return now + delayMs + (delayMs === 0 || runtime.driver.clock ? 0 : 1);
}

export function deadLetter(
  { runtime, route }: OpenReceiver,
  message: HeldMessage,
  reason: Reason,
  error: ErrorInfo,
  stored?: () => Promise<void>,
): Verdict {
  const failure = {
    reason,
    attempts: message.attempts,
    error: bounded(error),
    source: route.source,
    group: route.group,
    publishedAt: Math.floor(message.since),
    failedAt: runtime.clock.now(),
    redrives: message.redrives,
  };
  return { kind: 'dead-letter', failure, stored };
}
