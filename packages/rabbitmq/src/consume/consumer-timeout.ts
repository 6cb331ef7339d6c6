import { RedeliverError } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import type { ConsumedDelivery } from './queue-consumer.ts';

/** The running handlers should end within this share of the timeout. */
const SAFE_SHARE = 0.8;

/**
 * Tells when an ordered consumer is about to reach the server's consumer timeout, which also counts a delivery's time in
 * prefetch. An ordered consumer can neither lower its prefetch nor return single messages, so it has to return them all.
 */
export class ConsumerTimeout {
  readonly #timeoutMs: number;
  /** Oldest first. */
  readonly #unsettled = new Set<ConsumedDelivery>();
  /** When the oldest delivery was last settled, in monotonic time. */
  #advancedAt = 0;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  received(deliveries: readonly ConsumedDelivery[]): void {
    for (const delivery of deliveries) this.#unsettled.add(delivery);
  }

  /**
   * If it is time to return all deliveries, gives the milliseconds that are left. That is only ever just after the oldest
   * was settled, so the oldest has the whole timeout for its retries, and the queue always advances.
   */
  settled(deliveries: readonly ConsumedDelivery[]): number | undefined {
    const [before] = this.#unsettled;
    for (const delivery of deliveries) this.#unsettled.delete(delivery);
    const [oldest] = this.#unsettled;
    if (!before || oldest === before) return undefined;
    const now = performance.now();
    const tookMs = now - Math.max(this.#advancedAt, before.arrivedAt);
    this.#advancedAt = now;
    const heldMs = oldest ? now - oldest.arrivedAt : 0;
    // The next chance comes one message later, and by then the handler of a second one has started.
    const neededMs = heldMs + 2 * Math.min(tookMs, heldMs);
    return neededMs > this.#timeoutMs * SAFE_SHARE ? Math.max(0, this.#timeoutMs - heldMs) : undefined;
  }

  explain(queue: string): RedeliverError {
    return new RedeliverError(
      'BROKER_ERROR',
      `The messages prefetched from "${queue}" would not all run within its consumer timeout of ${formatMs(this.#timeoutMs)}, ` +
        'so they go back to the queue, in order. That counts against its delivery limit. Raise the concurrency, or ' +
        'give the queue a longer consumer-timeout by policy and set consumerTimeout to match.',
    );
  }
}
