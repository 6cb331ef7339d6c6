import { randomUUID } from 'node:crypto';
import { type Problem, problemOf, Refusal } from './refusal.ts';

/** One piece of work on a dead-letter queue, as the page shows it. */
export interface Job {
  readonly id: string;
  readonly kind: 'scan' | 'read' | 'export' | 'dry-run' | 'redrive' | 'edit' | 'purge';
  readonly startedAt: number;
  /** The letters that were asked for. */
  readonly total: number;
  state: 'running' | 'cancelling' | 'cancelled' | 'done' | 'failed';
  done: number;
  failed: number;
  canary?: number | undefined;
  deadCanaries?: number | undefined;
  /** Why letters may be missing. */
  partial?: string | undefined;
  problem?: Problem | undefined;
}

export interface Started {
  readonly job: Job;
  /** It never rejects: the job says how it ended. */
  readonly ended: Promise<void>;
}

/** Runs one job at a time. Some brokers allow one reader, and on others a second would miss what the first holds. */
export class Lane {
  #running: (Started & { readonly stopping: AbortController }) | undefined;
  #closed = false;

  get busy(): boolean {
    return this.#running !== undefined;
  }

  get free(): boolean {
    return !this.busy && !this.#closed;
  }

  assertFree(): void {
    if (this.#closed) throw new Refusal(409, 'CLOSED', 'The console is stopping.');
    if (this.busy) throw new Refusal(409, 'BUSY', 'Other work on these letters is running. Wait for it, or cancel it.');
  }

  start(kind: Job['kind'], total: number, work: (job: Job, signal: AbortSignal) => Promise<void>): Started {
    this.assertFree();
    const job: Job = { id: randomUUID(), kind, total, startedAt: Date.now(), state: 'running', done: 0, failed: 0 };
    const stopping = new AbortController();
    const { signal } = stopping;
    const end = (state: Job['state']): void => {
      job.state = state;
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

  cancel(): void {
    if (!this.#running) return;
    this.#running.job.state = 'cancelling';
    this.#running.stopping.abort();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.cancel();
    await this.#running?.ended;
  }
}
