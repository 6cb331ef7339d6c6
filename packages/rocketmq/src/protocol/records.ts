import { ENVELOPE_HEADER, type Wire } from '@redeliver/core/driver';
import { headersOf, keyOf, MESSAGE_GROUP, propertiesOf } from '../wire.ts';
import { inflate } from './compression.ts';

/** A message as the broker's log holds it, which is how a pull or a pop returns it. */
export interface LogRecord {
  readonly topic: string;
  readonly queueId: number;
  /** In its queue. */
  readonly offset: number;
  /** In the broker's commit log. */
  readonly position: number;
  /** The producer's, or else the broker's own. */
  readonly id: string;
  readonly bornAt: number;
  readonly storedAt: number;
  readonly redeliveries: number;
  readonly flags: number;
  readonly body: Buffer;
  readonly properties: ReadonlyMap<string, string>;
}

const COMPRESSED = 0x1;
const BORN_ON_IPV6 = 0x10;
const STORED_ON_IPV6 = 0x20;
/** Marks a record whose topic has a length of two bytes. */
const LONG_TOPIC_MAGIC = -626843477;

/** Offsets and times fit a number, which is much quicker to read than a BigInt. */
const longAt = (bytes: Buffer, at: number): number => bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4);

function readProperties(pairs: string): Map<string, string> {
  const properties = new Map<string, string>();
  for (const pair of pairs.split('\x02')) {
    const split = pair.indexOf('\x01');
    if (split > 0 && split < pair.length - 1) properties.set(pair.slice(0, split), pair.slice(split + 1));
  }
  return properties;
}

export function writeProperties(properties: ReadonlyMap<string, string>): string {
  return Array.from(properties, ([name, value]) => `${name}\x01${value}\x02`).join('');
}

function readRecord(record: Buffer): LogRecord {
  const flags = record.readInt32BE(36);
  const storedAt = 48 + (flags & BORN_ON_IPV6 ? 20 : 8);
  const redeliveriesAt = storedAt + 8 + (flags & STORED_ON_IPV6 ? 20 : 8);
  const bodyAt = redeliveriesAt + 16;
  const topicAt = bodyAt + record.readInt32BE(bodyAt - 4);
  const lengthBytes = record.readInt32BE(4) === LONG_TOPIC_MAGIC ? 2 : 1;
  const propertiesAt = topicAt + lengthBytes + record.readUIntBE(topicAt, lengthBytes) + 2;
  const propertiesEnd = propertiesAt + record.readUInt16BE(propertiesAt - 2);
  const properties = readProperties(record.toString('utf8', propertiesAt, propertiesEnd));
  return {
    topic: record.toString('utf8', topicAt + lengthBytes, propertiesAt - 2),
    queueId: record.readInt32BE(12),
    offset: longAt(record, 20),
    position: longAt(record, 28),
    id:
      properties.get('UNIQ_KEY') ??
      (record.toString('hex', storedAt + 8, redeliveriesAt) + record.toString('hex', 28, 36)).toUpperCase(),
    bornAt: longAt(record, 40),
    storedAt: longAt(record, storedAt),
    redeliveries: record.readInt32BE(redeliveriesAt),
    flags,
    body: record.subarray(bodyAt, topicAt),
    properties,
  };
}

/** Throws a `RangeError` on a damaged record. */
export function readRecords(bytes: Buffer): LogRecord[] {
  const records: LogRecord[] = [];
  for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at)) {
    records.push(readRecord(bytes.subarray(at, at + bytes.readUInt32BE(at))));
  }
  return records;
}

/** What the proxy would make of a record. */
export function wireOf(record: LogRecord): Wire & { readonly id: string } {
  const { id, properties } = record;
  const fields = { id, keys: properties.get('KEYS')?.match(/[^ ]+/g) ?? [], group: properties.get(MESSAGE_GROUP) };
  const body = record.flags & COMPRESSED ? inflate(record.body) : record.body;
  return {
    id,
    body: body ?? record.body,
    key: keyOf(fields),
    subject: properties.get('TAGS'),
    headers: headersOf(properties),
    properties: propertiesOf(fields, body === undefined),
    envelope: properties.get(ENVELOPE_HEADER),
  };
}
