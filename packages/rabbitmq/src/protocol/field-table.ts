import type { Headers, HeaderValue } from '@redeliver/core/driver';
import { textOrBytes } from '@redeliver/core/internal';
import type { ByteWriter } from './byte-writer.ts';

// A field is a value in amqplib's notation: plain where its AMQP type follows from the value, else `{ '!': type, value }`.
// 64-bit numbers that a double would round are decimal text.

type Read = (bytes: Buffer, at: number) => HeaderValue;
/** It throws on a value that its type cannot hold. */
type Write = (bytes: Buffer, at: number, value: number & { places: number; digits: number }) => unknown;

const exact = (big: bigint): number | string => (Number.isSafeInteger(Number(big)) ? Number(big) : String(big));

const readLong: Read = (bytes, at) => exact(bytes.readBigInt64BE(at));
const writeLong: Write = (bytes, at, value) => bytes.writeBigInt64BE(BigInt(value), at);
const readDecimal: Read = (bytes, at) => ({ places: bytes.readUInt8(at), digits: bytes.readUInt32BE(at + 1) });
const writeDecimal: Write = (bytes, at, { places, digits }) =>
  bytes.writeUInt32BE(digits, bytes.writeUInt8(places, at));

/** By tag. Of the two for a long, the later one is written. */
const NUMBERS: Readonly<Record<string, readonly [type: string, size: number, read: Read, write: Write]>> = {
  b: ['byte', 1, (bytes, at) => bytes.readInt8(at), (bytes, at, n) => bytes.writeInt8(n, at)],
  B: ['unsignedbyte', 1, (bytes, at) => bytes.readUInt8(at), (bytes, at, n) => bytes.writeUInt8(n, at)],
  s: ['short', 2, (bytes, at) => bytes.readInt16BE(at), (bytes, at, n) => bytes.writeInt16BE(n, at)],
  u: ['unsignedshort', 2, (bytes, at) => bytes.readUInt16BE(at), (bytes, at, n) => bytes.writeUInt16BE(n, at)],
  I: ['int', 4, (bytes, at) => bytes.readInt32BE(at), (bytes, at, n) => bytes.writeInt32BE(n, at)],
  i: ['unsignedint', 4, (bytes, at) => bytes.readUInt32BE(at), (bytes, at, n) => bytes.writeUInt32BE(n, at)],
  L: ['long', 8, readLong, writeLong],
  l: ['long', 8, readLong, writeLong],
  T: [
    'timestamp',
    8,
    (bytes, at) => exact(bytes.readBigUInt64BE(at)),
    (bytes, at, n) => bytes.writeBigUInt64BE(BigInt(n), at),
  ],
  f: ['float', 4, (bytes, at) => bytes.readFloatBE(at), (bytes, at, n) => bytes.writeFloatBE(n, at)],
  d: ['double', 8, (bytes, at) => bytes.readDoubleBE(at), (bytes, at, n) => bytes.writeDoubleBE(n, at)],
  D: ['decimal', 5, readDecimal, writeDecimal],
};
const NUMBERS_BY_TYPE = new Map(
  Object.entries(NUMBERS).map(([tag, [type, size, , write]]) => [type, { tag, size, write }]),
);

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

/** Appends a field table, after its length. */
export function writeTable(out: ByteWriter, table: Headers): void {
  const start = out.begin(4);
  for (const name of Object.keys(table)) {
    out.sized(name, 1);
    writeField(out, table[name] as HeaderValue);
  }
  out.end(start, 4);
}

function writeField(out: ByteWriter, field: HeaderValue): void {
  const tag = (letter: string): void => out.uint(letter.charCodeAt(0), 1);
  const isTyped = isTable(field) && Object.hasOwn(field, '!');
  const [type, value] = isTyped ? [field['!'], field.value] : [guessedType(field), field];
  const number = NUMBERS_BY_TYPE.get(type as string);
  if (number) {
    tag(number.tag);
    out.fixed(value as Parameters<Write>[2], number.size, number.write);
  } else if (typeof value === 'string' || value instanceof Uint8Array) {
    tag(typeof value === 'string' ? 'S' : 'x');
    out.sized(value, 4);
  } else if (typeof value === 'boolean') {
    tag('t');
    out.uint(Number(value), 1);
  } else if (Array.isArray(value)) {
    tag('A');
    const start = out.begin(4);
    for (const item of value) writeField(out, item);
    out.end(start, 4);
  } else if (isTable(value)) {
    tag('F');
    writeTable(out, value);
  } else if (value === null) tag('V');
  else throw new TypeError(`a header has the unknown type ${type}`);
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
