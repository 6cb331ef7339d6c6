import { isDeepStrictEqual } from 'node:util';
import type { Destination, WireRules } from '@redeliver/core/driver';
import { ENVELOPE_HEADER, type Headers, type HeaderValue, type Key, type Wire } from '@redeliver/core/driver';
import type { Message } from 'amqplib';
import { binaryText, headerBytes } from './protocol/amqplib-internals.ts';
import { isShortText, isStorable, isTable, isText, readTable, toField, toValue } from './protocol/field-table.ts';
import { PERSISTENT, type Properties } from './protocol/frames.ts';
import { firstSubject } from './protocol/x-death.ts';

/** AMQP has no key of its own. */
const KEY_HEADER = 'redeliver-key';
/** For a source that is a queue, where the routing key is that queue's name. */
export const SUBJECT_HEADER = 'redeliver-subject';
/** The property that keeps the AMQP type of each header whose type cannot be inferred from its value. */
const FIELDS = 'rabbitmq.fields';
const PREFIX = 'rabbitmq.';

const RESERVED_HEADERS = new Set([
  ENVELOPE_HEADER,
  KEY_HEADER,
  SUBJECT_HEADER,
  'x-delivery-count',
  'x-acquired-count',
  'x-death',
  ...['first', 'last'].flatMap((which) => ['queue', 'reason', 'exchange'].map((what) => `x-${which}-death-${what}`)),
]);

/** A value that is not UTF-8 is kept as bytes. `messageId` is kept as a property only then, since `id` must be text. */
export const TEXT_PROPERTIES = [
  'contentType',
  'contentEncoding',
  'correlationId',
  'replyTo',
  'messageId',
  'type',
  'appId',
] as const;
/** A copied `expiration` would make retries early and dead letters vanish, and another's `userId` fails the publish. */
const ENVELOPE_PROPERTIES = ['expiration', 'userId', 'clusterId'] as const;
const PROPERTIES = [...TEXT_PROPERTIES, ...ENVELOPE_PROPERTIES, 'priority', 'timestamp'] as const;
const TEXT_NAMES = new Set(TEXT_PROPERTIES.map((name) => PREFIX + name));

