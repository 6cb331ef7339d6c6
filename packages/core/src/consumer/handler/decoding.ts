import type { StandardSchemaV1 } from '@standard-schema/spec';
import { jsonOf } from '../../body.ts';
import type { Content, HeaderValue } from '../../contract/wire.ts';
import { isRecord, mapValues } from '../../envelope/values.ts';
import { UndecodableError } from '../../policy/errors.ts';
import { fieldOf } from '../../policy/thrown.ts';
import { validate } from '../../schema.ts';
import type { JobMessage } from './job-message.ts';
import type { Message } from './message.ts';

export interface Decoding<T> {
  /** Makes `message.value`, as from Avro or Protobuf. With `schema`, it makes what that checks. */
  readonly decode?: (message: Message) => T | Promise<T>;
  /** Any Standard Schema, such as zod's or valibot's. It checks the JSON body, and its output is `message.value`. */
  readonly schema?: StandardSchemaV1<unknown, T>;
  /** Shows the handler the message and attributes inside an SNS notification. Copies keep the whole notification. */
  readonly unwrap?: 'sns';
}

/** Anything but a notification, as with raw message delivery, is shown as it is. */
export function openNotification(content: Content): Pick<Content, 'body' | 'headers'> {
  let json: unknown;
  try {
    json = jsonOf(content.body);
  } catch {
    return content;
  }
  if (!isRecord(json) || json.Type !== 'Notification' || typeof json.Message !== 'string') return content;
  const attributes = mapValues(isRecord(json.MessageAttributes) ? json.MessageAttributes : {}, (each): HeaderValue => {
    const value = String(fieldOf(each, 'Value'));
    // As raw message delivery gives it.
    if (fieldOf(each, 'Type') === 'Number' && String(Number(value)) === value) return Number(value);
    return fieldOf(each, 'Type') === 'Binary' ? Buffer.from(value, 'base64') : value;
  });
  return { body: Buffer.from(json.Message), headers: { ...content.headers, ...attributes } };
}

async function decodedValue(message: Message, { decode, schema }: Decoding<unknown>): Promise<unknown> {
  try {
    const value = decode ? await decode(message) : message.tombstone ? null : message.json();
    return schema ? await validate(schema, value) : value;
  } catch (cause) {
    if (cause instanceof UndecodableError) throw cause;
    const reason = fieldOf(cause, 'message');
    const detail = typeof reason === 'string' ? `: ${reason}` : '.';
    throw new UndecodableError(`The message could not be decoded${detail}`, 'undecodable', { cause });
  }
}

/** The step before the handler, if the options ask for one. */
export function decoderFor(decoding: Decoding<unknown>): ((message: JobMessage) => Promise<void>) | undefined {
  if (!decoding.decode && !decoding.schema) return undefined;
  return async (message) => {
    message.value = await decodedValue(message as Message, decoding);
  };
}
