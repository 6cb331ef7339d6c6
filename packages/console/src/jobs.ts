import { randomUUID } from 'node:crypto';
import { type Problem, problemOf, RequestError } from './errors.ts';

export type ActionKind = 'export' | 'dry-run' | 'redrive' | 'edit' | 'purge' | 'run-retries' | 'cancel-retries';

/** One piece of work on a subscription, as the page shows it. */
export interface Job {
  readonly id: string;
  /** A `refresh` is a background scan, which is cancelled when another job is to start. A `read` fetches one letter. */
  readonly kind: ActionKind | 'scan' | 'refresh' | 'read';
  readonly startedAt: number;
  /** How many messages were selected. */
  readonly total: number;
  state: 'running' | 'cancelling' | 'cancelled' | 'done' | 'failed';
  done: number;
  failed: number;
  /** Another process has the subscription's lock. */
  waiting?: boolean | undefined;
  sentButPresent?: number | undefined;
  canary?: number | undefined;
  deadCanaries?: number | undefined;
  inconclusiveCanaries?: number | undefined;
  cancelledBy?: string | undefined;
  /** Why messages may have been missed. */
  partial?: string | undefined;
  problem?: Problem | undefined;
}

export type Work = (job: Job, signal: AbortSignal) => Promise<void>;

export interface Started {
  readonly job: Job;
  /** It never rejects: the job says how it ended. */
  readonly ended: Promise<void>;
}

/** Runs one job at a time. Some brokers allow only one reader, and others hide from a second what the first has read. */
export class JobRunner {
  #running: (Started & { readonly stopping: AbortController }) | undefined;
  #closed = false;

  get running(): Started | undefined {
    return this.#running;
  }

  get free(): boolean {
    return !this.#running && !this.#closed;
  }

  /** Call `start` as soon as this resolves, with no `await` between, or another refresh may begin. */
  async cancelRefresh(): Promise<void> {
    while (this.#running?.job.kind === 'refresh') {
      this.#running.stopping.abort();
      await this.#running.ended;
    }
  }

  assertFree(): void {
    if (this.#closed) throw new RequestError(409, 'CLOSED', 'The console is stopping.');
    if (this.#running)
      throw new RequestError(409, 'BUSY', 'Other work on this subscription is running. Wait for it, or cancel it.');
  }

  start(kind: Job['kind'], total: number, work: Work): Started {
    this.assertFree();
    const job: Job = { id: randomUUID(), kind, total, startedAt: Date.now(), state: 'running', done: 0, failed: 0 };
    const stopping = new AbortController();
    const { signal } = stopping;
    const end = (state: Job['state']): void => {
      job.state = state;
      job.waiting = undefined;
      this.#running = undefined;
    };
    const ended = work(job, signal).then(
      () => end(signal.aborted ? 'cancelled' : 'done'),
      (error) => {
        if (signal.aborted && error === signal.reason) return end('cancelled');
        job.problem = problemOf(error);
        end('failed');
      },
    );
    this.#running = { job, ended, stopping };
    return { job, ended };
  }

  /** It takes the job's id so that an out-of-date tab cannot cancel a job that someone else has started since. */
  cancel(id: string | undefined, user?: string): void {
    if (!this.#running || this.#running.job.id !== id) return;
    Object.assign(this.#running.job, { state: 'cancelling', cancelledBy: user });
    this.#running.stopping.abort();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.cancel(this.#running?.job.id);
    await this.#running?.ended;
  }
}
