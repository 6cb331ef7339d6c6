import type { Consumer, ConsumerConfig, Message } from 'pulsar-client';

export const LARGEST_FETCH = 500;
export const FETCH_BYTES = 8 * 1024 * 1024;

/** The consumer settings that `fetchSome` needs, for batches of at most `size`. */
export function fetching(size: number): Pick<ConsumerConfig, 'receiverQueueSize' | 'batchReceivePolicy'> {
  return {
    receiverQueueSize: 2 * size,
    batchReceivePolicy: { maxNumMessages: size, maxNumBytes: FETCH_BYTES, timeoutMs: 1 },
  };
}

/**
 * What the client has buffered, or else the next message, however long that takes. It rejects when the consumer closes.
 * A timed `receive` or a Reader would each block a thread of Node's pool instead.
 */
export async function fetchSome(consumer: Consumer): Promise<Message[]> {
  const buffered = await consumer.batchReceive();
  return buffered.length > 0 ? buffered : [await consumer.receive()];
}
