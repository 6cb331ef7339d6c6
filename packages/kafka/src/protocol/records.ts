// One record of a batch.
import { type Bytes, FieldCursor, fieldSize, varintSize } from './varints.ts';

export interface NewRecord {
  readonly timestamp: number;
  readonly key: Bytes;
  readonly value: Bytes;
  readonly headers: readonly (readonly [name: string, value: Bytes])[];
}

/** A record in the bytes of its batch. Most handlers need no more than the value, so the rest is read on demand. */
export interface StoredRecord {
  readonly offset: number;
  readonly timestamp: number;
  readonly value: Buffer | null;
  readonly bytes: Buffer;
  readonly keyAt: number;
  readonly headersAt: number;
  readonly end: number;
}

/** The bytes of its key, value and headers. A batch adds a few for each record. */
export function sizeOf({ key, value, headers }: NewRecord): number {
  let size = fieldSize(key) + fieldSize(value) + varintSize(headers.length);
  for (const header of headers) size += fieldSize(header[0]) + fieldSize(header[1]);
  return size;
}

export function readRecord(cursor: FieldCursor, firstOffset: number, time: number, appended: boolean): StoredRecord {
  const size = cursor.readVarint();
  const end = cursor.at++ + size;
  const timeDelta = cursor.readVarint();
  const offset = firstOffset + cursor.readVarint();
  const keyAt = cursor.at;
  cursor.skipBytes();
  const value = cursor.readBytes();
  const headersAt = cursor.at;
  cursor.at = end;
  return { offset, timestamp: appended ? time : time + timeDelta, value, bytes: cursor.bytes, keyAt, headersAt, end };
}

/** Copies a record out of its fetch response, which it would otherwise keep in memory for as long as it is held. */
export function detach(record: StoredRecord): StoredRecord {
  const bytes = Buffer.from(record.bytes.subarray(record.keyAt, record.end));
  const headersAt = record.headersAt - record.keyAt;
  const value = record.value && bytes.subarray(headersAt - record.value.length, headersAt);
  return { offset: record.offset, timestamp: record.timestamp, value, bytes, keyAt: 0, headersAt, end: bytes.length };
}

export function keyOf({ bytes, keyAt }: StoredRecord): Buffer | null {
  return new FieldCursor(bytes, keyAt).readBytes();
}

export function headersOf({ bytes, headersAt }: StoredRecord): [name: string, value: Buffer | null][] {
  const cursor = new FieldCursor(bytes, headersAt);
  const headers: [string, Buffer | null][] = [];
  for (let left = cursor.readVarint(); left > 0; left--) headers.push([String(cursor.readBytes()), cursor.readBytes()]);
  return headers;
}

/** The text of the last header with this ASCII name, found without decoding the others. */
export function headerText({ bytes, headersAt }: StoredRecord, name: string): string | undefined {
  if (bytes[headersAt] === 0) return undefined;
  const cursor = new FieldCursor(bytes, headersAt);
  let text: string | undefined;
  for (let left = cursor.readVarint(); left > 0; left--) {
    const nameAt = cursor.skipBytes();
    const matches = cursor.at - nameAt === name.length && bytes.toString('latin1', nameAt, cursor.at) === name;
    const valueAt = cursor.skipBytes();
    if (matches && valueAt >= 0) text = bytes.toString('latin1', valueAt, cursor.at);
  }
  return text;
}
