import type { Outgoing } from '@redeliver/core/driver';
import type { SqsDelivery } from '../consume/settler.ts';
import type { Records } from '../protocol/records.ts';

/** A stored format: `1 <receive count> <envelope>`, under the key `retry-<message id>`. */
const RECORD = /^1 (\d+) (.+)$/;

const recordKeyOf = (delivery: SqsDelivery): string => `retry-${delivery.id}`;

/**
 * Counts a FIFO message's attempts under Lambda. The retry cannot be a copy, which would lose its place, and memory does
 * not outlast an invocation. The receive count is no use either, since it also rises whenever a message ahead of it fails.
 * So the envelope that a copy would carry is stored in the shared records.
 */
export class FifoAttempts {
  readonly #records: Records;
  /** The keys that had a record when this invocation looked. */
  readonly #found = new Set<string>();

  constructor(records: Records) {
    this.#records = records;
  }

  /** The delivery as its copy would have arrived. */
  async restore(delivery: SqsDelivery, signal: AbortSignal): Promise<SqsDelivery> {
    const texts = delivery.count > 1 ? await this.#records.read(recordKeyOf(delivery), signal) : [];
    const [latest] = texts
      .map((text) => RECORD.exec(text))
      .filter((match) => match !== null)
      .sort((a, b) => Number(b[1]) - Number(a[1]));
    if (!latest) return delivery;
    const [, count, envelope] = latest;
    this.#found.add(recordKeyOf(delivery));
    return { ...delivery, envelope, count: Math.max(1, delivery.count - Number(count)) };
  }

  /** `received` is the delivery as SQS counted it. */
  async save(received: SqsDelivery, copy: Outgoing, signal: AbortSignal): Promise<void> {
    await this.#records.update(recordKeyOf(received), () => [`1 ${received.count} ${copy.envelope}`], signal);
  }

  async forget(delivery: SqsDelivery, signal: AbortSignal): Promise<void> {
    if (this.#found.delete(recordKeyOf(delivery))) await this.#records.update(recordKeyOf(delivery), () => [], signal);
  }
}
