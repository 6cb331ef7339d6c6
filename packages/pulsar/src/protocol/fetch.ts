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
 * What the client has buffered, or else the next message, however long that takes. It goes on until it has `wanted`, but
 * only while more keep coming. It rejects when the consumer closes. A timed `receive` or a Reader would each block a thread
 * of Node's pool instead.
 */
export async function fetchSome(consumer: Consumer, wanted = 1): Promise<Message[]> {
  const messages = await consumer.batchReceive();
  if (messages.length === 0) messages.push(await consumer.receive());
  while (messages.length < wanted) {
    const more = await consumer.batchReceive();
    if (more.length === 0) break;
    messages.push(...more);
  }
  return messages;
}
