import { batched } from '../batcher.ts';
import type { Receiver } from '../contract/receiver.ts';
import type { Result } from '../contract/result.ts';
import { callForEach } from '../send.ts';
import type { Job } from './job.ts';
import type { Session } from './session.ts';

/** Renews the lease of every job in a session, until it ends. A job whose lease has run out is lost. */
export function keepLeases(session: Session, lease: NonNullable<Receiver['lease']>): void {
  const { runtime, ended } = session;
  const { durationMs } = lease;
  const renew = batched(session.limits.settle, async (jobs: Job[]) => {
    const askedAt = runtime.clock.now();
    const deliveries = jobs.map((job) => job.delivery);
    const results = await callForEach(
      runtime,
      jobs,
      ended,
      (signal) => lease.renew(deliveries, signal),
      durationMs / 2,
    );
    const lost = new Set<Job>();
    for (const [index, job] of jobs.entries()) {
      const result = results[index] as Result;
      job.call = undefined;
      if (result.status === 'done') job.leasedAt = askedAt;
      else if (result.status === 'lost') lost.add(job);
      else session.report(result.cause);
    }
    if (lost.size > 0) session.lose((job) => lost.has(job));
    return results;
  });

  const tick = (): void => {
    const now = runtime.clock.now();
    // An outcome is still worth sending after the lease has run out: the broker may not have noticed.
    const expired = (job: Job): boolean => job.phase !== 'settling' && now - job.leasedAt >= durationMs;
    let anyExpired = false;
    for (const job of session.jobs) {
      if (expired(job)) anyExpired = true;
      else if (now - job.leasedAt >= durationMs / 3) job.call ??= renew(job);
    }
    cancel = runtime.clock.after(durationMs / 6, tick);
    if (anyExpired) session.lose(expired);
  };
  let cancel = runtime.clock.after(durationMs / 6, tick);
  ended.addEventListener('abort', () => cancel());
}
