import { LinkedQueue } from '../../kit/linked-queue.ts';
import type { Job } from '../job.ts';

/** The jobs that need only a slot, by kind. A job leaves its queue when its state changes. */
export class ReadyQueue {
  /** They cannot be given back, and so run through a pause or a stop. */
  readonly forced = new LinkedQueue<Job>();
  /** They have a due time to keep. */
  readonly retries = new LinkedQueue<Job>();
  readonly fresh = new LinkedQueue<Job>();
  /** Only isolation starts these, and they are not in `size`. */
  readonly suspects = new LinkedQueue<Job>();

  get size(): number {
    return this.forced.size + this.retries.size + this.fresh.size;
  }

  get first(): Job | undefined {
    return this.forced.first ?? this.retries.first ?? this.fresh.first;
  }

  add(job: Job, forced: boolean): void {
    (forced ? this.forced : job.suspect ? this.suspects : job.fresh ? this.fresh : this.retries).push(job);
  }
}
