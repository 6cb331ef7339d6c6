import { isUtf8 } from 'node:buffer';
import type { Socket } from 'node:net';
import { RedeliverError } from '@redeliver/core/driver';
import type { Channel, ChannelModel, MessageProperties } from 'amqplib';
import { locateProperty } from './frames.ts';

// All that reaches below amqplib's public API. It is why we depend on one exact version of it.

const HEADER_FRAME = Symbol('header frame');
const TICKS_PER_HEARTBEAT = 4;

type Decoded = Partial<MessageProperties> & { [HEADER_FRAME]?: Buffer };

interface Internals {
  readonly channelMax: number;
  readonly frameMax: number;
  /** In seconds. 0 is none. */
  readonly heartbeat: number;
  readonly stream: Socket;
  readonly unparsed: { readonly bytes: Buffer };
  readonly channels: readonly { readonly buffer: { write(frames: Buffer): boolean } }[];
  /** Only a header frame has a size. */
  recvFrame(): { readonly size?: number; readonly fields: Decoded } | false;
}

/** Throws if the parts are not where we look for them, as when a package manager was told to use another version. */
function internalsOf(model: ChannelModel | Channel): Internals {
  const connection = model.connection as unknown as Partial<Internals>;
  const { channelMax, frameMax, heartbeat, stream, unparsed, channels, recvFrame } = connection;
  if (![channelMax, frameMax, heartbeat, stream, unparsed?.bytes, channels, recvFrame].includes(undefined))
    return connection as Internals;
  throw new RedeliverError(
    'UNSUPPORTED',
    'The RabbitMQ driver needs its own amqplib 2.4.4. Remove the override that replaces it.',
  );
}

export const socketOf = (model: ChannelModel): Socket => internalsOf(model).stream;

export const channelMax = (model: ChannelModel): number => internalsOf(model).channelMax;

/**
 * Ends the connection once the server has been silent for a little longer than a heartbeat, in which it always sends
 * something. amqplib waits for up to three, so leaving a frozen node would take longer than a lease.
 */
export function dropWhenSilent(model: ChannelModel): void {
  const { stream, heartbeat } = internalsOf(model);
  if (heartbeat === 0) return;
  // It counts ticks and not time, so a blocked event loop is not taken for a silent server.
  let [bytesRead, silentTicks] = [0, 0];
  const timer = setInterval(
    () => {
      silentTicks = stream.bytesRead === bytesRead ? silentTicks + 1 : 0;
      bytesRead = stream.bytesRead;
      if (silentTicks > TICKS_PER_HEARTBEAT) stream.destroy(new Error('Heartbeat timeout'));
    },
    (heartbeat * 1000) / TICKS_PER_HEARTBEAT,
  ).unref();
  stream.once('close', () => clearInterval(timer));
}

/** amqplib rounds 64-bit numbers, forgets the width of all numbers and takes every string for UTF-8. The frame does not. */
export function keepHeaderFrames(model: ChannelModel): void {
  const connection = internalsOf(model);
  const { unparsed, recvFrame } = connection;
  connection.recvFrame = () => {
    const { bytes } = unparsed;
    const frame = recvFrame.call(connection);
    // It calls itself after reading more from the socket, so the innermost call has the right bytes.
    if (frame !== false && frame.size !== undefined) frame.fields[HEADER_FRAME] ??= bytes;
    return frame;
  };
}

/** The encoded field table of a received message's headers. */
export function headerBytes(properties: Decoded): Buffer | undefined {
  const frame = properties[HEADER_FRAME];
  return frame && locateProperty(frame, 'headers');
}

/** The bytes of a received text property, if they are not UTF-8. */
export function binaryText(properties: Decoded, name: keyof MessageProperties): Buffer | undefined {
  const text: unknown = properties[name];
  const frame = properties[HEADER_FRAME];
  const bytes = typeof text === 'string' && text.includes('\ufffd') && frame && locateProperty(frame, name);
  return bytes && !isUtf8(bytes) ? Buffer.from(bytes) : undefined;
}

export interface FrameSink {
  /** The number that its frames must carry. */
  readonly channel: number;
  readonly frameMax: number;
  write(frames: Buffer): void;
}

/** Sends encoded frames on an open channel, in order with amqplib's own. It must not be used once that has closed. */
export function frameSinkOf(channel: Channel): FrameSink {
  const { ch } = channel as unknown as { ch: number };
  const { channels, frameMax } = internalsOf(channel);
  const outbox = channels[ch]?.buffer;
  if (!outbox) throw new Error('the channel was closed');
  return { channel: ch, frameMax, write: (frames) => outbox.write(frames) };
}

/** amqplib makes a system call for each frame. This makes one for all the frames of a turn of the event loop. */
export function gatherWrites(model: ChannelModel): void {
  const { stream } = internalsOf(model);
  const write = stream.write.bind(stream);
  const uncork = stream.uncork.bind(stream);
  stream.write = (frame: Buffer): boolean => {
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(uncork);
    }
    return write(frame);
  };
}
