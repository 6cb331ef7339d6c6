import protobuf, { type Reader } from 'protobufjs/minimal.js';
import { MESSAGE, PROPERTY, SYSTEM, skip, TIMESTAMP } from './protobuf.ts';
import { model } from './stubs.ts';

const NO_BYTES = Buffer.alloc(0);

/** The fields of a received message that the driver uses. Times are epoch milliseconds, or 0 if absent. */
export interface ProxyMessage {
  id: string;
  readonly keys: string[];
  group: string | undefined;
  tag: string | undefined;
  handle: string;
  deliveries: number;
  compressed: boolean;
  bornAt: number;
  storedAt: number;
  deliverAt: number;
  readonly properties: [name: string, value: string][];
  body: Buffer;
}

/** Reads the length of a nested message, and returns where that ends. */
const endOf = (reader: Reader): number => reader.uint32() + reader.pos;

export function readProxyMessage(bytes: Buffer): ProxyMessage {
  const message: ProxyMessage = {
    id: '',
    keys: [],
    group: undefined,
    tag: undefined,
    handle: '',
    deliveries: 0,
    compressed: false,
    bornAt: 0,
    storedAt: 0,
    deliverAt: 0,
    properties: [],
    body: NO_BYTES,
  };
  for (const reader = protobuf.Reader.create(bytes); reader.pos < reader.len; ) {
    const tag = reader.uint32();
    if (tag === MESSAGE.system) readSystem(reader, message);
    else if (tag === MESSAGE.property) message.properties.push(readProperty(reader));
    else if (tag === MESSAGE.body) message.body = reader.bytes() as Buffer;
    else skip(reader, tag);
  }
  return message;
}

function readSystem(reader: Reader, message: ProxyMessage): void {
  for (const end = endOf(reader); reader.pos < end; ) {
    const tag = reader.uint32();
    if (tag === SYSTEM.id) message.id = reader.string();
    else if (tag === SYSTEM.key) message.keys.push(reader.string());
    else if (tag === SYSTEM.group) message.group = reader.string();
    else if (tag === SYSTEM.tag) message.tag = reader.string();
    else if (tag === SYSTEM.handle) message.handle = reader.string();
    else if (tag === SYSTEM.deliveries) message.deliveries = reader.int32();
    else if (tag === SYSTEM.encoding) message.compressed = reader.int32() === model.Encoding.GZIP;
    else if (tag === SYSTEM.bornAt) message.bornAt = readTime(reader);
    else if (tag === SYSTEM.storedAt) message.storedAt = readTime(reader);
    else if (tag === SYSTEM.deliverAt) message.deliverAt = readTime(reader);
    else skip(reader, tag);
  }
}

function readProperty(reader: Reader): [string, string] {
  const property: [string, string] = ['', ''];
  for (const end = endOf(reader); reader.pos < end; ) {
    const tag = reader.uint32();
    if (tag === PROPERTY.name) property[0] = reader.string();
    else if (tag === PROPERTY.value) property[1] = reader.string();
    else skip(reader, tag);
  }
  return property;
}

function readTime(reader: Reader): number {
  let epochMs = 0;
  for (const end = endOf(reader); reader.pos < end; ) {
    const tag = reader.uint32();
    if (tag === TIMESTAMP.seconds) epochMs += 1000 * protobuf.util.LongBits.from(reader.int64()).toNumber();
    else if (tag === TIMESTAMP.nanos) epochMs += Math.floor(reader.int32() / 1e6);
    else skip(reader, tag);
  }
  return epochMs;
}
