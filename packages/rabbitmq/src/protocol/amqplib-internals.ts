import { isUtf8 } from 'node:buffer';
import type { Writable } from 'node:stream';
import { type Channel, type ChannelModel, IllegalOperationError, type MessageProperties, type Options } from 'amqplib';

// All that reaches below amqplib's public API. If a release of it moves the parts that we read, we carry on without them.

const HEADER_FRAME = Symbol('header frame');

type Decoded = Partial<MessageProperties> & { [HEADER_FRAME]?: Buffer };

interface Internals {
  readonly stream?: Writable;
  readonly unparsed?: { readonly bytes: Buffer };
  readonly channels: readonly { readonly buffer: { write(frames: Buffer): boolean } }[];
  /** Only a header frame has a size. */
  recvFrame(): { readonly size?: number; readonly fields: Decoded } | false;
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
    if (frame !== false && frame.size !== undefined) frame.fields[HEADER_FRAME] ??= bytes;
    return frame;
  };
}

const HEADER_FRAME_TYPE = 2;
const FRAME_OVERHEAD_BYTES = 8;
const FLAGS_OFFSET = 19;
/** In the order of their flags, each with its size. One without a size follows its length. */
const LAYOUT: readonly (readonly [name: string, size?: number])[] = [
  ['contentType'],
  ['contentEncoding'],
  ['headers'],
  ['deliveryMode', 1],
  ['priority', 1],
  ['correlationId'],
  ['replyTo'],
  ['expiration'],
  ['messageId'],
  ['timestamp', 8],
  ['type'],
  ['userId'],
  ['appId'],
  ['clusterId'],
];

/** The bytes of one property, in the memory of the header frame that `frame` starts with. */
function locate(frame: Buffer, property: string): Buffer | undefined {
  const flags = frame.readUInt16BE(FLAGS_OFFSET);
  let at = FLAGS_OFFSET + 2;
  for (const [index, [name, size]] of LAYOUT.entries()) {
    if (!(flags & (0x8000 >> index))) continue;
    const start = size ? at : at + (name === 'headers' ? 4 : 1);
    at = start + (size ?? frame.readUIntBE(at, start - at));
    if (name === property) return frame.subarray(start, at);
  }
  return undefined;
}

/** The encoded field table of a received message's headers. */
export function headerBytes(properties: Decoded): Buffer | undefined {
  const frame = properties[HEADER_FRAME];
  return frame && locate(frame, 'headers');
}

/** The bytes of a received text property, if they are not UTF-8. */
export function binaryText(properties: Decoded, name: keyof MessageProperties): Buffer | undefined {
  const text: unknown = properties[name];
  const frame = properties[HEADER_FRAME];
  const bytes = typeof text === 'string' && text.includes('\ufffd') && frame && locate(frame, name);
  return bytes && !isUtf8(bytes) ? Buffer.from(bytes) : undefined;
}

/** amqplib takes only text for a text property. So `publish` gets filler, which the bytes replace in the encoded frame. */
export function publishBinary(channel: Channel, options: object, publish: (options: Options.Publish) => void): void {
  const binary = Object.entries(options).filter((entry): entry is [string, Buffer] => Buffer.isBuffer(entry[1]));
  const { ch, connection } = channel as unknown as { ch: number; connection: Internals };
  const outbox = connection.channels[ch]?.buffer;
  if (!outbox) throw new IllegalOperationError('Channel closed');
  const { write } = outbox;
  outbox.write = (frames) => {
    for (let at = 0; at < frames.length; at += FRAME_OVERHEAD_BYTES + frames.readUInt32BE(at + 3)) {
      if (frames[at] !== HEADER_FRAME_TYPE) continue;
      for (const [name, bytes] of binary) locate(frames.subarray(at), name)?.set(bytes);
    }
    return write.call(outbox, frames);
  };
  try {
    publish({ ...options, ...Object.fromEntries(binary.map(([name, bytes]) => [name, '-'.repeat(bytes.length)])) });
  } finally {
    outbox.write = write;
  }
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
