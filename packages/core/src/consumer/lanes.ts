import { asBuffer } from '../bytes.ts';
import { Queue } from '../kit/queue.ts';
import type { Job } from './job.ts';

/** The messages of one key. Only its head may wait, run or settle. */
export interface Lane {
  readonly key: string;
  head: Job;
  readonly followers: Queue<Job>;
}

/** Keeps each key in order, while different keys run side by side. */
export class Lanes {
  followers = 0;
  readonly #lanes = new Map<string, Lane>();

  /** Whether the job may go ahead. A message without a key has no order to keep. */
  enter(job: Job): boolean {
    const { key: given } = job.content;
    if (given === undefined) return true;
    const key = typeof given === 'string' ? given : asBuffer(given).toString('latin1');
    job.lane = this.#lanes.get(key);
    if (job.lane) {
      job.phase = 'following';
      job.lane.followers.push(job);
      this.followers++;
      return false;
    }
    job.lane = { key, head: job, followers: new Queue() };
    this.#lanes.set(key, job.lane);
    return true;
  }

  /** Returns the job whose turn it now is. */
  leave(job: Job): Job | undefined {
    const { lane } = job;
    if (lane?.head !== job) return undefined;
    // Leaving twice would remove a newer lane of the same key.
    job.lane = undefined;
    const next = lane.followers.shift();
    if (next) {
      lane.head = next;
      this.followers--;
    } else this.#lanes.delete(lane.key);
    return next;
  }

  extract(which: (job: Job) => boolean): Job[] {
    const extracted = [...this.#lanes.values()].flatMap((lane) => lane.followers.extract(which));
    this.followers -= extracted.length;
    return extracted;
  }
}
