import { createHmac } from 'node:crypto';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { abortable, unreachable } from '@redeliver/core/driver';
import { type Address, type Config, showAddress } from './options.ts';

/** Short, since a closed port may drop packets, and consuming starts without it. */
const CONNECT_TIMEOUT_MS = 3000;
const SILENCE_MS = 20_000;
const LARGEST_FRAME = 64 * 1024 * 1024;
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

/** Joins the pieces of a frame once, however many there are. Throws on anything that is not this protocol. */
export async function* frames(
  stream: AsyncIterable<Buffer> | Iterable<Buffer>,
): AsyncGenerator<Reply & { opaque: number; flag: number }> {
  let pieces: Buffer[] = [];
  let size = 0;
  let needed = 4;
  for await (const piece of stream) {
    pieces.push(piece);
    size += piece.length;
    if (size < needed) continue;
    let rest = Buffer.concat(pieces);
    for (;;) {
      needed = rest.length < 4 ? 4 : 4 + rest.readUInt32BE(0);
      if (needed > LARGEST_FRAME) throw new Error('it does not speak the remoting protocol');
      if (rest.length < needed) break;
      const bodyAt = 8 + rest.readUIntBE(5, 3);
      yield { ...JSON.parse(rest.toString('utf8', 8, bodyAt)), body: rest.subarray(bodyAt, needed) };
      rest = rest.subarray(needed);
    }
    pieces = [rest];
    size = rest.length;
  }
}

/** One socket to a name server or a broker, in the protocol that RocketMQ's own admin tool speaks. */
export class Remoting {
  readonly #config: Config;
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply: Reply | Promise<never>) => void>();
  #opaque = 0;

  constructor(config: Config, address: Address, ended: () => void) {
    const { tls } = config;
    const servername = isIP(address.host) ? undefined : address.host;
    const socket = tls ? connectTls({ servername, ...tls, ...address }) : connect(address);
    this.#config = config;
    this.#socket = socket.setNoDelay().setTimeout(CONNECT_TIMEOUT_MS);
    socket.on('connect', () => socket.setTimeout(SILENCE_MS));
    socket.on('timeout', () => socket.destroy(new Error('no answer')));
    void this.#read()
      .catch((cause) => cause)
      .then((cause) => {
        ended();
        socket.destroy();
        const error = unreachable(`RocketMQ's admin port at ${showAddress(address)}`, cause);
        for (const settle of this.#waiting.values()) settle(Promise.reject(error));
      });
  }

  request(code: number, fields: Fields, body: Buffer, signal: AbortSignal): Promise<Reply> {
    const opaque = ++this.#opaque;
    const header = { code, language: 'JAVA', version: 0, opaque, flag: 0, extFields: this.#sign(fields, body) };
    this.#socket.write(frame(header, body));
    const reply = new Promise<Reply>((settle) => this.#waiting.set(opaque, settle));
    return abortable(reply, signal).finally(() => this.#waiting.delete(opaque));
  }

  close(): void {
    this.#socket.destroy();
  }

  async #read(): Promise<void> {
    for await (const reply of frames(this.#socket)) if (reply.flag & IS_REPLY) this.#waiting.get(reply.opaque)?.(reply);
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
