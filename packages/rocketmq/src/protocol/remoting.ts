import { createHmac } from 'node:crypto';
import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { abortable, unreachable } from '@redeliver/core/driver';
import { type Address, type Config, showAddress } from '../options.ts';

/** Short, since a closed port may drop packets, and consuming starts without it. */
const CONNECT_TIMEOUT_MS = 3000;
const SILENCE_MS = 20_000;
const LARGEST_FRAME = 64 * 1024 * 1024;
const READ_BYTES = 256 * 1024;
const IS_REPLY = 1;

export type Fields = Readonly<Record<string, string | number | boolean>>;

export interface Reply {
  readonly code: number;
  readonly remark?: string;
  readonly extFields?: Readonly<Record<string, string>>;
  readonly body: Buffer;
}

/** A frame is its length, the length of its JSON header, that header, and a body. */
export function frame(header: object, body: Buffer): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const lengths = Buffer.alloc(8);
  lengths.writeUInt32BE(4 + json.length + body.length, 0);
  lengths.writeUInt32BE(json.length, 4);
  return Buffer.concat([lengths, json, body]);
}

type Frame = Reply & { readonly opaque: number; readonly flag: number };

/** Takes a stream piece by piece, and copies each byte once. Throws on anything that is not this protocol. */
export function frames(onFrame: (frame: Frame) => void): (piece: Buffer) => void {
  const length = Buffer.alloc(4);
  let target = length;
  let filled = 0;
  return (piece) => {
    for (let at = 0; at < piece.length; filled = 0) {
      const copied = piece.copy(target, filled, at);
      at += copied;
      filled += copied;
      if (filled < target.length) return;
      if (target === length) {
        const size = length.readUInt32BE();
        if (size < 4 || size > LARGEST_FRAME) throw new Error('it does not speak the remoting protocol');
        target = Buffer.allocUnsafe(size);
      } else {
        const bodyAt = 4 + target.readUIntBE(1, 3);
        onFrame({ ...JSON.parse(target.toString('utf8', 4, bodyAt)), body: target.subarray(bodyAt) });
        target = length;
      }
    }
  };
}

/** One socket to a name server or a broker, in the protocol that RocketMQ's own admin tool speaks. */
export class Remoting {
  readonly #config: Config;
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply: Reply | Promise<never>) => void>();
  #opaque = 0;

  constructor(config: Config, address: Address) {
    const { tls } = config;
    const servername = isIP(address.host) ? undefined : address.host;
    const options = { ...address, onread: this.#reading() };
    const socket = tls ? connectTls({ servername, ...tls, ...options }) : connect(options);
    this.#config = config;
    this.#socket = socket.setNoDelay().setTimeout(CONNECT_TIMEOUT_MS);
    let cause: unknown;
    socket.on('connect', () => socket.setTimeout(SILENCE_MS));
    socket.on('timeout', () => socket.destroy(new Error('no answer')));
    socket.on('error', (error) => {
      cause = error;
    });
    socket.on('close', () => {
      const error = unreachable(`RocketMQ's admin port at ${showAddress(address)}`, cause);
      for (const settle of this.#waiting.values()) settle(Promise.reject(error));
    });
  }

  /** True at once, while the socket's `close` event comes later. */
  get closed(): boolean {
    return this.#socket.destroyed;
  }

  request(code: number, fields: Fields, body: Buffer, signal: AbortSignal): Promise<Reply> {
    const opaque = ++this.#opaque;
    const header = { code, language: 'JAVA', version: 0, opaque, flag: 0, extFields: this.#sign(fields, body) };
    // The requests of one turn share a write.
    this.#socket.cork();
    process.nextTick(() => this.#socket.uncork());
    this.#socket.write(frame(header, body));
    const reply = new Promise<Reply>((settle) => this.#waiting.set(opaque, settle));
    return abortable(reply, signal).finally(() => this.#waiting.delete(opaque));
  }

  close(): void {
    this.#socket.destroy();
  }

  /** Into one buffer. A stream would allocate another for every read. */
  #reading(): OnReadOpts {
    const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
    const take = frames((reply) => {
      if (reply.flag & IS_REPLY) this.#waiting.get(reply.opaque)?.(reply);
    });
    const callback = (size: number): boolean => {
      try {
        take(buffer.subarray(0, size));
      } catch (error) {
        this.#socket.destroy(error as Error);
      }
      return !this.#socket.destroyed;
    };
    return { buffer, callback };
  }

  #sign(fields: Fields, body: Buffer): Record<string, string> {
    const { credentials, namespace } = this.#config;
    const all = {
      ...fields,
      ...(namespace && { ns: namespace, nsd: true }),
      ...(credentials && { AccessKey: credentials.accessKey }),
      ...(credentials?.securityToken && { SecurityToken: credentials.securityToken }),
    };
    const sorted = Object.entries(all)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, value]) => [name, String(value)] as const);
    if (!credentials) return Object.fromEntries(sorted);
    const hmac = createHmac('sha1', credentials.accessSecret).update(sorted.map(([, value]) => value).join(''));
    return { ...Object.fromEntries(sorted), Signature: hmac.update(body).digest('base64') };
  }
}
