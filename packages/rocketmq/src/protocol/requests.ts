import { randomUUID } from 'node:crypto';
import { ENVELOPE_HEADER, type Wire } from '@redeliver/core/driver';
import { asBuffer } from '@redeliver/core/internal';
import protobuf, { type Writer } from 'protobufjs/minimal.js';
import { isCompressed, keyFieldsOf } from '../wire.ts';
import { ACK_ENTRY, ACK_REQUEST, MESSAGE, PROPERTY, SEND_REQUEST, SYSTEM, TIMESTAMP } from './protobuf.ts';
import { model } from './stubs.ts';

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
    writer.uint32(SEND_REQUEST.message).fork().uint32(MESSAGE.topic).bytes(topic);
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

export function ackRequest(
  group: model.Resource,
  topic: model.Resource,
  entries: readonly { readonly id: string; readonly handle: string }[],
): Buffer {
  const writer = protobuf.Writer.create();
  writer.uint32(ACK_REQUEST.group).bytes(group.serializeBinary());
  writer.uint32(ACK_REQUEST.topic).bytes(topic.serializeBinary());
  for (const { id, handle } of entries) {
    writer.uint32(ACK_REQUEST.entry).fork();
    writer.uint32(ACK_ENTRY.id).string(id).uint32(ACK_ENTRY.handle).string(handle).ldelim();
  }
  return writer.finish() as Buffer;
}
