import { type Headers, RedeliverError, tooLarge } from '@redeliver/core/driver';
import type { ByteWriter } from './byte-writer.ts';
import { writeTable } from './field-table.ts';

// The AMQP 0-9-1 frames of a message. amqplib's encoder takes no bytes for a text property, and allocates four buffers
// for each message.

/** In the order of their flags, each with its size. One without a size follows its length. */
const PROPERTIES = [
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
] as const satisfies readonly (readonly [name: string, size?: number])[];

export type PropertyName = (typeof PROPERTIES)[number][0];
export type Properties = { [Name in PropertyName]?: Name extends 'headers' ? Headers : string | Uint8Array | number };

export interface Publication {
  readonly routingKey: string;
  readonly body: Uint8Array;
  readonly properties: Properties;
}

export interface FrameTarget {
  readonly channel: number;
  readonly frameMax: number;
  readonly exchange: Uint8Array;
}

export const PERSISTENT = 2;
const FRAME = { method: 1, header: 2, body: 3, end: 0xce, overheadBytes: 8 };
const BASIC_CLASS = 60;
const PUBLISH_METHOD = 40;
const MANDATORY = 1;
const FIRST_FLAG = 0x8000;
const FLAGS_OFFSET = 19;
/** amqplib cannot publish more, so a consumer that uses it could not forward a larger message. */
const MAX_HEADER_BYTES = 2 ** 16;

/** Appends a mandatory `basic.publish` with its content. If AMQP cannot hold the message, it appends nothing and throws. */
export function writePublish(out: ByteWriter, to: FrameTarget, { routingKey, body, properties }: Publication): void {
  const before = out.length;
  try {
    let frame = beginFrame(out, FRAME.method, to);
    out.uint(BASIC_CLASS, 2);
    out.uint(PUBLISH_METHOD, 2);
    out.uint(0, 2);
    out.sized(to.exchange, 1);
    out.sized(routingKey, 1);
    out.uint(MANDATORY, 1);
    endFrame(out, frame);

    frame = beginFrame(out, FRAME.header, to);
    out.uint(BASIC_CLASS, 2);
    out.uint(0, 2);
    writeUint64(out, body.length);
    writeProperties(out, properties);
    endFrame(out, frame);
  } catch (cause) {
    out.length = before;
    if (cause instanceof RedeliverError) throw cause;
    throw new RedeliverError('INVALID_MESSAGE', `AMQP cannot hold the message: ${(cause as Error).message}.`, {
      cause,
    });
  }
  const maxBytes = to.frameMax - FRAME.overheadBytes;
  for (let at = 0; at < body.length; at += maxBytes) {
    const frame = beginFrame(out, FRAME.body, to);
    out.bytes(body.length <= maxBytes ? body : body.subarray(at, at + maxBytes));
    endFrame(out, frame);
  }
}

function beginFrame(out: ByteWriter, type: number, { channel }: FrameTarget): number {
  out.uint(type, 1);
  out.uint(channel, 2);
  return out.begin(4);
}

function endFrame(out: ByteWriter, start: number): void {
  out.end(start, 4);
  out.uint(FRAME.end, 1);
}

function writeUint64(out: ByteWriter, value: number): void {
  out.uint(Math.floor(value / 2 ** 32), 4);
  out.uint(value % 2 ** 32, 4);
}

function writeProperties(out: ByteWriter, properties: Properties): void {
  let flags = 0;
  for (let index = 0; index < PROPERTIES.length; index++) {
    if (properties[PROPERTIES[index]?.[0] as PropertyName] !== undefined) flags |= FIRST_FLAG >> index;
  }
  out.uint(flags, 2);
  for (let index = 0; index < PROPERTIES.length; index++) {
    if (!(flags & (FIRST_FLAG >> index))) continue;
    const [name, size] = PROPERTIES[index] as (typeof PROPERTIES)[number];
    const value = properties[name];
    if (size === 8) writeUint64(out, value as number);
    else if (size) out.uint(value as number, size);
    else if (name !== 'headers') out.sized(value as string | Uint8Array, 1);
    else {
      const start = out.length;
      writeTable(out, value as Headers);
      if (out.length - start > MAX_HEADER_BYTES) throw tooLarge('the 64 KiB that its headers may take');
    }
  }
}

/** The bytes of one property, in the memory of the header frame that `frame` starts with. */
export function locateProperty(frame: Buffer, property: PropertyName): Buffer | undefined {
  const flags = frame.readUInt16BE(FLAGS_OFFSET);
  let at = FLAGS_OFFSET + 2;
  for (const [index, [name, size]] of PROPERTIES.entries()) {
    if (!(flags & (FIRST_FLAG >> index))) continue;
    const start = size ? at : at + (name === 'headers' ? 4 : 1);
    at = start + (size ?? frame.readUIntBE(at, start - at));
    if (name === property) return frame.subarray(start, at);
  }
  return undefined;
}