const isUpTo = (value: HeaderValue, most: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most;

function rulesFor(kind: Destination['kind']): WireRules {
  return {
    maxHeaders: Number.POSITIVE_INFINITY,
    publishing: { size: 50, concurrent: 8 },
    holdsBody: (body) => body !== null,
    holdsId: (id) => id !== '' && isShortText(id),
    holdsProperty(name, value) {
      // In a wait queue a message of higher priority would stand before one that is due.
      if (name === 'rabbitmq.priority') return kind !== 'inbox' && isUpTo(value, 255);
      if (name === 'rabbitmq.timestamp') return isUpTo(value, Number.MAX_SAFE_INTEGER);
      // For direct reply-to, the broker requires a reply consumer on the publishing channel.
      if (name === 'rabbitmq.replyTo' && value === 'amq.rabbitmq.reply-to') return false;
      if (name === FIELDS) return isTable(value);
      return TEXT_NAMES.has(name) && (value instanceof Uint8Array ? value.length < 256 : isShortText(value));
    },
    key: (key) => (typeof key !== 'string' || isText(key) ? key : undefined),
    // A copy's routing key is the name of its queue.
    subject: (subject) => (kind === 'source' && subject !== '' && isShortText(subject) ? subject : undefined),
    header(name, value) {
      // The broker routes by CC and BCC.
      if (RESERVED_HEADERS.has(name) || name === 'CC' || name === 'BCC') return undefined;
      return isShortText(name) && isStorable(value) ? value : undefined;
    },
  };
}

export const RULES = { source: rulesFor('source'), inbox: rulesFor('inbox'), 'dead-letters': rulesFor('dead-letters') };

/** As a prototype, it makes `__proto__` a name like any other, without the slow dictionary mode of `Object.create(null)`. */
const NO_FIELDS = Object.create(null);

export function encode({ id, key, headers, properties, envelope }: Wire): Properties {
  const fields: Record<string, HeaderValue> = Object.create(NO_FIELDS);
  const typed = properties?.[FIELDS] as Headers | undefined;
  for (const [name, value] of Object.entries(headers)) {
    const field = typed?.[name];
    // The header may have been edited since, in an export file.
    fields[name] = field !== undefined && isDeepStrictEqual(toValue(field), value) ? field : toField(value);
  }
  if (key !== undefined) fields[KEY_HEADER] = toField(key);
  if (envelope !== undefined) fields[ENVELOPE_HEADER] = envelope;

  const encoded: Record<string, unknown> = {
    deliveryMode: PERSISTENT,
    messageId: id,
    timestamp: undefined,
    headers: fields,
  };
  for (const name in properties) if (name !== FIELDS) encoded[name.slice(PREFIX.length)] = properties[name];
  return encoded;
}

/** A message from the broker. What few handlers read is decoded on first use. */
export class Received implements Wire {
  readonly id: string | undefined;
  readonly body: Buffer;
  readonly envelope: string | undefined;
  readonly tag: number;
  protected readonly message: Message;
  #fields: Headers | undefined;
  #headers: Headers | undefined;

  constructor(message: Message) {
    const envelope: unknown = message.properties.headers?.[ENVELOPE_HEADER];
    this.id =
      binaryText(message.properties, 'messageId')?.toString('hex') ?? (message.properties.messageId || undefined);
    this.body = message.content;
    this.envelope = typeof envelope === 'string' ? envelope : undefined;
    this.tag = message.fields.deliveryTag;
    this.message = message;
  }

  /** How often a quorum queue has taken it back. On a first delivery the header can only be one that was copied. */
  get returns(): number {
    if (!this.message.fields.redelivered) return 0;
    const { 'x-delivery-count': failed, 'x-acquired-count': acquired } = this.message.properties.headers ?? {};
    return Math.max(0, Number(failed ?? acquired) || 0);
  }

  /** The broker records no time, so this is the producer's: rounded up, so that the message never seems older than it is. */
  get publishedAt(): number | undefined {
    const { timestamp } = this.message.properties;
    // It should be in seconds, but many producers write milliseconds.
    return timestamp > 0 ? Math.min(timestamp < 1e11 ? timestamp * 1000 + 999 : timestamp, Date.now()) : undefined;
  }

  /** Every header, the broker's and ours included, with its AMQP type. */
  get fields(): Headers {
    if (this.#fields) return this.#fields;
    const bytes = headerBytes(this.message.properties);
    this.#fields = bytes ? readTable(bytes) : (this.message.properties.headers ?? {});
    return this.#fields;
  }

  get headers(): Headers {
    this.#headers ??= Object.fromEntries(this.#userFields().map(([name, field]) => [name, toValue(field)]));
    return this.#headers;
  }

  get key(): Key | undefined {
    if (this.message.properties.headers?.[KEY_HEADER] === undefined) return undefined;
    const key = toValue(this.fields[KEY_HEADER] ?? null);
    if (typeof key === 'number') return String(key);
    return typeof key === 'string' || key instanceof Uint8Array ? key : undefined;
  }

  get subject(): string | undefined {
    const { exchange, routingKey } = this.message.fields;
    if (exchange !== '') return routingKey || undefined;
    const subject = this.fields[SUBJECT_HEADER];
    return typeof subject === 'string' ? subject : firstSubject(this.fields);
  }

  get properties(): Headers | undefined {
    let properties: Record<string, HeaderValue> | undefined;
    for (const name of PROPERTIES) {
      const received = this.message.properties;
      const value = binaryText(received, name) ?? (name === 'messageId' ? undefined : received[name]);
      if (value !== undefined) properties = { ...properties, [PREFIX + name]: value };
    }
    const typed = this.#userFields().filter(([, field]) => isTable(field) || Array.isArray(field));
    const lossy = typed.filter(([, field]) => !isDeepStrictEqual(toField(toValue(field)), field));
    return lossy.length > 0 ? { ...properties, [FIELDS]: Object.fromEntries(lossy) } : properties;
  }

  #userFields(): [string, HeaderValue][] {
    return Object.entries(this.fields).filter(([name]) => !RESERVED_HEADERS.has(name));
  }
}
