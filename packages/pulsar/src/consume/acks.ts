import type { Consumer, MessageId } from 'pulsar-client';
import { batchIdOf, batchSizeOf } from '../protocol/client-internals.ts';
import { compareEntries } from '../protocol/position.ts';
import type { PulsarDelivery } from './delivery.ts';
import { ACK_GATHER_MS } from './timing.ts';

interface Gathered {
  readonly first: PulsarDelivery;
  readonly size: number;
  /** By index in the batch, so that a message that came twice counts once. */
  readonly ids: Map<number, MessageId>;
}

/** An ack fails only on a consumer that has closed, and the broker has then taken the message back. */
const ignore = (): void => {};

/**
 * An ack is the most expensive call of the client, so those for a producer's batch are gathered for a moment, and a batch that
 * is complete takes one. The client then holds them for longer than we do.
 */
export class Acks {
  /** By ledger and entry: no two topics share a ledger. */
  readonly #batches = new Map<string, Gathered>();
  #timer: NodeJS.Timeout | undefined;

  add(deliveries: readonly PulsarDelivery[]): void {
    let batch: Gathered | undefined;
    for (const delivery of deliveries) {
      const { consumer, messageId, position } = delivery;
      // An id that we make names no topic, so the client could not find the consumer of its partition.
      if (position.index < 0 || position.partition >= 0) {
        send(consumer, messageId);
        continue;
      }
      if (!batch || compareEntries(batch.first.position, position) !== 0) batch = this.#batchOf(delivery);
      if (batch.ids.set(position.index, messageId).size < batch.size) continue;
      this.#batches.delete(keyOf(delivery));
      send(consumer, batch.size === 1 ? messageId : batchIdOf(messageId));
      batch = undefined;
    }
    if (this.#batches.size > 0) this.#timer ??= setTimeout(() => this.flush(), ACK_GATHER_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const { first, ids } of this.#batches.values()) for (const id of ids.values()) send(first.consumer, id);
    this.#batches.clear();
  }

  #batchOf(delivery: PulsarDelivery): Gathered {
    const key = keyOf(delivery);
    const batch = this.#batches.get(key) ?? { first: delivery, size: batchSizeOf(delivery.messageId), ids: new Map() };
    this.#batches.set(key, batch);
    return batch;
  }
}

function keyOf({ position }: PulsarDelivery): string {
  return `${position.ledger}:${position.entry}`;
}

function send(consumer: Consumer, id: MessageId): void {
  consumer.acknowledgeId(id).catch(ignore);
}
