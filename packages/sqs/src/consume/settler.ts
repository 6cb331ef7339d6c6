import type { Message } from '@aws-sdk/client-sqs';
import { LOST, RedeliverError, type Result } from '@redeliver/core/driver';
import { MAX_RECEIVE_COUNT, MAX_VISIBILITY_SECONDS } from '../protocol/limits.ts';
import type { SqsQueue, VisibilityChange } from '../protocol/queue.ts';
import { Received } from '../wire.ts';
import { DELETED, type Duplicates } from './duplicates.ts';

/** Leaves room for the time that a request takes, since SQS checks its 12 hours when the request arrives. */
const MARGIN_SECONDS = 60;
/** The pause for a rejected message that SQS does not move. */
const STUCK_SECONDS = 30;

const PAST_THE_CAP: Result = {
  status: 'refused',
  cause: new RedeliverError('WAIT_TOO_LONG', 'SQS hides a message for at most 12 hours after it was received.'),
};

/**
 * A message that waits invisibly is in flight, and at about 120,000 of those SQS delivers nothing more. With waits this
 * short that takes 12,000 failures a second. A longer wait is a delayed copy, which is not in flight.
 */
const LONGEST_IN_PLACE_SECONDS = 10;
const BETTER_AS_A_COPY: Result = {
  status: 'refused',
  cause: new RedeliverError(
    'WAIT_TOO_LONG',
    'A long wait in place would count against the limit on messages in flight.',
  ),
};
/** Room that a copy needs beside its body, for the envelope and the attributes. */
const COPY_ROOM_BYTES = 16 * 1024;

export interface SettlerOptions {
  /** The queue's size limit, if core may retry by sending a copy. */
  readonly copyLimitBytes?: number | undefined;
  readonly duplicates?: Duplicates | undefined;
}

export class SqsDelivery extends Received {
  /** No later than SQS received it, by `performance.now()`. */
  readonly receivedAt: number;
  readonly raw: unknown;

  constructor(message: Message, receivedAt: number, raw: unknown = message) {
    super(message);
    this.raw = raw;
    this.receivedAt = receivedAt;
  }
}

/** Deletes deliveries, or changes their visibility. Each method takes at most 10. */
export class Settler {
  readonly #queue: SqsQueue;
  readonly #largestCopiedBody: number;
  readonly #duplicates: Duplicates | undefined;

  constructor(queue: SqsQueue, { copyLimitBytes = 0, duplicates }: SettlerOptions = {}) {
    this.#queue = queue;
    this.#largestCopiedBody = copyLimitBytes - Math.min(COPY_ROOM_BYTES, copyLimitBytes / 2);
    this.#duplicates = duplicates;
  }

  ack(deliveries: readonly SqsDelivery[], signal: AbortSignal): Promise<Result[]> {
    const receipts = deliveries.map((delivery) => this.#receiptOf(delivery));
    for (const { id } of deliveries) this.#duplicates?.remember(id, DELETED);
    return this.#queue.delete(receipts, signal);
  }

  defer(items: readonly { delivery: SqsDelivery; waitMs: number }[], signal: AbortSignal): Promise<Result[]> {
    const changes = items.map(({ delivery, waitMs }) => {
      // Core adds a millisecond for its clock's rounding. The request takes longer, so that is not worth a whole second.
      const seconds = Math.max(0, Math.ceil((waitMs - 1) / 1000));
      if (seconds > LONGEST_IN_PLACE_SECONDS && delivery.body.length < this.#largestCopiedBody) return BETTER_AS_A_COPY;
      return seconds > secondsLeft(delivery) ? PAST_THE_CAP : this.#waitFor(delivery, seconds);
    });
    return this.#changeVisibility(changes, signal);
  }

  release(deliveries: readonly SqsDelivery[], signal: AbortSignal): Promise<Result[]> {
    // Past any maxReceiveCount, SQS is not moving the message, and handing it back at once would spin.
    const changes = deliveries.map((each) => this.#waitFor(each, each.count > MAX_RECEIVE_COUNT ? STUCK_SECONDS : 0));
    return this.#queue.changeVisibility(changes, signal);
  }

  async renew(deliveries: readonly SqsDelivery[], leaseSeconds: number, signal: AbortSignal): Promise<Result[]> {
    const askedAt = performance.now();
    const changes = deliveries.map((delivery) => {
      const seconds = Math.min(leaseSeconds, secondsLeft(delivery));
      return seconds > 0 ? { receipt: this.#receiptOf(delivery), seconds } : LOST;
    });
    const results = await this.#changeVisibility(changes, signal);
    for (const [index, delivery] of deliveries.entries()) {
      const held = this.#duplicates?.held(delivery);
      if (held && results[index]?.status === 'done')
        held.until = askedAt + (changes[index] as VisibilityChange).seconds * 1000;
    }
    return results;
  }

  #receiptOf(delivery: SqsDelivery): string {
    return this.#duplicates?.held(delivery)?.receipt ?? delivery.receipt;
  }

  /** The wait is remembered before the call is made, since the message may be back before the answer is. */
  #waitFor(delivery: SqsDelivery, seconds: number): VisibilityChange {
    const receipt = this.#receiptOf(delivery);
    this.#duplicates?.remember(delivery.id, { is: 'waiting', until: performance.now() + seconds * 1000 });
    return { receipt, seconds };
  }

  /** Items that have a result already keep it. */
  async #changeVisibility(items: readonly (VisibilityChange | Result)[], signal: AbortSignal): Promise<Result[]> {
    const changes = items.filter((item) => 'receipt' in item);
    const results = changes.length > 0 ? await this.#queue.changeVisibility(changes, signal) : [];
    let next = 0;
    return items.map((item) => ('receipt' in item ? (results[next++] as Result) : item));
  }
}

function secondsLeft(delivery: SqsDelivery): number {
  return MAX_VISIBILITY_SECONDS - MARGIN_SECONDS - Math.ceil((performance.now() - delivery.receivedAt) / 1000);
}
