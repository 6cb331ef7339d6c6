import {
  ENVELOPE_HEADER,
  type Headers,
  type HeaderValue,
  type Outgoing,
  RedeliverError,
  type Wire,
  type WireRules,
} from '@redeliver/core/driver';
import { asBuffer } from '@redeliver/core/internal';
import type { Message, MessageId, ProducerMessage } from 'pulsar-client';
import { lengthProperty, type Properties, parsePosition, readProperties } from './protocol/client-internals.ts';
import { formatPosition, type Position } from './protocol/position.ts';
import type { TopicSubscription } from './topology/names.ts';

const EVENT_TIME = 'pulsar.eventTime';
const ORDERING_KEY = 'pulsar.orderingKey';
/** The message has no partition key, so its ordering key serves as `key`. */
const ORDERING_KEY_ONLY = 'pulsar.orderingKeyOnly';
/** Set on a message whose properties cannot be read, so that the sender refuses to copy it. Never stored. */
export const UNREADABLE = 'pulsar.unreadable';

/** What Pulsar's Java client adds to a retry or a dead letter. `REAL_TOPIC` is on every one. */
const BOOKKEEPING = new Set([
  'REAL_TOPIC',
  'REAL_SUBSCRIPTION',
  'ORIGIN_MESSAGE_ID',
  'ORIGIN_MESSAGE_IDY_TIME',
  'RECONSUMETIMES',
  'DELAY_TIME',
]);
/** The client returns properties as the fields of an Array, which cannot have the last two. */
const RESERVED = new Set([...BOOKKEEPING, ENVELOPE_HEADER, 'length', '__proto__']);
const isPulsarId = (id: string | undefined): id is string => id !== undefined && /^\d+:\d+:-?\d+(:\d+)?$/.test(id);

/** The client cuts text at a NUL, and replaces half a surrogate pair. */
const survives = (value: unknown): value is string => typeof value === 'string' && !/[\0\p{Cs}]/u.test(value);

export const SOURCE_RULES: WireRules = {
  maxHeaders: Number.POSITIVE_INFINITY,
  publishing: { size: 100, concurrent: 4 },
  holdsBody: (body) => body !== null,
  holdsId: () => false,
  holdsProperty(name, value) {
    if (name === EVENT_TIME) return Number.isSafeInteger(value) && (value as number) > 0;
    if (name === ORDERING_KEY) return value !== '' && survives(value);
    return name === ORDERING_KEY_ONLY && value === true;
  },
  // Base64 is also how the Java client stores a binary key, so both choose the same partition for it.
  key: (key) => (survives(key) ? key : Buffer.from(key as Uint8Array).toString('base64')) || undefined,
  subject: () => undefined,
  header(name, value) {
    if (RESERVED.has(name) || !survives(name)) return undefined;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    return survives(value) ? value : undefined;
  },
};

export const COPY_RULES: WireRules = {
  ...SOURCE_RULES,
  holdsId: isPulsarId,
  holdsProperty: (name, value) => name === UNREADABLE || SOURCE_RULES.holdsProperty(name, value),
};

export function unreadable(id: string | undefined): RedeliverError {
  const problem = `Message ${id} has a property named "length", so pulsar-client can read none of its properties, and nor could the admin API`;
  const fix = 'Have its producer rename that property, and see that the URL has the admin address.';
  return new RedeliverError('INVALID_MESSAGE', `${problem}. It has no headers here, and is never copied. ${fix}`);
}

