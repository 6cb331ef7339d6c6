/** Text is written as UTF-8. */
export type Bytes = string | Uint8Array | null;

/** Reads and writes the fields of a record: numbers of variable length, and bytes after their length. */
export class FieldCursor {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at: number) {
    this.bytes = bytes;
    this.at = at;
  }

  /** Zigzag, and exact to 52 bits, which a difference of timestamps needs. */
  readVarint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) throw new RangeError('A record ends in the middle of a field.');
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
  }

  readBytes(): Buffer | null {
    const start = this.skipBytes();
    return start < 0 ? null : this.bytes.subarray(start, this.at);
  }

  /** Returns where they began, or -1 for null. */
  skipBytes(): number {
    const length = this.readVarint();
    if (length < 0) return -1;
    this.at += length;
    return this.at - length;
  }

  writeVarint(value: number): void {
    let rest = zigzag(value);
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.bytes[this.at++] = (rest & 0x7f) | 0x80;
    this.bytes[this.at++] = rest;
  }

  writeBytes(value: Bytes): void {
    const length = lengthOf(value);
    this.writeVarint(length);
    if (value === null) return;
    if (typeof value === 'string') this.bytes.write(value, this.at);
    else this.bytes.set(value, this.at);
    this.at += length;
  }
}

const zigzag = (value: number): number => (value < 0 ? -2 * value - 1 : 2 * value);
const lengthOf = (value: Bytes): number =>
  typeof value === 'string' ? Buffer.byteLength(value) : (value?.length ?? -1);

export function varintSize(value: number): number {
  let size = 1;
  for (let rest = zigzag(value); rest >= 128; rest /= 128) size++;
  return size;
}

export function fieldSize(value: Bytes): number {
  const length = lengthOf(value);
  return varintSize(length) + Math.max(length, 0);
}
