// The fields of the three gRPC calls that are made for every message, from service.proto and definition.proto. They are
// coded with protobufjs, since the client's stubs copy each body three times and build an object for each field.
import protobuf, { type Reader } from 'protobufjs/minimal.js';
import { model } from './stubs.ts';

const varint = (field: number): number => field << 3;
const sized = (field: number): number => (field << 3) | 2;

export const SEND_REQUEST = { message: sized(1) };
export const ACK_REQUEST = { group: sized(1), topic: sized(2), entry: sized(3) };
export const ACK_ENTRY = { id: sized(1), handle: sized(2) };
/** Each reply begins with a status. Only those to a receive have a message. */
export const RESPONSE = { status: sized(1), message: sized(2) };
export const MESSAGE = { topic: sized(1), property: sized(2), system: sized(3), body: sized(4) };
export const PROPERTY = { name: sized(1), value: sized(2) };
export const SYSTEM = {
  tag: sized(1),
  key: sized(2),
  id: sized(3),
  encoding: varint(5),
  bornAt: sized(7),
  storedAt: sized(9),
  deliverAt: sized(11),
  handle: sized(12),
  deliveries: varint(16),
  group: sized(17),
};
export const TIMESTAMP = { seconds: varint(1), nanos: varint(2) };

export const skip = (reader: Reader, tag: number): Reader => reader.skipType(tag & 7);

/** The bytes of a top-level field, with no decoding of the others. */
export function fieldIn(message: Buffer, wanted: number): Buffer | undefined {
  for (const reader = protobuf.Reader.create(message); reader.pos < reader.len; ) {
    const tag = reader.uint32();
    if (tag === wanted) return reader.bytes() as Buffer;
    skip(reader, tag);
  }
  return undefined;
}

export function statusIn(reply: Buffer): model.Status | undefined {
  const bytes = fieldIn(reply, RESPONSE.status);
  return bytes && model.Status.deserializeBinary(Uint8Array.from(bytes));
}
