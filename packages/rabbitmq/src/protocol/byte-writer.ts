/** Appends big-endian values to a buffer that grows as needed. */
export class ByteWriter {
  /** Set it back to drop what was written since. */
  length = 0;
  #buffer: Buffer;

  constructor(expectedBytes: number) {
    this.#buffer = Buffer.allocUnsafe(expectedBytes);
  }

  get written(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  /** Makes room for `size` more bytes, and returns their offset. */
  #append(size: number): number {
    const at = this.length;
    if (at + size > this.#buffer.length) this.#buffer = Buffer.concat([this.written], 2 * (at + size));
    this.length += size;
    return at;
  }

  /** An unsigned integer of up to 6 bytes. */
  uint(value: number, size: number): void {
    const at = this.#append(size);
    this.#buffer.writeUIntBE(value, at, size);
  }

  /** For the types that `uint` does not cover. */
  fixed<T>(value: T, size: number, write: (buffer: Buffer, at: number, value: T) => unknown): void {
    const at = this.#append(size);
    write(this.#buffer, at, value);
  }

  bytes(value: Uint8Array): void {
    const at = this.#append(value.length);
    this.#buffer.set(value, at);
  }

  /** Text or bytes, after their length in `lengthSize` bytes. Throws if that cannot hold it. */
  sized(value: string | Uint8Array, lengthSize: number): void {
    const start = this.begin(lengthSize);
    if (typeof value !== 'string') this.bytes(value);
    else if (value !== '') {
      // UTF-8 takes at most three bytes for a UTF-16 unit.
      const at = this.#append(3 * value.length);
      this.length = at + this.#buffer.write(value, at);
    }
    this.end(start, lengthSize);
  }

  /** Leaves room for the length of what follows, which `end` fills in. */
  begin(lengthSize: number): number {
    return this.#append(lengthSize) + lengthSize;
  }

  end(start: number, lengthSize: number): void {
    this.#buffer.writeUIntBE(this.length - start, start - lengthSize, lengthSize);
  }
}
