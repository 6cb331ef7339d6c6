// The fields of the requests that kafkajs cannot write or read. From some version on, each request is "flexible": its
// lengths are varints, and each of its structures ends in a list of optional tagged fields.
import { Decoder, Encoder } from './internals.ts';

const ID_BYTES = 16;
const NULL = -1;

/** A request's body. */
export class Writer {
  readonly version: number;
  readonly #parts: Buffer[] = [];
  #encoder = new Encoder();
  readonly #flexible: boolean;

  constructor(version: number, flexible: boolean) {
    this.version = version;
    this.#flexible = flexible;
  }

  /** What has been written so far. */
  get parts(): Buffer[] {
    return [...this.#parts, this.#encoder.buffer].filter(({ length }) => length > 0);
  }

  int8(value: number): this {
    this.#encoder.writeInt8(value);
    return this;
  }

  int16(value: number): this {
    this.#encoder.writeInt16(value);
    return this;
  }

  int32(value: number): this {
    this.#encoder.writeInt32(value);
    return this;
  }

  int64(value: number): this {
    this.#encoder.writeInt64(value);
    return this;
  }

  string(value: string | null): this {
    if (this.#flexible) this.#encoder.writeUVarIntString(value);
    else this.#encoder.writeString(value);
    return this;
  }

  /** `value` becomes a part by itself, and is not copied. */
  bytes(value: Buffer): this {
    this.#parts.push(this.length(value.length).#encoder.buffer, value);
    this.#encoder = new Encoder();
    return this;
  }

  /** A topic's id in base64url, or none. */
  topicId(id = ''): this {
    this.#encoder.writeBuffer(Buffer.concat([Buffer.from(id, 'base64url')], ID_BYTES));
    return this;
  }

  structs<T>(items: readonly T[] | null, write: (item: T) => void): this {
    this.length(items?.length ?? NULL);
    for (const item of items ?? []) {
      write(item);
      this.endStruct();
    }
    return this;
  }

  /** Of a list or of bytes. */
  length(count: number): this {
    if (this.#flexible) this.#encoder.writeUVarInt(count + 1);
    else this.#encoder.writeInt32(count);
    return this;
  }

  endStruct(): this {
    return this.#flexible ? this.int8(0) : this;
  }
}

/** A response's body. A null text or list reads as an empty one. */
export class Reader {
  readonly version: number;
  readonly #decoder: Decoder;
  readonly #flexible: boolean;

  constructor(bytes: Buffer, version = 0, flexible = false) {
    this.version = version;
    this.#decoder = new Decoder(bytes);
    this.#flexible = flexible;
  }

  get hasMore(): boolean {
    return this.#decoder.canReadBytes(1);
  }

  int16(): number {
    return this.#decoder.readInt16();
  }

  int32(): number {
    return this.#decoder.readInt32();
  }

  int64(): bigint {
    return this.#decoder.readInt64();
  }

  string(): string {
    return this.#take(this.#flexible ? this.#length() : this.int16()).toString();
  }

  bytes(): Buffer {
    return this.#take(this.#length());
  }

  /** In base64url. */
  topicId(): string {
    return this.#take(ID_BYTES).toString('base64url');
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let left = this.#length(); left > 0; left--) items.push(read());
    return items;
  }

  structs<T>(read: () => T): T[] {
    return this.list(() => {
      const item = read();
      this.endStruct();
      return item;
    });
  }

  skip(bytes: number): this {
    this.#decoder.forward(bytes);
    return this;
  }

  endStruct(): this {
    for (let tags = this.#flexible ? this.#decoder.readUVarInt() : 0; tags > 0; tags--) {
      this.#decoder.readUVarInt();
      this.skip(this.#decoder.readUVarInt());
    }
    return this;
  }

  #length(): number {
    return this.#flexible ? this.#decoder.readUVarInt() - 1 : this.int32();
  }

  #take(length: number): Buffer {
    return this.#decoder.readBytes(Math.max(length, 0));
  }
}

/** A request that the driver writes and reads itself. */
export interface RawRequest<T> {
  readonly api: string;
  /** Newest first. The first that the broker knows is used. */
  readonly versions: readonly number[];
  readonly flexibleFrom?: number;
  /** How long the request asks the broker to wait. */
  readonly blocksMs?: number;
  /** Called once the connection is ready. If it throws, nothing is sent. */
  write(request: Writer): void;
  /** `throttled` takes the time for which a quota makes the broker ignore this connection. */
  read(response: Reader, throttled: (forMs: number) => void): T;
}
