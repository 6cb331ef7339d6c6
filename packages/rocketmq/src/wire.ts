import { hash } from 'node:crypto';
import {
  ENVELOPE_HEADER,
  type Headers,
  type HeaderValue,
  type Key,
  type Wire,
  type WireRules,
} from '@redeliver/core/driver';
import { MAX_PROPERTIES } from './protocol/limits.ts';

/** The index keys, where they are not just the message's key. */
const KEYS = 'rocketmq.keys';
/** The body is still compressed, since it is damaged or inflates too far. */
const COMPRESSED = 'rocketmq.compressed';

export const MESSAGE_GROUP = '__SHARDINGKEY';

/** Property names that are the broker's. */
const RESERVED = new Set(
  `1ST_POP_TIME ARRIVE_TIME BORN_TIMESTAMP BUYER_ID CLUSTER CONSUME_START_TIME CORRECTION_FLAG CORRELATION_ID DELAY
  DLQ_ORIGIN_MESSAGE_ID DLQ_ORIGIN_TOPIC DUP_INFO EXTEND_UNIQ_INFO INNER_MULTI_DISPATCH INNER_MULTI_QUEUE_OFFSET
  INSTANCE_ID KEYS MAX_OFFSET MAX_RECONSUME_TIMES MIN_OFFSET MQ2_FLAG MSG_REGION MSG_TYPE ORIGIN_GROUP
  ORIGIN_MESSAGE_ID PGROUP POP_CK POP_CK_OFFSET PUSH_REPLY_TIME REAL_QID REAL_TOPIC RECONSUME_TIME REPLY_TO_CLIENT
  RETRY_TOPIC TAGS TIMER_DELAY_LEVEL TIMER_DELAY_MS TIMER_DELAY_SEC TIMER_DELIVER_MS TIMER_DEL_UNIQKEY TIMER_DEQUEUE_MS
  TIMER_ENQUEUE_MS TIMER_OUT_MS TIMER_ROLL_TIMES TRACE_ON TRANSFER_FLAG TRAN_MSG TRAN_PREPARED_QUEUE_OFFSET
  TRANSACTION_CHECK_TIMES CHECK_IMMUNITY_TIME_IN_SECONDS TTL UNIQ_KEY WAIT _SYS_MSG_PRIORITY_ __BORNHOST __CRC32#
  __LITE_TOPIC __transactionId__ ${MESSAGE_GROUP}`.split(/\s+/),
);

/** Whether a property says how the broker has routed one stored copy, and so must not go on another. */
export const isRouting = (name: string): boolean =>
  RESERVED.has(name) && !['UNIQ_KEY', 'KEYS', 'TAGS', MESSAGE_GROUP].includes(name);

/** The proxy refuses control characters, UTF-8 has no lone surrogates, and the broker drops an empty value. */
const isText = (value: unknown): value is string => typeof value === 'string' && /^[^\p{Cc}\p{Cs}]+$/u.test(value);
/** The broker splits keys at spaces. */
const isWord = (value: unknown): value is string => isText(value) && !/\s/.test(value);
export const isTag = (value: string): boolean => isText(value) && value === value.trim() && !value.includes('|');

const digest = (key: Key): string => hash('sha256', key).slice(0, 32);

/** A key's FIFO message group, which must be under 64 bytes. */
export const groupOf = (key: string): string => (Buffer.byteLength(key) < 64 ? key : digest(key));

/** For a topic that may refuse a message group, so that the key must be the first index key. */
export const plainRules: WireRules = {
  maxHeaders: MAX_PROPERTIES,
  // In a FIFO topic, each message of a key is a round trip.
  maxPerSend: 1000,
  holdsBody: (body) => body !== null && body.length > 0,
  holdsId: (id) => /^[!-~]{1,128}$/.test(id),
  holdsProperty: (name) => name === COMPRESSED,
  // The hash keeps a key's messages in one queue.
  key: (key) => (isWord(key) && key.length <= 1024 ? key : digest(key)),
  subject: (subject) => (isTag(subject) ? subject : undefined),
  header(name, value) {
    // The stubs keep properties in a plain object.
    if (!isText(name) || RESERVED.has(name) || name === '__proto__') return undefined;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    return isText(value) ? value : undefined;
  },
};

/** For an inbox and for `%DLQ%`, which take a message group whatever else the message has. */
export const groupRules: WireRules = {
  ...plainRules,
  holdsProperty: (name, value) => name === COMPRESSED || (name === KEYS && Array.isArray(value) && value.every(isWord)),
};

/** The fields in which RocketMQ keeps what Redeliver calls the key. */
export interface KeyFields {
  readonly id: string;
  readonly keys: readonly string[];
  readonly group: string | undefined;
}

/** The message group, unless it was derived from the first index key, or from the id for want of a key. */
export function keyOf({ id, keys, group }: KeyFields): string | undefined {
  return !group || group === groupOf(keys[0] ?? id) ? keys[0] : group;
}

export function propertiesOf(fields: KeyFields, compressed: boolean): Headers | undefined {
  const { keys } = fields;
  const keysDiffer = keys.length > 1 || (keys.length === 1 && keys[0] !== keyOf(fields));
  if (!keysDiffer && !compressed) return undefined;
  return { ...(keysDiffer && { [KEYS]: keys }), ...(compressed && { [COMPRESSED]: true }) };
}

export function headersOf(properties: Iterable<readonly [string, string]>): Record<string, HeaderValue> {
  const own: (readonly [string, string])[] = [];
  for (const entry of properties) if (entry[0] !== ENVELOPE_HEADER && !RESERVED.has(entry[0])) own.push(entry);
  return own.length > 0 ? Object.fromEntries(own) : {};
}

/** What `keyOf` and `propertiesOf` read back. With `grouped`, for a FIFO message. */
export function keyFieldsOf(message: Wire, id: string, grouped: boolean): KeyFields {
  const key = message.key as string | undefined;
  const keys = (message.properties?.[KEYS] as string[] | undefined) ?? (key === undefined ? [] : [key]);
  return { id, keys, group: grouped || keys[0] !== key ? groupOf(key ?? id) : undefined };
}

export const isCompressed = ({ properties }: Wire): boolean => Boolean(properties?.[COMPRESSED]);
