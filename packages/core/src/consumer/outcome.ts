import { describe, type ErrorInfo, isErrorInfo } from '../envelope/error-info.ts';
import { RedeliverError } from '../errors.ts';
import { decide } from '../policy/decide.ts';
import type { Job } from './job.ts';
import type { Session } from './session.ts';

/** Asks the policy about a failed run, and sets its decision in motion. */
export function settleFailure(job: Job, error: unknown): void {
  const { session, attempts: attempt } = job;
  const { settler, events } = session;
  const now = session.link.clock.now();
  const decision = decide(session.policy, { error, attempt, elapsedMs: now - job.since, random: Math.random() });
  if (decision.action === 'discard') {
    void settler.discard(job, error);
    return;
  }
  if (decision.action === 'dead-letter') {
    void settler.deadLetter(job, decision.reason, redacted(session, describe(error, session.link.scrub)));
    return;
  }

  const { delayMs, problem } = decision;
  if (problem) session.report(problem);
  // The clock rounds down, so without the extra millisecond a retry could start a fraction of one early.
  job.dueAt = delayMs && now + delayMs + (session.link.driver.clock ? 0 : 1);
  const announce = (held: boolean): void => {
    if (held && events.wants('retry'))
      events.emit('retry', { id: job.id, attempt, error, delayMs, dueAt: now + delayMs });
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

/** If `redact` fails, only the error's name is kept: what it was meant to remove must not be stored. */
function redacted({ redact, events }: Session, error: ErrorInfo): ErrorInfo {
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