/** `origin` makes it a retry or a dead letter, with the properties that Java consumers of the group expect. */
export function encode(message: Outgoing, waitMs: number, origin: TopicSubscription | undefined): ProducerMessage {
  const properties = { ...message.headers } as Record<string, string>;
  if (message.envelope !== undefined) properties[ENVELOPE_HEADER] = message.envelope;
  if (origin) {
    properties.REAL_TOPIC = origin.topic;
    properties.REAL_SUBSCRIPTION = origin.subscription;
    if (isPulsarId(message.id)) properties.ORIGIN_MESSAGE_ID = message.id;
    if (message.attempts > 0) properties.RECONSUMETIMES = String(message.attempts);
    if (waitMs > 0) properties.DELAY_TIME = String(Math.ceil(waitMs));
  }
  const key = message.key as string | undefined;
  const native = message.properties;
  // The client sends anything but a Buffer as an empty body.
  const encoded: ProducerMessage = { data: asBuffer(message.body as Uint8Array), properties };
  if (key !== undefined) encoded[native?.[ORDERING_KEY_ONLY] ? 'orderingKey' : 'partitionKey'] = key;
  if (native?.[ORDERING_KEY]) encoded.orderingKey = native[ORDERING_KEY] as string;
  if (native?.[EVENT_TIME]) encoded.eventTimestamp = native[EVENT_TIME] as number;
  return encoded;
}

/** An upper bound on the bytes of body and properties. */
export function sizeOf(body: Uint8Array, properties: Record<string, string> = {}): number {
  let size = body.length;
  for (const name in properties) size += 3 * (name.length + (properties[name] as string).length) + 16;
  return size;
}

/** A message that the client has received. Each call into the client costs, so what is seldom read is a getter. */
export class Received implements Wire {
  readonly raw: Message;
  readonly messageId: MessageId;
  readonly position: Position;
  /** Names this stored message, as the client prints it. `id` names the one that it is a copy of. */
  readonly address: string;
  readonly body: Buffer;
  readonly storedAt: number;
  /** Every property, or `undefined` if the client cannot read them. See `recoverProperties`. */
  stored: Properties | undefined;

  constructor(raw: Message) {
    this.raw = raw;
    this.messageId = raw.getMessageId();
    this.address = this.messageId.toString();
    this.position = parsePosition(this.address) as Position;
    this.body = raw.getData();
    this.storedAt = raw.getPublishTimestamp();
    this.stored = readProperties(raw);
  }

  get envelope(): string | undefined {
    return this.stored?.[ENVELOPE_HEADER];
  }

  get id(): string {
    const origin = this.stored?.REAL_TOPIC && this.stored.ORIGIN_MESSAGE_ID;
    if (!origin) return formatPosition(this.position);
    const printedByOurClient = parsePosition(origin);
    return printedByOurClient ? formatPosition(printedByOurClient) : origin;
  }

  /** When the wait of a retry ends, in epoch milliseconds. 0 for any other message. */
  get delayedUntil(): number {
    const delayMs = Number(this.stored?.DELAY_TIME);
    return delayMs > 0 ? this.storedAt + delayMs : 0;
  }

  get key(): string | undefined {
    return this.raw.getPartitionKey() || this.raw.getOrderingKey() || undefined;
  }

  get headers(): Headers {
    const headers: Record<string, HeaderValue> = {};
    const { stored } = this;
    if (!stored) return headers;
    const isCopy = stored.REAL_TOPIC !== undefined;
    for (const name of Object.keys(stored)) {
      if (name !== ENVELOPE_HEADER && !(isCopy && BOOKKEEPING.has(name))) headers[name] = stored[name] as string;
    }
    const length = lengthProperty(stored);
    if (length !== undefined) headers.length = length;
    return headers;
  }

  get properties(): Headers | undefined {
    if (!this.stored) return { [UNREADABLE]: true };
    const eventTime = this.raw.getEventTimestamp();
    const orderingKey = this.raw.getOrderingKey();
    if (!eventTime && !orderingKey) return undefined;
    return {
      ...(eventTime && { [EVENT_TIME]: eventTime }),
      ...(orderingKey &&
        (this.raw.getPartitionKey() ? { [ORDERING_KEY]: orderingKey } : { [ORDERING_KEY_ONLY]: true })),
    };
  }
}
