import type { StandardSchemaV1 } from '@standard-schema/spec';
import { jsonOf } from '../body.ts';
import type { Content, HeaderValue } from '../contract/wire.ts';
import { isRecord, mapValues } from '../envelope/values.ts';
import { fieldOf, UndecodableError } from '../policy/errors.ts';
import { JobMessage, type Message } from './message.ts';

export interface Decoding<T> {
  /** Makes `message.value`, as from Avro or Protobuf. With `schema`, it makes what that checks. */
  readonly decode?: (message: Message) => T | Promise<T>;
  /** Any Standard Schema, such as zod's or valibot's. It checks the JSON body, and its output is `message.value`. */
  readonly schema?: StandardSchemaV1<unknown, T>;
  /** Shows the handler the message and attributes inside an SNS notification. Copies keep the whole notification. */
  readonly unwrap?: 'sns';
}

/** Anything but a notification, as with raw message delivery, is shown as it is. */
function openNotification(content: Content): Pick<Content, 'body' | 'headers'> {
  let json: unknown;
  try {
    json = jsonOf(content.body);
  } catch {
    return content;
  }
  if (!isRecord(json) || json.Type !== 'Notification' || typeof json.Message !== 'string') return content;
  const attributes = mapValues(isRecord(json.MessageAttributes) ? json.MessageAttributes : {}, (each): HeaderValue => {
    const value = String(fieldOf(each, 'Value'));
    return fieldOf(each, 'Type') === 'Binary' ? Buffer.from(value, 'base64') : value;
  });
  return { body: Buffer.from(json.Message), headers: { ...content.headers, ...attributes } };
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const keys = path.map((part) => String(typeof part === 'object' ? part.key : part));
  return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
}

async function decodedValue(message: Message, { decode, schema }: Decoding<unknown>): Promise<unknown> {
  let result: StandardSchemaV1.Result<unknown>;
  try {
    const value = decode ? await decode(message) : message.tombstone ? null : message.json();
    result = schema ? await schema['~standard'].validate(value) : { value };
  } catch (cause) {
    if (cause instanceof UndecodableError) throw cause;
    const reason = fieldOf(cause, 'message');
    const detail = typeof reason === 'string' ? `: ${reason}` : '.';
    throw new UndecodableError(`The message could not be decoded${detail}`, 'undecodable', { cause });
  }
  if (!result.issues) return result.value;
  const issues = result.issues.slice(0, 10).map(describeIssue).join('; ');
  throw new UndecodableError(`The message does not fit the schema: ${issues}`, 'malformed');
}

/** The step before the handler, if the options ask for one. */
export function decoderFor(decoding: Decoding<unknown>): ((message: JobMessage) => Promise<void>) | undefined {
  const { decode, schema, unwrap } = decoding;
  if (!decode && !schema && !unwrap) return undefined;
  return async (message) => {
    if (unwrap) JobMessage.unwrap(message, openNotification);
    if (decode || schema) message.value = await decodedValue(message as Message, decoding);
  };
}
