import type { Outgoing } from '@redeliver/core/driver';
import type { SqsDelivery } from '../consume/settler.ts';
import type { SideQueue } from '../protocol/side-queue.ts';

/** A stored format: `1 <receive count> <envelope>`, on the topic `retry-<message id>`. */
const NOTE = /^1 (\d+) (.+)$/;

const topicOf = (delivery: SqsDelivery): string => `retry-${delivery.id}`;

/**
 * A FIFO retry must keep its place, so it cannot be a copy. Lambda keeps no memory of it either, and its receive count
 * has also risen behind every failing message ahead of it. So the envelope that a copy would carry waits in a note.
 */
export class FifoAttempts {
  readonly #notes: SideQueue;
  /** The note that was found, by receipt. */
  readonly #noted = new Map<string, string>();

  constructor(notes: SideQueue) {
    this.#notes = notes;
  }

  /** The delivery as its copy would have arrived. A note that is missed adds attempts, and never removes any. */
  async restore(delivery: SqsDelivery, signal: AbortSignal): Promise<SqsDelivery> {
    const notes = delivery.count > 1 ? await this.#notes.read(topicOf(delivery), signal) : [];
    const [latest] = notes
      .map((text) => NOTE.exec(text))
      .filter((match) => match !== null)
      .sort((a, b) => Number(b[1]) - Number(a[1]));
    if (!latest) return delivery;
    const [text, count, envelope] = latest;
    this.#noted.set(delivery.receipt, text);
    return { ...delivery, envelope, count: Math.max(1, delivery.count - Number(count)) };
  }

  /** `received` is the delivery as SQS counted it. */
  async park(received: SqsDelivery, copy: Outgoing, signal: AbortSignal): Promise<void> {
    await this.forget(received, signal);
    await this.#notes.write(topicOf(received), `1 ${received.count} ${copy.envelope}`, signal);
  }

  async forget(delivery: SqsDelivery, signal: AbortSignal): Promise<void> {
    const text = this.#noted.get(delivery.receipt);
    this.#noted.delete(delivery.receipt);
    if (text) await this.#notes.remove(topicOf(delivery), text, signal);
  }
}
