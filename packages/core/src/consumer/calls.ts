import { batched } from '../batcher.ts';
import { reconnectDelayMs, sleep } from '../clock.ts';
import type { Outgoing } from '../contract/driver.ts';
import { type Batching, LOST, type Result } from '../contract/result.ts';
import { callForEach } from '../send.ts';
import type { Job } from './job.ts';
import type { Session } from './session.ts';

const COPY_BATCHING: Batching = { size: 500, concurrent: 8 };
const ABSENT: Result = { status: 'refused', cause: new Error('The broker has no other way to settle this message.') };

type Call<T> = (items: T[], signal: AbortSignal) => Promise<Result[]>;

/** A session's calls to the broker, one job at a time for the caller, batched underneath, and repeated while they fail. */
export class Calls {
  /** Jobs whose last call failed. */
  readonly stuck = new Set<Job>();
  readonly ack: (job: Job) => Promise<Result>;
  readonly release: (job: Job) => Promise<Result>;
  readonly reject: (job: Job) => Promise<Result>;
  /** Until the job's `dueAt`. */
  readonly defer: (job: Job) => Promise<Result>;
  readonly #session: Session;
  readonly #send: Record<'inbox' | 'dead-letters', (copy: Outgoing) => Promise<Result>>;
  #nextTry: Promise<void> | undefined;
  #rounds = 0;

  constructor(session: Session) {
    const { receiver, runtime, route } = session;
    this.#session = session;
    const byDelivery = (method: 'ack' | 'release' | 'reject'): ((job: Job) => Promise<Result>) => {
      const call = receiver[method]?.bind(receiver);
      return this.#settling(
        call &&
          ((jobs, signal) =>
            call(
              jobs.map((job) => job.delivery),
              signal,
            )),
      );
    };
    this.ack = byDelivery('ack');
    this.release = byDelivery('release');
    this.reject = byDelivery('reject');
    const defer = receiver.defer?.bind(receiver);
    this.defer = this.#settling(
      defer &&
        ((jobs, signal) => {
          const now = runtime.clock.now();
          return defer(
            jobs.map(({ delivery, dueAt }) => ({ delivery, waitMs: Math.max(0, dueAt - now) })),
            signal,
          );
        }),
    );
    const sender = (kind: 'inbox' | 'dead-letters'): ((copy: Outgoing) => Promise<Result>) =>
      this.#batched(COPY_BATCHING, (copies: Outgoing[], signal) =>
        runtime.driver.send({ kind, route }, copies, signal),
      );
    this.#send = { inbox: sender('inbox'), 'dead-letters': sender('dead-letters') };
  }

  send(job: Job, kind: 'inbox' | 'dead-letters', copy: Outgoing): Promise<Result> {
    return this.#persist(job, (again) => {
      // Time has passed since the first try. It stays the same object, by which a driver knows a repeat.
      if (again && copy.waitMs > 0)
        Object.assign(copy, { waitMs: Math.max(0, job.dueAt - this.#session.runtime.clock.now()) });
      return this.#send[kind](copy);
    });
  }

  /** Reports the trouble, and waits for the next try. Stuck jobs share one wait, so that their batches stay full. */
  backOff(job: Job, cause: unknown): Promise<void> {
    const { runtime, ended, scheduler } = this.#session;
    if (this.stuck.size === 0) this.#rounds = 0;
    if (job.phase !== 'ended') this.stuck.add(job);
    if (!this.#nextTry) {
      this.#session.report(cause);
      this.#nextTry = sleep(runtime.clock, reconnectDelayMs(++this.#rounds), ended).then(() => {
        this.#nextTry = undefined;
      });
    }
    const nextTry = this.#nextTry;
    scheduler.advance();
    return nextTry;
  }

  async #persist(job: Job, call: (again: boolean) => Promise<Result>): Promise<Result> {
    for (let again = false; job.phase !== 'ended'; again = true) {
      const result = await call(again);
      if (result.status !== 'failed') return result;
      await this.backOff(job, result.cause);
    }
    return LOST;
  }

  #batched<T>(batching: Batching, call: Call<T>): (item: T) => Promise<Result> {
    const { runtime, ended } = this.#session;
    return batched(batching, (items: T[]) => callForEach(runtime, items, ended, (signal) => call(items, signal)));
  }

  #settling(call: Call<Job> | undefined): (job: Job) => Promise<Result> {
    if (!call) return async () => ABSENT;
    const once = this.#batched(this.#session.limits.settle, call);
    return (job) =>
      this.#persist(job, async () => {
        // A renewal that landed later would undo a retry's delay, or make this delivery's handle stale.
        while (job.call) await job.call;
        if (job.phase === 'ended') return LOST;
        const open = once(job);
        job.call = open;
        const result = await open;
        if (result.status === 'failed' || result.status === 'refused') job.call = undefined;
        return result;
      });
  }
}
