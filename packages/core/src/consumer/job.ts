import { asBuffer } from '../bytes.ts';
import type { Delivery } from '../contract/receiver.ts';
import type { Linked, LinkedQueue } from '../kit/linked-queue.ts';
import { HeldMessage } from './receive/held-message.ts';
import type { OpenReceiver } from './receive/open-receiver.ts';
import { type DeliveryEvent, type DeliveryState, RECEIVED } from './state.ts';

/** The one place where a job's state changes. All others tell it what has happened. */
export interface JobOwner {
  readonly open: OpenReceiver;
  apply(job: Job, event: DeliveryEvent): void;
}

/** One delivery to a consumer, from its receipt until it is settled, given back or lost. */
export class Job extends HeldMessage implements Linked<Job> {
  readonly owner: JobOwner;
  /** It has come back more often than its failures explain, so it may be what kills the process. */
  readonly suspect: boolean;
  /** The key whose order it keeps, if the subscription is ordered. */
  readonly orderKey: string | undefined;
  /** Only `owner` writes it. */
  state: DeliveryState = RECEIVED;
  /** A rate limit has postponed it so briefly that it waits in memory instead of on the broker. */
  nextInLine = false;
  /** What `breaker.by` returned for it. */
  breakerValue: string | undefined = undefined;
  queue: LinkedQueue<Job> | undefined = undefined;
  previous: Job | undefined = undefined;
  next: Job | undefined = undefined;

  constructor(owner: JobOwner, delivery: Delivery, suspect: boolean, now: number, leasedAt: number) {
    super(owner.open, delivery, now, leasedAt);
    this.owner = owner;
    this.suspect = suspect;
    const key = owner.open.route.ordering === 'key' ? this.content.key : undefined;
    this.orderKey = typeof key === 'object' ? asBuffer(key).toString('latin1') : key;
  }

  /** It has neither failed nor had to wait. */
  get fresh(): boolean {
    return this.attempts === 0 && this.dueAt === 0;
  }
}
