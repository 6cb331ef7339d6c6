import { asBuffer } from '../bytes.ts';
import type { Headers, HeaderValue } from '../contract/wire.ts';

// Header values as JSON. This is a stored format, in envelopes and in export files.

export function mapValues<A, B>(record: Readonly<Record<string, A>>, map: (value: A) => B): Record<string, B> {
  return recordOf(Object.keys(record).map((name) => [name, map(record[name] as A)]));
}

/** As `Object.entries`, which costs several times as much for the few headers that a message has. */
export function entriesOf<T>(record: Readonly<Record<string, T>> | undefined): [string, T][] {
  return record ? Object.keys(record).map((name) => [name, record[name] as T]) : [];
}

/** As `Object.fromEntries`, for the same reason. */
export function recordOf<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  const record: Record<string, T> = {};
  for (const [name, value] of entries) {
    // Assignment would lose this one.
    if (name === '__proto__') return Object.fromEntries(entries);
    record[name] = value;
  }
  return record;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function toJson(value: HeaderValue): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) return { number: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return { base64: asBuffer(value).toString('base64') };
  return Array.isArray(value) ? value.map(toJson) : { table: mapValues(value as Headers, toJson) };
}

/** Throws on anything that `toJson` does not write. */
export function fromJson(json: unknown): HeaderValue {
  if (Array.isArray(json)) return json.map(fromJson);
  if (!isRecord(json)) return json as HeaderValue;
  if (typeof json.base64 === 'string') return fromBase64(json.base64);
  if (typeof json.number === 'string') return Number(json.number);
  if (isRecord(json.table)) return mapValues(json.table, fromJson);
  throw new TypeError('an object must have "base64", "number" or "table"');
}

/** Node skips characters that are not base64, which would change the bytes silently. */
export function fromBase64(text: string): Buffer {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.toString('base64') !== text) throw new TypeError('the base64 is malformed');
  return bytes;
}

/** A deep copy. `structuredClone` would copy the whole network buffer that a small value points into. */
export function copyOf<T extends HeaderValue | undefined>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return Buffer.from(value) as Uint8Array as T;
  return (Array.isArray(value) ? value.map(copyOf) : mapValues(value as Headers, copyOf)) as HeaderValue as T;
}
