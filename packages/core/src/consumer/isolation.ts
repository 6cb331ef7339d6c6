import { fingerprintOf } from '../envelope/fingerprint.ts';
import { BATCH_TIMEOUT_MS } from '../send.ts';
import type { Floor } from './floor.ts';
import type { Job } from './job.ts';
import type { Outcome } from './run.ts';
import type { Scheduler } from './scheduler.ts';
import type { Session } from './session.ts';

/**
 * Runs suspects one at a time, with nothing else running and a durable mark around each. A crash then leaves a mark on
 * the message that caused it, and on no other.
 */
export class Isolation {
  readonly #scheduler: Scheduler;
  readonly #floor: Floor;
  /** Messages whose marks could not be cleared, as after a dropped connection. The process lived, so those are no crashes. */
  readonly #survived = new Set<string>();

  constructor(scheduler: Scheduler, floor: Floor) {
    this.#scheduler = scheduler;
    this.#floor = floor;
  }

  async runSuspects(): Promise<void> {
    const scheduler = this.#scheduler;
    const { suspects } = scheduler.lineup;
    const wanted = (): boolean => suspects.size > 0 && scheduler.open;
    while (wanted()) {
      // Settled first: a crash would bring back a healthy message whose ack had not been sent.
      await scheduler.changes.until(() => !wanted() || scheduler.quiet);
      if (wanted()) await this.#floor.take(scheduler, scheduler.stopping);
      await scheduler.changes.until(() => !wanted() || scheduler.paced());
      if (wanted()) await this.#isolate(suspects.shift() as Job);
    }
    this.#floor.leave(scheduler);
  }

  async #isolate(job: Job): Promise<void> {
    const scheduler = this.#scheduler;
    const { session, delivery } = job;
    const { marks } = session.receiver;
    const fingerprint = fingerprintOf(job.content, `${session.route.source} ${job.redrives}`);
    const clear = async (): Promise<void> => {
      if (!marks) return;
      const cleared = await tryTo(session, (signal) => marks.clear(delivery, fingerprint, signal).then(() => true));
      if (!cleared) this.#survived.add(fingerprint);
    };

    job.phase = 'running';
    const marked = (marks && (await tryTo(session, (signal) => marks.add(delivery, fingerprint, signal)))) ?? 0;
    const crashes = this.#survived.delete(fingerprint) ? 0 : marked;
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
}

/** Trouble with marks costs the diagnosis. It must not stall the consumer too. */
async function tryTo<T>(session: Session, call: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  try {
    return await session.runtime.call(BATCH_TIMEOUT_MS, session.ended, call);
  } catch (cause) {
    session.report(cause);
    return undefined;
  }
}
