import type { Outgoing } from '@redeliver/core/driver';
import type { SqsDelivery } from '../consume/settler.ts';
import type { Records } from '../protocol/records.ts';

/** A stored format: `1 <receive count> <envelope>`, on the topic `retry-<message id>`. */
const RECORD = /^1 (\d+) (.+)$/;

const topicOf = (delivery: SqsDelivery): string => `retry-${delivery.id}`;

/**
 * A FIFO retry must keep its place, so it cannot be a copy. Lambda keeps no memory of it either, and its receive count
 * has also risen behind every failing message ahead of it. So the envelope that a copy would carry waits in a record.
 */
export class FifoAttempts {
  readonly #records: Records;
  /** The topics that had a record when this invocation looked. */
  readonly #found = new Set<string>();

  constructor(records: Records) {
    this.#records = records;
  }

  /** The delivery as its copy would have arrived. */
  async restore(delivery: SqsDelivery, signal: AbortSignal): Promise<SqsDelivery> {
    const texts = delivery.count > 1 ? await this.#records.read(topicOf(delivery), signal) : [];
    const [latest] = texts
      .map((text) => RECORD.exec(text))
      .filter((match) => match !== null)
      .sort((a, b) => Number(b[1]) - Number(a[1]));
    if (!latest) return delivery;
    const [, count, envelope] = latest;
    this.#found.add(topicOf(delivery));
    return { ...delivery, envelope, count: Math.max(1, delivery.count - Number(count)) };
  }

  /** `received` is the delivery as SQS counted it. */
  async save(received: SqsDelivery, copy: Outgoing, signal: AbortSignal): Promise<void> {
    await this.#records.update(topicOf(received), () => [`1 ${received.count} ${copy.envelope}`], signal);
  }

  async forget(delivery: SqsDelivery, signal: AbortSignal): Promise<void> {
    if (this.#found.delete(topicOf(delivery))) await this.#records.update(topicOf(delivery), () => [], signal);
  }
}
