import type { Consumer, MessageId } from 'pulsar-client';
import { batchIdOf, batchSizeOf } from '../protocol/client-internals.ts';
import { compareEntries } from '../protocol/position.ts';
import type { PulsarDelivery } from './delivery.ts';
import { ACK_GATHER_MS } from './timing.ts';

/** A producer's batch, of which some messages have been acknowledged. */
interface OpenBatch {
  readonly first: PulsarDelivery;
  readonly size: number;
  /** Indexes in the batch, so that a message that came twice counts once. */
  readonly acknowledged: Set<number>;
  /** Those that the client does not have yet. */
  readonly unsent: MessageId[];
  readonly timer: NodeJS.Timeout;
}

/** An ack fails only on a consumer that has closed, and the broker has then taken the message back. */
const ignore = (): void => {};

/**
 * An ack is the client's most expensive call, so the acks of a producer's batch are gathered for a moment, and a complete
 * batch takes one call. That adds little to the 100 ms for which the client itself groups acks.
 */
export class Acks {
  /** By ledger and entry: no two topics share a ledger. */
  readonly #batches = new Map<string, OpenBatch>();

  add(deliveries: readonly PulsarDelivery[]): void {
    let batch: OpenBatch | undefined;
    for (const delivery of deliveries) {
      const { consumer, messageId, position } = delivery;
      // A whole batch's id names no topic, so on a partitioned one the client could not route its ack.
      if (position.index < 0 || position.partition >= 0) {
        send(consumer, messageId);
        continue;
      }
      if (!batch || compareEntries(batch.first.position, position) !== 0) batch = this.#batchOf(delivery);
      batch.unsent.push(messageId);
      if (batch.acknowledged.add(position.index).size < batch.size) continue;
      this.#forget(batch);
      send(consumer, batch.size === 1 ? messageId : batchIdOf(messageId));
      batch = undefined;
    }
  }

  flush(): void {
    for (const batch of this.#batches.values()) {
      sendSingly(batch);
      this.#forget(batch);
    }
  }

  #batchOf(first: PulsarDelivery): OpenBatch {
    const open = this.#batches.get(keyOf(first));
    if (open) return open;
    // While acks keep coming the batch stays open, so that its last ones still take one call.
    const timer = setInterval(() => (batch.unsent.length > 0 ? sendSingly(batch) : this.#forget(batch)), ACK_GATHER_MS);
    const batch: OpenBatch = { first, size: batchSizeOf(first.messageId), acknowledged: new Set(), unsent: [], timer };
    this.#batches.set(keyOf(first), batch);
    return batch;
  }

  #forget({ first, timer }: OpenBatch): void {
    clearInterval(timer);
    this.#batches.delete(keyOf(first));
  }
}

function sendSingly({ first, unsent }: OpenBatch): void {
  for (const id of unsent.splice(0)) send(first.consumer, id);
}

function keyOf({ position }: PulsarDelivery): string {
  return `${position.ledger}:${position.entry}`;
}

function send(consumer: Consumer, id: MessageId): void {
  consumer.acknowledgeId(id).catch(ignore);
}
