import type { Message } from '@aws-sdk/client-sqs';
import { LOST, RedeliverError, type Result } from '@redeliver/core/driver';
import { MAX_RECEIVE_COUNT, MAX_VISIBILITY_SECONDS } from '../protocol/limits.ts';
import type { Hiding, SqsQueue } from '../protocol/queue.ts';
import { Received } from '../wire.ts';

/** Leaves room for the time that a request takes, since SQS checks its 12 hours when the request arrives. */
const MARGIN_SECONDS = 60;
const STUCK_SECONDS = 30;

const PAST_THE_CAP: Result = {
  status: 'refused',
  cause: new RedeliverError('WAIT_TOO_LONG', 'SQS hides a message for at most 12 hours after it was received.'),
};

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

/** The ways in which a delivery ends, or is kept. Each takes at most 10. */
export class Settler {
  readonly #queue: SqsQueue;

  constructor(queue: SqsQueue) {
    this.#queue = queue;
  }

  ack(deliveries: readonly SqsDelivery[], signal: AbortSignal): Promise<Result[]> {
    const receipts = deliveries.map((delivery) => delivery.receipt);
    return this.#queue.delete(receipts, signal);
  }

  defer(items: readonly { delivery: SqsDelivery; waitMs: number }[], signal: AbortSignal): Promise<Result[]> {
    const hidings = items.map(({ delivery, waitMs }) => {
      // Core adds a millisecond for its clock's rounding. The request takes longer, so that is not worth a whole second.
      const seconds = Math.max(0, Math.ceil((waitMs - 1) / 1000));
      return seconds > secondsLeft(delivery) ? PAST_THE_CAP : { receipt: delivery.receipt, seconds };
    });
    return this.#hide(hidings, signal);
  }

  release(deliveries: readonly SqsDelivery[], signal: AbortSignal): Promise<Result[]> {
    // Past any maxReceiveCount, SQS is not moving the message, and handing it back at once would spin.
    const hidings = deliveries.map(({ receipt, count }) => ({
      receipt,
      seconds: count > MAX_RECEIVE_COUNT ? STUCK_SECONDS : 0,
    }));
    return this.#queue.hide(hidings, signal);
  }

  renew(deliveries: readonly SqsDelivery[], leaseSeconds: number, signal: AbortSignal): Promise<Result[]> {
    const hidings = deliveries.map((delivery) => {
      const seconds = Math.min(leaseSeconds, secondsLeft(delivery));
      return seconds > 0 ? { receipt: delivery.receipt, seconds } : LOST;
    });
    return this.#hide(hidings, signal);
  }

  /** Items that have a result already keep it. */
  async #hide(items: readonly (Hiding | Result)[], signal: AbortSignal): Promise<Result[]> {
    const hidings = items.filter((item) => 'receipt' in item);
    const results = hidings.length > 0 ? await this.#queue.hide(hidings, signal) : [];
    let next = 0;
    return items.map((item) => ('receipt' in item ? (results[next++] as Result) : item));
  }
}

function secondsLeft(delivery: SqsDelivery): number {
  return MAX_VISIBILITY_SECONDS - MARGIN_SECONDS - Math.ceil((performance.now() - delivery.receivedAt) / 1000);
}
