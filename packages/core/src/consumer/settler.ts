import { Batcher } from '../batcher.ts';
import type { Result } from '../contract/result.ts';
import { deadLetterForms } from '../dead-letters/copies.ts';
import type { Failure } from '../dead-letters/failure.ts';
import { bounded, type ErrorInfo } from '../envelope/error-info.ts';
import { pack, packBare } from '../envelope/pack.ts';
import type { Reason } from '../policy/decide.ts';
import { callForEach } from '../send.ts';
import { Calls } from './calls.ts';
import type { Job } from './job.ts';
import { inboxState } from './progress.ts';
import type { Session } from './session.ts';

/** Stands in for a call while a job is in the ack batcher, which keeps renewals away without a promise a message. */
const ACKING: Promise<unknown> = Promise.resolve();

/**
 * Carries out what was decided for a job. Every path stores a copy before it acks the original, so a crash in between
 * duplicates the message instead of losing it. No method rejects.
 */
export class Settler {
  readonly #session: Session;
  readonly #calls: Calls;
  readonly #acks: Batcher<Job>;
  #settling = 0;

  constructor(session: Session) {
    this.#session = session;
    this.#calls = new Calls(session);
    this.#acks = new Batcher(session.limits.settle, (jobs) => this.#ackAll(jobs));
  }

  /** Outcomes on their way to the broker, apart from those that are stuck. */
  get unsent(): number {
    return this.#settling - this.#calls.stuck.size;
  }

  /** The job is no longer settling. */
  forget(job: Job): void {
    if (job.phase !== 'settling') return;
    job.phase = 'ready';
    this.#settling--;
    if (this.#calls.stuck.size > 0) this.#calls.stuck.delete(job);
  }

  #begin(job: Job): void {
    job.phase = 'settling';
    this.#settling++;
  }

  /** Returns whether the broker took the outcome. */
  #finish(job: Job, result: Result): boolean {
    if (result.status === 'done') this.#session.end(job);
    else this.#session.abandon(job, 'cause' in result ? result.cause : undefined);
    return result.status === 'done';
  }

  handled(job: Job): void {
    this.#begin(job);
    if (job.call) {
      void this.#ackSlowly(job);
      return;
    }
    job.call = ACKING;
    this.#acks.add(job);
  }

  async #ackAll(all: Job[]): Promise<void> {
    const { runtime, receiver, ended } = this.#session;
    const jobs = all.filter((job) => job.phase !== 'ended');
    const deliveries = jobs.map((job) => job.delivery);
    if (jobs.length === 0) return;
    const results = await callForEach(runtime, jobs, ended, (signal) => receiver.ack(deliveries, signal));
    let index = 0;
    for (const job of jobs) {
      const result = results[index++] as Result;
      job.call = undefined;
      if (result.status === 'failed') void this.#calls.backOff(job, result.cause).then(() => this.#ackSlowly(job));
      else this.#acked(job, result);
    }
  }

  async #ackSlowly(job: Job): Promise<void> {
    this.#acked(job, await this.#calls.ack(job));
  }

  #acked(job: Job, result: Result): void {
    const { events } = this.#session;
    if (this.#finish(job, result) && events.wants('handled'))
      events.emit('handled', { id: job.id, attempt: job.attempts });
  }

  async discard(job: Job, error: unknown): Promise<void> {
    this.#begin(job);
    if (!this.#finish(job, await this.#calls.ack(job))) return;
    const { runtime, route, events } = this.#session;
    runtime.observer?.moved(route, job.identified(), { kind: 'discard' });
    events.emit('discard', { id: job.id, attempt: job.attempts, error });
  }

  /** Has the broker hold the job until its `dueAt`. Resolves to whether it, or failing that this process, does. */
  async retry(job: Job, waitMs: number): Promise<boolean> {
    const { runsInPlace } = this.#session;
    this.#begin(job);
    const deferred = job.delivery.count < runsInPlace ? await this.#calls.defer(job) : undefined;
    return deferred && deferred.status !== 'refused' ? this.#finish(job, deferred) : this.#park(job, waitMs);
  }

  /** For a job that has arrived too early to wait in memory. */
  async parkAgain(job: Job, waitMs: number): Promise<void> {
    this.#begin(job);
    await this.#park(job, waitMs);
  }

  async #park(job: Job, waitMs: number): Promise<boolean> {
    const result = await this.#copyToInbox(job, waitMs);
    if (result.status !== 'refused' || job.phase === 'ended') return this.#ackOriginal(job, result);
    this.forget(job);
    job.pinned = true;
    this.#session.schedule(job);
    return true;
  }

  /** Returns a job without spending an attempt. */
  async giveBack(job: Job): Promise<void> {
    const { limits, runtime, route } = this.#session;
    this.#begin(job);
    if (limits.giveBack === 'copy') {
      let result = await this.#copyToInbox(job, Math.max(0, job.dueAt - runtime.clock.now()));
      if (result.status === 'refused' && job.attempts === 0) {
        result = await this.#calls.send(
          job,
          'inbox',
          packBare(job.content, runtime.driver.rules({ kind: 'inbox', route })),
        );
      }
      if (result.status !== 'refused') return void (await this.#ackOriginal(job, result));
    }
    await this.#calls.release(job);
    this.#session.end(job);
  }

  async deadLetter(job: Job, reason: Reason, error: ErrorInfo, after?: () => Promise<void>): Promise<void> {
    const { runtime, route, events } = this.#session;
    this.#begin(job);
    const failure: Failure = {
      reason,
      attempts: job.attempts,
      error: bounded(error),
      source: route.source,
      group: route.group,
      publishedAt: Math.floor(job.since),
      failedAt: runtime.clock.now(),
      redrives: job.redrives,
    };
    let result = await this.#moveToDeadLetters(job, failure);
    while (result.status === 'refused' && job.phase !== 'ended') {
      await this.#calls.backOff(job, result.cause);
      result = await this.#moveToDeadLetters(job, failure);
    }
    if (result.status === 'done') await after?.();
    if (!this.#finish(job, result)) return;
    runtime.observer?.moved(route, job.identified(), { kind: 'dead-letter', failure });
    events.emit('dead-letter', { id: job.id, failure });
  }

  async #moveToDeadLetters(job: Job, failure: Failure): Promise<Result> {
    const { runtime, route, limits } = this.#session;
    let refusal = limits.native ? await this.#calls.reject(job) : undefined;
    if (refusal && refusal.status !== 'refused') return refusal;
    for (const form of deadLetterForms(
      job.identified(),
      runtime.driver.rules({ kind: 'dead-letters', route }),
      failure,
    )) {
      const result = await this.#calls.send(job, 'dead-letters', form);
      if (result.status !== 'refused') return result.status === 'done' ? this.#calls.ack(job) : result;
      refusal = result;
    }
    const moved = await this.#calls.reject(job);
    return moved.status === 'refused' ? (refusal ?? moved) : moved;
  }

  #copyToInbox(job: Job, waitMs: number): Promise<Result> {
    const { runtime, route } = this.#session;
    const rules = runtime.driver.rules({ kind: 'inbox', route });
    return this.#calls.send(job, 'inbox', pack(job.identified(), rules, inboxState(route, job), waitMs));
  }

  async #ackOriginal(job: Job, copied: Result): Promise<boolean> {
    return this.#finish(job, copied.status === 'done' ? await this.#calls.ack(job) : copied);
  }
}
