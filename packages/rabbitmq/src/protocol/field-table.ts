import type { Headers, HeaderValue } from '@redeliver/core/driver';
import { asBuffer, textOrBytes } from '@redeliver/core/internal';

// A field is a value as amqplib encodes it: plain where amqplib would guess its type, else `{ '!': type, value }`.
// 64-bit numbers that a double would round are decimal text.

type Read = (bytes: Buffer, at: number) => HeaderValue;

const exact = (big: bigint): number | string => (Number.isSafeInteger(Number(big)) ? Number(big) : String(big));

const NUMBERS: Readonly<Record<string, readonly [type: string, size: number, read: Read]>> = {
  b: ['byte', 1, (bytes, at) => bytes.readInt8(at)],
  B: ['unsignedbyte', 1, (bytes, at) => bytes.readUInt8(at)],
  s: ['short', 2, (bytes, at) => bytes.readInt16BE(at)],
  u: ['unsignedshort', 2, (bytes, at) => bytes.readUInt16BE(at)],
  I: ['int', 4, (bytes, at) => bytes.readInt32BE(at)],
  i: ['unsignedint', 4, (bytes, at) => bytes.readUInt32BE(at)],
  l: ['long', 8, (bytes, at) => exact(bytes.readBigInt64BE(at))],
  L: ['long', 8, (bytes, at) => exact(bytes.readBigInt64BE(at))],
  T: ['timestamp', 8, (bytes, at) => exact(bytes.readBigUInt64BE(at))],
  f: ['float', 4, (bytes, at) => bytes.readFloatBE(at)],
  d: ['double', 8, (bytes, at) => bytes.readDoubleBE(at)],
  D: ['decimal', 5, (bytes, at) => ({ places: bytes.readUInt8(at), digits: bytes.readUInt32BE(at + 1) })],
};

/** Anything nested deeper is left as its bytes, so that no message can overflow the stack. */
const MAX_DEPTH = 32;

function guessedType(value: HeaderValue): string | undefined {
  if (typeof value !== 'number') return undefined;
  if (!Number.isInteger(value)) return 'double';
  const fits = (bits: number): boolean => value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
  return fits(8) ? 'byte' : fits(16) ? 'short' : fits(32) ? 'int' : 'long';
}

/** Reads an AMQP field table into fields that encode to the same types again. */
export function readTable(table: Buffer): Headers {
  let at = 0;
  const take = (size: number): Buffer => {
    at += size;
    return table.subarray(at - size, at);
  };

  function entries(end: number, depth: number): Headers {
    const read: [string, HeaderValue][] = [];
    while (at < end) read.push([take(table.readUInt8(at++)).toString(), field(depth)]);
    return Object.fromEntries(read);
  }

  function field(depth: number): HeaderValue {
    const tag = String.fromCharCode(table.readUInt8(at++));
    if (tag === 'V') return null;
    if (tag === 't') return table.readUInt8(at++) !== 0;
    const number = NUMBERS[tag];
    if (number) {
      const [type, size, read] = number;
      const value = read(take(size), 0);
      return guessedType(value) === type ? value : { '!': type, value };
    }
    const size = take(4).readUInt32BE();
    const end = at + size;
    if (tag === 'S') return textOrBytes(take(size));
    if (tag === 'x' || depth === MAX_DEPTH) return Buffer.from(take(size));
    if (tag === 'F') return escapeTable(entries(end, depth + 1));
    const items: HeaderValue[] = [];
    while (at < end) items.push(field(depth + 1));
    return items;
  }

  return entries(table.length, 0);
}

const escapeTable = (table: Headers): Headers => (Object.hasOwn(table, '!') ? { '!': 'table', value: table } : table);

export const isTable = (value: unknown): value is Headers =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Uint8Array);

function mapTable(table: Headers, map: (value: HeaderValue) => HeaderValue): Headers {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, map(value)]));
}

/** What a handler sees of a field. A timestamp is its seconds. */
export function toValue(field: HeaderValue): HeaderValue {
  if (Array.isArray(field)) return field.map(toValue);
  if (!isTable(field)) return field;
  if (!Object.hasOwn(field, '!')) return mapTable(field, toValue);
  const { '!': type, value = null } = field;
  if (!isTable(value)) return value;
  return type === 'decimal' ? Number(value.digits) / 10 ** Number(value.places) : mapTable(value, toValue);
}

/** The field that reads back as this value. */
export function toField(value: HeaderValue): HeaderValue {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return { '!': 'double', value };
  if (value instanceof Uint8Array) return asBuffer(value);
  if (Array.isArray(value)) return value.map(toField);
  return isTable(value) ? escapeTable(mapTable(value, toField)) : value;
}

/** Only a lone surrogate matches: UTF-8 has no form for it. */
export const isText = (text: string): boolean => !/\p{Surrogate}/u.test(text);

export const isShortText = (value: unknown): value is string =>
  typeof value === 'string' && Buffer.byteLength(value) < 256 && isText(value);

/** Whether a field table can hold the value. */
export function isStorable(value: HeaderValue, depth = 0): boolean {
  if (typeof value === 'string') return isText(value);
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return true;
  const storable = ([name, item]: [string, HeaderValue]): boolean => isShortText(name) && isStorable(item, depth + 1);
  return depth < MAX_DEPTH && Object.entries(value).every(storable);
}
