import { describe, type ErrorInfo, isErrorInfo } from '../envelope/error-info.ts';
import { RedeliverError } from '../errors.ts';
import { decide } from '../policy/decide.ts';
import { chainOf, fieldOf } from '../policy/errors.ts';
import type { Job } from './job.ts';
import type { Outcome } from './run.ts';
import type { Session } from './session.ts';

/** The handler used another broker, which the same shutdown had closed first. That says nothing about the message. */
export function metShutdown(outcome: Outcome): boolean {
  const isClosed = (error: unknown): boolean =>
    fieldOf(error, 'name') === 'RedeliverError' && fieldOf(error, 'code') === 'CLOSED';
  return typeof outcome === 'object' && chainOf(outcome.error).some(isClosed);
}

/** Asks the policy about a failed run, and sets its decision in motion. */
export function settleFailure(job: Job, error: unknown): void {
  const { session, attempts: attempt } = job;
  const { settler, events, runtime, route } = session;
  const now = runtime.clock.now();
  const decision = decide(session.policy, { error, attempt, elapsedMs: now - job.since, random: Math.random() });
  if (decision.action === 'discard') {
    void settler.discard(job, error);
    return;
  }
  if (decision.action === 'dead-letter') {
    void settler.deadLetter(job, decision.reason, reportable(session, error));
    return;
  }

  const { delayMs, problem } = decision;
  if (problem) session.report(problem);
  // The clock rounds down, so without the extra millisecond a retry could start a fraction of one early.
  job.dueAt = delayMs && now + delayMs + (runtime.driver.clock ? 0 : 1);
  const announce = (held: boolean): void => {
    if (!held) return;
    runtime.observer?.moved(route, job.identified(), { kind: 'retry' });
    if (events.wants('retry')) events.emit('retry', { id: job.id, attempt, error, delayMs, dueAt: now + delayMs });
  };
  if (!job.pinned) {
    void settler.retry(job, delayMs).then(announce);
    return;
  }
  // At least a turn of the event loop, or a handler that fails at once with no delay would never let it run.
  job.dueAt ||= now + 1;
  session.schedule(job);
  announce(true);
}

/** An error as it may leave the process. If `redact` fails, only the name may: the rest is what it was meant to remove. */
export function reportable({ redact, events, runtime }: Session, thrown: unknown): ErrorInfo {
  const error = describe(thrown, runtime.scrub);
  if (!redact) return error;
  const { name } = error;
  try {
    const result = redact(error);
    if (isErrorInfo(result)) return result;
    throw new TypeError('It must return an object with a name and a message.');
  } catch (cause) {
    events.report(
      new RedeliverError('CALLBACK_FAILED', `redact failed, so only the error's name was stored.`, { cause }),
    );
    return { name, message: '' };
  }
}
