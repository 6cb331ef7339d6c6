import { chunks, groupBy } from '@redeliver/core/internal';
import type { ProducerMessage } from 'pulsar-client';
import { batchedMessage, type MessageMetadata } from './protobuf.ts';

/** The client's default limits on a batch. */
export const BATCH = { count: 1000, bytes: 128 * 1024 };

/** What the broker stores as one unit: a message, or a batch. */
export interface OutgoingEntry {
  /** The places of its messages among those that were given. */
  readonly indexes: readonly number[];
  readonly metadata: MessageMetadata & { batchSize?: number };
  readonly payload: Buffer;
}

/**
 * Packs the messages at `indexes` into entries, and keeps each key's in order. A batch has one key, since a KeyShared
 * subscription gives all of it to one consumer. A delay applies to a whole entry, so a delayed message has its own.
 */
export function packEntries(
  messages: readonly ProducerMessage[],
  indexes: readonly number[],
  batchBytes: number,
): OutgoingEntry[] {
  const at = (index: number): ProducerMessage => messages[index] as ProducerMessage;
  const groups = groupBy(indexes, (index) => {
    const { deliverAt, orderingKey, partitionKey } = at(index);
    return deliverAt === undefined ? (orderingKey ?? partitionKey) : index;
  });
  const entries: OutgoingEntry[] = [];
  for (const group of groups.values()) {
    const first = at(group[0] as number);
    if (group.length === 1) {
      entries.push({ indexes: group, metadata: metadataOf(first), payload: first.data });
      continue;
    }
    const parts = group.map((index) => ({
      index,
      head: batchedMessage.encode(metadataOf(at(index))),
      body: at(index).data,
    }));
    const { partitionKey, orderingKey } = first;
    for (const batch of chunks(parts, {
      count: BATCH.count,
      bytes: batchBytes,
      sizeOf: (part) => bytesInBatch(part),
    })) {
      const payload = joinBatch(batch);
      const metadata = {
        properties: [],
        payloadSize: payload.length,
        partitionKey,
        orderingKey,
        batchSize: batch.length,
      };
      entries.push({ indexes: batch.map(({ index }) => index), metadata, payload });
    }
  }
  return entries;
}

function metadataOf({
  data,
  properties = {},
  partitionKey,
  orderingKey,
  eventTimestamp,
}: ProducerMessage): MessageMetadata {
  return {
    properties: Object.keys(properties).map((key) => ({ key, value: properties[key] as string })),
    payloadSize: data.length,
    partitionKey,
    orderingKey,
    eventTime: eventTimestamp,
  };
}

// A batch is, for each message, the size of its metadata, that metadata, and its body.

interface BatchPart {
  readonly head: Buffer;
  readonly body: Buffer;
}

const bytesInBatch = ({ head, body }: BatchPart): number => 4 + head.length + body.length;

function joinBatch(parts: readonly BatchPart[]): Buffer {
  const batch = Buffer.allocUnsafe(parts.reduce((sum, part) => sum + bytesInBatch(part), 0));
  let at = 0;
  for (const part of parts) {
    batch.set(part.head, batch.writeUInt32BE(part.head.length, at));
    at += bytesInBatch(part);
    batch.set(part.body, at - part.body.length);
  }
  return batch;
}

export function metadataInBatch(batch: Buffer): MessageMetadata[] {
  const all: MessageMetadata[] = [];
  for (let at = 0; at < batch.length; ) {
    const bodyAt = at + 4 + batch.readUInt32BE(at);
    const metadata = batchedMessage.decode(batch.subarray(at + 4, bodyAt));
    all.push(metadata);
    at = bodyAt + metadata.payloadSize;
  }
  return all;
}
