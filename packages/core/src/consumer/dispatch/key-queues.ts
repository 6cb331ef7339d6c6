import { LinkedQueue } from '../../kit/linked-queue.ts';
import type { Job } from '../job.ts';

/** The messages of one key. Only its leader may wait, run or be retried. */
interface KeyQueue {
  leader: Job;
  readonly followers: LinkedQueue<Job>;
}

/** Keeps each key in order, while different keys run side by side. A job without an `orderKey` is behind none. */
export class KeyQueues {
  readonly #queues = new Map<string | undefined, KeyQueue>();
  /** The queues that have had followers, so that counting them need not visit every key. */
  readonly #followed = new Set<LinkedQueue<Job>>();

  get followers(): number {
    let count = 0;
    for (const followers of this.#followed) count += followers.size;
    return count;
  }

  isBehind(job: Job): boolean {
    return job.orderKey !== undefined && (this.#queues.get(job.orderKey)?.leader ?? job) !== job;
  }

  followersOf(key: string | undefined): Job[] {
    return this.#queues.get(key)?.followers.toArray() ?? [];
  }

  /** For a job that is behind none. */
  lead(job: Job): void {
    if (job.orderKey === undefined || this.#queues.has(job.orderKey)) return;
    this.#queues.set(job.orderKey, { leader: job, followers: new LinkedQueue() });
  }

  /** For a job that is behind another. */
  follow(job: Job): void {
    const { followers } = this.#queues.get(job.orderKey) as KeyQueue;
    followers.push(job);
    this.#followed.add(followers);
  }

  /** Returns the job whose turn it now is. */
  leave(job: Job): Job | undefined {
    const queue = job.orderKey === undefined ? undefined : this.#queues.get(job.orderKey);
    if (queue?.leader !== job) return undefined;
    const next = queue.followers.first;
    if (next) queue.leader = next;
    else {
      this.#queues.delete(job.orderKey);
      this.#followed.delete(queue.followers);
    }
    return next;
  }
}
