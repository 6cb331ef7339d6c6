import { randomUUID } from 'node:crypto';
import { abortable, type Delivery, type Marks } from '@redeliver/core/driver';
import type { Lazy } from '@redeliver/core/internal';
import type { Channel, Message } from 'amqplib';
import { type Connection, closeChannel } from '../connection.ts';

/** The marks queue drops its oldest markers beyond this, so one consumer can always hold them all. */
export const MAX_MARKERS = 1000;

/** A stored format: a marker has no body, this `type`, the fingerprint as `correlationId`, and its run as `appId`. */
const MARK = 'mark.v1';

/**
 * Crash markers are messages in a queue with a single active consumer, so consuming it is a lock: whoever reads as far as
 * a marker of their own has seen every earlier one, and closing the channel puts back those that were not acked.
 */
export function crashMarkers<D extends Delivery>(
  publishing: Lazy<Connection>,
  queue: string,
  flushAcks: () => Promise<unknown>,
): Marks<D> {
  // An `add` that is repeated after a timeout may leave two markers, which must count as none of the earlier runs.
  const runs = new WeakMap<D, string>();

  async function visit<T>(
    marker: { type: string; correlationId: string; appId?: string },
    signal: AbortSignal,
    use: (markers: Message[], channel: Channel) => T,
  ): Promise<T> {
    const connection = await publishing.get(signal);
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

  return {
    async add(delivery, fingerprint, signal) {
      const run = runs.get(delivery) ?? randomUUID();
      runs.set(delivery, run);
      await abortable(flushAcks(), signal);
      return visit({ type: MARK, correlationId: fingerprint, appId: run }, signal, (markers) => {
        const marks = markers.filter(({ properties }) => properties.type === MARK);
        return new Set(marks.map(({ properties }) => properties.appId)).size - 1;
      });
    },
    clear: (_delivery, fingerprint, signal) =>
      visit({ type: 'clear.v1', correlationId: fingerprint }, signal, (markers, channel) => {
        for (const marker of markers) channel.ack(marker);
      }),
  };
}
