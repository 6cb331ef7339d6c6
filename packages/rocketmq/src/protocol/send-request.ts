// SendMessage, without the stubs: they copy each body three times, and took two thirds of a publisher's time.
import { randomUUID } from 'node:crypto';
import { ENVELOPE_HEADER, type Wire } from '@redeliver/core/driver';
import { asBuffer } from '@redeliver/core/internal';
import protobuf, { type Writer } from 'protobufjs/minimal.js';
import type { UnaryMethod } from '../connection.ts';
import { isCompressed, keyFieldsOf } from '../wire.ts';
import { methods, model } from './stubs.ts';

const varint = (field: number): number => field << 3;
const sized = (field: number): number => (field << 3) | 2;

// From service.proto and definition.proto.
const REQUEST = { message: sized(1) };
const REPLY = { status: sized(1) };
const MESSAGE = { topic: sized(1), property: sized(2), system: sized(3), body: sized(4) };
const PROPERTY = { name: sized(1), value: sized(2) };
const SYSTEM = {
  tag: sized(1),
  key: sized(2),
  id: sized(3),
  encoding: varint(5),
  bornAt: sized(7),
  deliverAt: sized(11),
  group: sized(17),
};
const TIMESTAMP = { seconds: varint(1), nanos: varint(2) };

export interface Sending<M> {
  readonly topic: model.Resource;
  /** As FIFO messages. */
  readonly grouped: boolean;
  readonly now: number;
  deliverAt(message: M): number | undefined;
}

export function sendRequest<M extends Wire>(messages: readonly M[], sending: Sending<M>): Buffer {
  const writer = protobuf.Writer.create();
  const topic = asBuffer(sending.topic.serializeBinary());
  for (const message of messages) {
    const { headers, envelope, body } = message;
    writer.uint32(REQUEST.message).fork().uint32(MESSAGE.topic).bytes(topic);
    for (const name of Object.keys(headers)) writeProperty(writer, name, headers[name] as string);
    if (envelope !== undefined) writeProperty(writer, ENVELOPE_HEADER, envelope);
    writeSystem(writer, message, sending);
    writer
      .uint32(MESSAGE.body)
      .bytes(body as Uint8Array)
      .ldelim();
  }
  return writer.finish() as Buffer;
}

function writeProperty(writer: Writer, name: string, value: string): void {
  writer
    .uint32(MESSAGE.property)
    .fork()
    .uint32(PROPERTY.name)
    .string(name)
    .uint32(PROPERTY.value)
    .string(value)
    .ldelim();
}

function writeSystem<M extends Wire>(writer: Writer, message: M, sending: Sending<M>): void {
  const { id, keys, group } = keyFieldsOf(message, message.id ?? randomUUID(), sending.grouped);
  const deliverAt = sending.deliverAt(message);
  writer.uint32(MESSAGE.system).fork().uint32(SYSTEM.id).string(id);
  for (const key of keys) writer.uint32(SYSTEM.key).string(key);
  if (group !== undefined) writer.uint32(SYSTEM.group).string(group);
  if (message.subject !== undefined) writer.uint32(SYSTEM.tag).string(message.subject);
  if (isCompressed(message)) writer.uint32(SYSTEM.encoding).uint32(model.Encoding.GZIP);
  if (deliverAt !== undefined) writeTime(writer.uint32(SYSTEM.deliverAt), deliverAt);
  writeTime(writer.uint32(SYSTEM.bornAt), sending.now);
  writer.ldelim();
}

function writeTime(writer: Writer, epochMs: number): void {
  const [seconds, nanos] = [Math.floor(epochMs / 1000), Math.floor(epochMs % 1000) * 1e6];
  writer.fork().uint32(TIMESTAMP.seconds).int64(seconds).uint32(TIMESTAMP.nanos).uint32(nanos).ldelim();
}

/** A request is stored whole or not at all, so the entry for each message is passed over. */
function statusIn(reply: Buffer): model.Status | undefined {
  for (const reader = protobuf.Reader.create(reply); reader.pos < reader.len; ) {
    const tag = reader.uint32();
    if (tag === REPLY.status) return model.Status.deserializeBinary(Uint8Array.from(reader.bytes()));
    reader.skipType(tag & 7);
  }
  return undefined;
}

export const sendMessage: UnaryMethod<Buffer, model.Status | undefined> = {
  path: methods.sendMessage.path,
  requestSerialize: (request) => request,
  responseDeserialize: statusIn,
};
