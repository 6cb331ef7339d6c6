import type { Clock } from '../clock.ts';
import { Queue } from '../kit/queue.ts';
import type { Job } from './job.ts';
import { Lanes } from './lanes.ts';

/** The jobs that are neither running nor settling, and which of them is next. */
export class Lineup {
  readonly lanes = new Lanes();
  readonly suspects = new Queue<Job>();
  /** Jobs that cannot be given back, and so run through a pause or a stop. */
  readonly overdue = new Queue<Job>();
  readonly #retries = new Queue<Job>();
  readonly #fresh = new Queue<Job>();
  readonly #waiting = new Map<Job, () => void>();
  readonly #clock: Clock;
  readonly #onDue: () => void;

  constructor(clock: Clock, onDue: () => void) {
    this.#clock = clock;
    this.#onDue = onDue;
  }

  /** Jobs that need only a slot. */
  get ready(): number {
    return this.#retries.size + this.#fresh.size + this.overdue.size;
  }

  add(job: Job, waitMs: number): void {
    if (waitMs > 0) {
      job.phase = 'waiting';
      const due = (): void => {
        this.#waiting.delete(job);
        this.add(job, 0);
        this.#onDue();
      };
      this.#waiting.set(job, this.#clock.after(waitMs, due));
      return;
    }
    job.phase = 'ready';
    (job.suspect ? this.suspects : job.attempts > 0 ? this.#retries : this.#fresh).push(job);
  }

  /** Retries first, since they have a due time to keep. */
  next(): Job | undefined {
    return this.overdue.shift() ?? this.#retries.shift() ?? this.#fresh.shift();
  }

  /** Removes the matching jobs, each key's in order. */
  extract(which: (job: Job) => boolean): Job[] {
    const waiting = [...this.#waiting.keys()].filter(which);
    for (const job of waiting) {
      this.#waiting.get(job)?.();
      this.#waiting.delete(job);
    }
    const queues = [this.suspects, this.overdue, this.#retries, this.#fresh];
    return [...waiting, ...queues.flatMap((queue) => queue.extract(which)), ...this.lanes.extract(which)];
  }
}
