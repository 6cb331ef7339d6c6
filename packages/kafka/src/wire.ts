import {
  ENVELOPE_HEADER,
  type Headers,
  type HeaderValue,
  type Key,
  type Wire,
  type WireRules,
} from '@redeliver/core/driver';
import { textOrBytes } from '@redeliver/core/internal';
import { partitionFor } from './protocol/partitioner.ts';
import { headersOf, headerText, keyOf, type StoredRecord } from './protocol/records.ts';
import type { TopicPartition } from './protocol/requests.ts';
import type { Bytes } from './protocol/varints.ts';
import type { OutgoingRecord } from './sender.ts';

const TIMESTAMP = 'kafka.timestamp';
/**
 * The partition of a keyed record, if that is not the one that our partitioner picks. librdkafka's, for one, hashes
 * keys differently.
 */
const PARTITION = 'kafka.partition';
const ORIGINAL_PARTITION = /^(kafka_(dlt-)?original-|__connect\.errors\.)partition$/;

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** Kafka stores bytes, and they are read back as text wherever they are UTF-8. */
function readBack(value: string | Uint8Array): string | Uint8Array {
  if (typeof value !== 'string') return textOrBytes(value);
  return /\p{Surrogate}/u.test(value) ? Buffer.from(value).toString() : value;
}

function single(value: HeaderValue): Bytes | undefined {
  if (value === null) return null;
  if (typeof value === 'string' || value instanceof Uint8Array) return readBack(value);
  return typeof value === 'object' ? undefined : String(value);
}

function header(name: string, value: HeaderValue): HeaderValue | undefined {
  if (name === ENVELOPE_HEADER || readBack(name) !== name) return undefined;
  if (!Array.isArray(value)) return single(value);
  const items = value.map(single);
  if (items.includes(undefined)) return undefined;
  if (items.length < 2) return items[0];
  return items.every((item, index) => item === value[index]) ? value : (items as Bytes[]);
}

/** A copy gets a fresh timestamp, since retention and the delay of a tier count from it. */
export const COPY_RULES: WireRules = {
  maxHeaders: Number.POSITIVE_INFINITY,
  holdsBody: () => true,
  holdsId: () => false,
  holdsProperty: () => false,
  key: readBack,
  subject: () => undefined,
  header,
};

export const SOURCE_RULES: WireRules = {
  ...COPY_RULES,
  publishing: { size: 100, concurrent: 4 },
  holdsProperty: (name, value) => name === TIMESTAMP && isCount(value),
};

/** A copy goes to the inbox partition with the same number as its source partition, which the same consumer reads. */
export const INBOX_RULES: WireRules = {
  ...COPY_RULES,
  holdsProperty: (name, value) => name === PARTITION && isCount(value),
};

/** `message` must already fit the `WireRules` of its destination. */
export function encode(message: Wire, topic: string, now: number): OutgoingRecord {
  const { body, key, headers, properties, envelope } = message;
  const pairs: [string, Bytes][] = [];
  for (const name of Object.keys(headers)) {
    const value = headers[name] as Bytes | Bytes[];
    if (Array.isArray(value)) for (const item of value) pairs.push([name, item]);
    else pairs.push([name, value]);
  }
  if (envelope !== undefined) pairs.push([ENVELOPE_HEADER, envelope]);
  const timestamp = Number(properties?.[TIMESTAMP] ?? now);
  const partition = properties?.[PARTITION] as number | undefined;
  return { topic, partition, message, timestamp, key: key ?? null, value: body, headers: pairs };
}

/** A header that is repeated becomes a list. Any name is safe, `__proto__` too. */
function collect<T>(
  record: StoredRecord,
  read: (bytes: Buffer) => T,
  except?: string,
): Record<string, T | null | (T | null)[]> {
  const headers = new Map<string, T | null | (T | null)[]>();
  for (const [name, bytes] of headersOf(record)) {
    if (name === except) continue;
    const value = bytes && read(bytes);
    const earlier = headers.get(name);
    if (Array.isArray(earlier)) earlier.push(value);
    else headers.set(name, earlier === undefined ? value : [earlier, value]);
  }
  return Object.fromEntries(headers);
}

/** The partition that Spring Kafka or Kafka Connect has named on a dead letter of theirs, as a property. */
export function originalPartition(record: StoredRecord): Headers | undefined {
  // Later hops of Spring's name its own retry topics.
  const [name, bytes] = headersOf(record).find(([each]) => ORIGINAL_PARTITION.test(each)) ?? [];
  if (!bytes || keyOf(record) === null) return undefined;
  const partition = name?.startsWith('kafka_') && bytes.length === 4 ? bytes.readInt32BE() : Number(String(bytes));
  return isCount(partition) ? { [PARTITION]: partition } : undefined;
}

export interface Origin extends TopicPartition {
  /** Whether a record's timestamp here is its producer's, and not that of a copy. */
  readonly isSource: boolean;
  /** With `ordering: 'key'`, the topic's number of partitions. */
  readonly keyedPartitions?: number | undefined;
}

/** A fetched record as a message. */
export class KafkaMessage<P extends Origin = Origin> implements Wire {
  readonly origin: P;
  readonly record: StoredRecord;
  readonly body: Uint8Array | null;
  readonly envelope: string | undefined;

  constructor(origin: P, record: StoredRecord) {
    this.origin = origin;
    this.record = record;
    this.body = record.value;
    this.envelope = headerText(record, ENVELOPE_HEADER);
  }

  get id(): string {
    return `${this.origin.topic}:${this.origin.partition}:${this.record.offset}`;
  }

  get key(): Key | undefined {
    const key = keyOf(this.record);
    return key === null ? undefined : textOrBytes(key);
  }

  get headers(): Headers {
    return collect(this.record, textOrBytes, ENVELOPE_HEADER);
  }

  get properties(): Headers | undefined {
    const { isSource, partition, keyedPartitions } = this.origin;
    const time = isSource && this.storedAt !== undefined ? { [TIMESTAMP]: this.storedAt } : undefined;
    const key = keyedPartitions && keyOf(this.record);
    return key && partitionFor(key, keyedPartitions) !== partition ? { ...time, [PARTITION]: partition } : time;
  }

  get storedAt(): number | undefined {
    return this.record.timestamp < 0 ? undefined : this.record.timestamp;
  }

  /** What kafkajs gives to `eachMessage`. The buffers are copies, since the handler may change them. */
  get raw(): unknown {
    const { origin, record } = this;
    const copy = (bytes: Buffer | null): Buffer | null => bytes && Buffer.from(bytes);
    const message = {
      offset: String(record.offset),
      timestamp: String(record.timestamp),
      key: copy(keyOf(record)),
      value: copy(record.value),
      headers: collect(record, copy),
    };
    return { topic: origin.topic, partition: origin.partition, message };
  }
}
