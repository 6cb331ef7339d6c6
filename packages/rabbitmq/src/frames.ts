import type { Writable } from 'node:stream';
import type { ChannelModel, MessageProperties } from 'amqplib';

// All that reaches below amqplib's public API. If a release of it moves these parts, we carry on without them.

const HEADER_FRAME = Symbol('header frame');

type Decoded = Partial<MessageProperties> & { [HEADER_FRAME]?: Buffer };

interface Internals {
  readonly stream?: Writable;
  readonly unparsed?: { readonly bytes: Buffer };
  recvFrame(): { readonly fields?: Decoded } | false;
}

/** amqplib rounds 64-bit numbers, forgets the width of all numbers and takes every string for UTF-8. The frame does not. */
export function keepHeaderFrames(model: ChannelModel): void {
  const connection = model.connection as unknown as Internals;
  const { unparsed, recvFrame } = connection;
  if (!unparsed) return;
  connection.recvFrame = () => {
    const { bytes } = unparsed;
    const frame = recvFrame.call(connection);
    // It calls itself after reading more from the socket, so the innermost call has the right bytes.
    if (frame !== false && frame.fields?.headers) frame.fields[HEADER_FRAME] ??= bytes;
    return frame;
  };
}

const FLAGS_OFFSET = 19;
const FLAGS_BEFORE_HEADERS = [0x8000, 0x4000];

/** The encoded field table of a received message's headers. */
export function headerBytes(properties: Decoded): Buffer | undefined {
  const frame = properties[HEADER_FRAME];
  if (!frame) return undefined;
  const flags = frame.readUInt16BE(FLAGS_OFFSET);
  let offset = FLAGS_OFFSET + 2;
  for (const flag of FLAGS_BEFORE_HEADERS) if (flags & flag) offset += 1 + frame.readUInt8(offset);
  return frame.subarray(offset + 4, offset + 4 + frame.readUInt32BE(offset));
}

/** amqplib makes a system call for each frame. This makes one for all the frames of a turn of the event loop. */
export function gatherWrites(model: ChannelModel): void {
  const { stream } = model.connection as unknown as Internals;
  if (!stream) return;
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
