import { isUtf8 } from 'node:buffer';
import { createHash, randomUUID } from 'node:crypto';
import type { Message, MessageAttributeValue } from '@aws-sdk/client-sqs';
import { ENVELOPE_HEADER, type Headers, type HeaderValue, type Wire, type WireRules } from '@redeliver/core/driver';
import { asBuffer } from '@redeliver/core/internal';
import { MAX_ATTRIBUTES } from './protocol/limits.ts';
import type { Entry } from './protocol/queue.ts';

/** On a dead letter that was sent to the back of its queue: the original's id, time and source queue. */
export const ORIGIN_ATTRIBUTE = 'redeliver-origin';
/** A FIFO queue wants a group for every message. One without a key gets a group of its own, which starts with this. */
const KEYLESS = 'redeliver-keyless-';
/** By attribute, the data types that the value does not imply, such as `String.Array`. */
const TYPES = 'sqs.attributeTypes';
const TRACE = 'sqs.traceHeader';

const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const NAME = /^(?!aws\.|amazon\.|__proto__$)[\w-]+(\.[\w-]+)*$/i;
const GROUP = /^[!-~]{1,128}$/;
const DECIMAL = /^-?\d+(\.\d+)?$/;

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '' && !NOT_XML.test(value);
const isOurs = (name: string): boolean => name === ENVELOPE_HEADER || name === ORIGIN_ATTRIBUTE;
const isGroup = (key: unknown): key is string => typeof key === 'string' && GROUP.test(key) && !key.startsWith(KEYLESS);

export const STANDARD_RULES: WireRules = {
  maxHeaders: MAX_ATTRIBUTES,
  // A hundred requests, which leaves a slow link or a busy process room within one deadline.
  maxPerSend: 1000,
  publishing: { size: 50, concurrent: 4 },
  unordered: true,
  holdsBody: (body) => body !== null && isUtf8(body) && isText(asBuffer(body).toString()),
  holdsId: () => false,
  holdsProperty: (name, value) => (name === TRACE ? isText(value) : name === TYPES && isTypes(value)),
  key: (key) => (isGroup(key) ? key : undefined),
  subject: () => undefined,
  header(name, value) {
    if (name.length > 256 || !NAME.test(name) || isOurs(name)) return undefined;
    if (value instanceof Uint8Array) return value.length > 0 ? value : undefined;
    if (typeof value === 'number' && DECIMAL.test(String(value)) && !Object.is(value, -0)) return value;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    return isText(value) ? value : undefined;
  },
};

export const FIFO_RULES: WireRules = {
  ...STANDARD_RULES,
  maxPerSend: 250,
  publishing: { size: 1, concurrent: 1 },
  unordered: false,
  // Order needs a group, so a key that cannot be one gets its hash.
  key: (key) => (isGroup(key) ? key : createHash('sha256').update(key).digest('hex')),
};

function isTypes(value: HeaderValue): value is Record<string, string> {
  return typeof value === 'object' && value !== null && Object.values(value).every(isText);
}

/** `message` must be within the rules. */
export function encode(message: Wire, fifo: boolean): Entry {
  const { [TYPES]: types, [TRACE]: trace } = message.properties ?? {};
  const attributes: Record<string, MessageAttributeValue> = {};
  for (const [name, value] of Object.entries(message.headers)) {
    attributes[name] = attributeOf(value, (types as Record<string, unknown> | undefined)?.[name]);
  }
  if (message.envelope !== undefined) attributes[ENVELOPE_HEADER] = attributeOf(message.envelope);
  return {
    MessageBody: asBuffer(message.body as Uint8Array).toString(),
    MessageAttributes: Object.keys(attributes).length > 0 ? attributes : undefined,
    MessageSystemAttributes: trace === undefined ? undefined : { AWSTraceHeader: attributeOf(trace) },
    MessageGroupId: (message.key as string | undefined) ?? (fifo ? KEYLESS + randomUUID() : undefined),
  };
}

export function attributeOf(value: HeaderValue, declared?: unknown): MessageAttributeValue {
  const DataType = typeof declared === 'string' && canHave(value, declared) ? declared : impliedType(value);
  return value instanceof Uint8Array ? { DataType, BinaryValue: value } : { DataType, StringValue: String(value) };
}

function impliedType(value: HeaderValue): string {
  if (value instanceof Uint8Array) return 'Binary';
  return typeof value === 'number' ? 'Number' : 'String';
}

/** A value may have been edited since its type was recorded. */
function canHave(value: HeaderValue, type: string): boolean {
  const [base] = type.split('.');
  return (
    base === impliedType(value) || (base === 'Number' && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(String(value)))
  );
}

/** A number that JavaScript would round or spell differently stays text. */
function headerOf({ DataType = '', StringValue = '', BinaryValue }: MessageAttributeValue): HeaderValue {
  if (BinaryValue) return BinaryValue;
  const exact = DataType.startsWith('Number') && DECIMAL.test(StringValue) && String(+StringValue) === StringValue;
  return exact ? +StringValue : StringValue;
}

const NO_HEADERS: Headers = Object.freeze({});

/** A received message. It shares nothing with the SDK's object, which a handler may change. */
export class Received implements Wire {
  readonly id: string | undefined;
  readonly body: Uint8Array;
  readonly key: string | undefined;
  readonly envelope: string | undefined;
  readonly headers: Headers = NO_HEADERS;
  readonly properties: Headers | undefined;
  readonly count: number;
  readonly storedAt: number;
  readonly receipt: string;

  constructor(message: Message) {
    const { MessageGroupId: group, AWSTraceHeader: trace, ...system } = message.Attributes ?? {};
    this.id = message.MessageId;
    this.body = Buffer.from(message.Body ?? '');
    this.key = group?.startsWith(KEYLESS) ? undefined : group;
    this.count = Number(system.ApproximateReceiveCount ?? 1);
    this.storedAt = Number(system.SentTimestamp);
    this.receipt = message.ReceiptHandle ?? '';
    if (trace) this.properties = { [TRACE]: trace };
    if (!message.MessageAttributes) return;

    const headers: [string, HeaderValue][] = [];
    const types: [string, string][] = [];
    for (const [name, attribute] of Object.entries(message.MessageAttributes)) {
      if (name === ORIGIN_ATTRIBUTE) continue;
      const value = headerOf(attribute);
      if (name === ENVELOPE_HEADER && typeof value === 'string') this.envelope = value;
      else headers.push([name, value instanceof Uint8Array ? Buffer.from(value) : value]);
      if (attribute.DataType !== impliedType(value)) types.push([name, attribute.DataType ?? '']);
    }
    this.headers = Object.fromEntries(headers);
    if (types.length > 0) this.properties = { ...this.properties, [TYPES]: Object.fromEntries(types) };
  }
}

/** As SQS counts it: the body, and each attribute's name, type and value. */
export function sizeOf(entry: Entry): number {
  let bytes = Buffer.byteLength(entry.MessageBody ?? '');
  for (const [name, { DataType = '', StringValue, BinaryValue }] of Object.entries(entry.MessageAttributes ?? {})) {
    bytes += name.length + Buffer.byteLength(DataType) + Buffer.byteLength(BinaryValue ?? StringValue ?? '');
  }
  return bytes;
}
