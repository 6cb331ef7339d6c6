import { fingerprintOf } from '../envelope/fingerprint.ts';
import { BATCH_TIMEOUT_MS } from '../send.ts';
import type { Floor } from './floor.ts';
import type { Job } from './job.ts';
import type { Outcome } from './run.ts';
import type { Scheduler } from './scheduler.ts';

/**
 * Runs suspects one at a time, with nothing else running and a durable mark around each. A crash then leaves a mark on
 * the message that caused it, and on no other.
 */
export async function isolateSuspects(scheduler: Scheduler, floor: Floor, stopping: AbortSignal): Promise<void> {
  const { suspects } = scheduler.lineup;
  const wanted = (): boolean => suspects.size > 0 && scheduler.open;
  while (wanted()) {
    // Settled first: a crash would bring back a healthy message whose ack had not been sent.
    await scheduler.changes.until(() => !wanted() || scheduler.quiet);
    if (wanted()) await floor.take(scheduler, stopping);
    await scheduler.changes.until(() => !wanted() || scheduler.paced());
    if (wanted()) await isolate(scheduler, suspects.shift() as Job);
  }
  floor.leave(scheduler);
}

async function isolate(scheduler: Scheduler, job: Job): Promise<void> {
  const { session, delivery } = job;
  const { marks } = session.receiver;
  const fingerprint = fingerprintOf(job.content, `${session.route.source} ${job.redrives}`);
  /** Trouble with marks costs the diagnosis. It must not stall the consumer too. */
  const tryTo = async <T>(call: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> => {
    try {
      return await session.link.call(BATCH_TIMEOUT_MS, session.ended, call);
    } catch (cause) {
      session.report(cause);
      return undefined;
    }
  };
  const clear = async (): Promise<void> => marks && tryTo((signal) => marks.clear(delivery, fingerprint, signal));

  job.phase = 'running';
  const crashes = (marks && (await tryTo((signal) => marks.add(delivery, fingerprint, signal)))) ?? 0;
  if (crashes >= session.policy.maxCrashes && job.phase === 'running') {
    const message = `The process died ${crashes} times while this message ran alone.`;
    void session.settler.deadLetter(job, 'crashed', { name: 'Crash', message }, clear);
    return;
  }
  const outcome: Outcome = job.phase === 'running' && scheduler.open ? await scheduler.runAlone(job) : 'interrupted';
  // A message that did not run keeps its marks, if it had any before.
  if (outcome !== 'interrupted' || crashes === 0) await clear();
  scheduler.conclude(job, outcome);
}
