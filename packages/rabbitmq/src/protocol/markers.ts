import { randomUUID } from 'node:crypto';
import { abortable } from '@redeliver/core/driver';
import type { Channel, Message, Options } from 'amqplib';
import { type Connection, closeChannel } from '../connection.ts';
import { MAX_MARKERS } from '../topology/plan.ts';

/**
 * Adds an empty message to a group's marks queue, and passes all with the same `correlationId` to `use`, which may ack
 * them. The queue has a single active consumer, so only one caller reads it at a time, and a caller that reaches its own
 * marker has seen every earlier one. Closing the channel puts back those that were not acked.
 */
export async function addAndRead<T>(
  connection: Connection,
  queue: string,
  marker: Options.Publish & { readonly type: string; readonly correlationId: string },
  signal: AbortSignal,
  use: (markers: Message[], channel: Channel) => T,
): Promise<T> {
  connection.throwIfBlocked();
  const messageId = randomUUID();
  const markers: Message[] = [];
  let end: (failure?: unknown) => void = () => {};
  const ended = new Promise<unknown>((resolve) => {
    end = resolve;
  });
  const channel = await connection.channel(end);
  const read = (message: Message | null): void => {
    if (message?.properties.correlationId === marker.correlationId) markers.push(message);
    if (message?.properties.messageId === messageId) end();
  };
  try {
    await abortable(Promise.all([channel.prefetch(2 * MAX_MARKERS), channel.consume(queue, read)]), signal);
    // A quorum queue delivers only what it has committed, so seeing the marker confirms it.
    channel.sendToQueue(queue, Buffer.alloc(0), { ...marker, messageId, persistent: true });
    const failure = await abortable(ended, signal);
    if (failure) throw failure;
    return use(markers, channel);
  } finally {
    await abortable(closeChannel(channel), signal);
  }
}
