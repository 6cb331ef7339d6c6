import { once } from 'node:events';
import net from 'node:net';
import { addAbortSignal } from 'node:stream';
import tls from 'node:tls';
import { accessDenied, unreachable } from '@redeliver/core/driver';
import { ServerError } from '../errors.ts';
import type { Settings } from '../options.ts';
import { commandFrame, FrameReader } from './frames.ts';
import { idToNumber, type Reply } from './protobuf.ts';
import { tlsOptions } from './tls.ts';

const PROTOCOL_VERSION = 15;
/** The id under which we await the reply to `connect`, which has none of its own. */
const CONNECT_ID = 0;
/** As in Pulsar's clients: how often we ping, and how long the broker has to answer. */
const KEEP_ALIVE_MS = 30_000;

/** A connection that speaks Pulsar's binary protocol, and matches replies to requests. It never reconnects. */
export class BrokerSocket {
  /** The broker's limit on an entry, metadata included. Known after `logIn`. */
  maxEntryBytes = 0;
  readonly #socket: net.Socket;
  readonly #settings: Settings;
  readonly #name: string;
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(cause: unknown): void }>();
  #lastId = CONNECT_ID;
  #silentIntervals = 0;
  #closedBy: Error | undefined;

  /** `address` is `host` or `host:port`. The connection lasts until `signal` aborts. `name` is for error messages. */
  static async open(settings: Settings, address: string, name: string, signal: AbortSignal): Promise<BrokerSocket> {
    const secure = settings.scheme === 'pulsar+ssl';
    const { hostname: host, port: given } = new URL(`any://${address}`);
    const port = Number(given) || (secure ? 6651 : 6650);
    const servername = net.isIP(host) ? undefined : host;
    const socket = secure ? tls.connect({ host, port, servername, ...tlsOptions(settings) }) : net.connect(port, host);
    const opened = new BrokerSocket(addAbortSignal(signal, socket), settings, name);
    await once(socket, secure ? 'secureConnect' : 'connect').catch((cause) => {
      throw unreachable(name, cause);
    });
    return opened;
  }

  private constructor(socket: net.Socket, settings: Settings, name: string) {
    this.#socket = socket;
    this.#settings = settings;
    this.#name = name;
    const frames = new FrameReader();
    const keepAlive = setInterval(() => this.#keepAlive(), KEEP_ALIVE_MS).unref();
    // While a call waits, the timer of its deadline keeps the process alive.
    socket.setNoDelay().unref();
    socket.on('error', (cause) => this.close(unreachable(name, cause)));
    socket.on('close', () => {
      clearInterval(keepAlive);
      this.#drop('it closed the connection');
    });
    socket.on('data', (chunk: Buffer) => {
      this.#silentIntervals = 0;
      try {
        for (const reply of frames.read(chunk)) this.#handle(reply);
      } catch {
        this.#drop('it does not speak the Pulsar protocol on that port');
      }
    });
  }

  get isOpen(): boolean {
    return this.#closedBy === undefined;
  }

  /** `proxyTo` is the broker that a proxy should connect us to. */
  async logIn(proxyTo?: string): Promise<void> {
    const { token, basic } = this.#settings;
    const connect = {
      clientVersion: 'Redeliver',
      protocolVersion: PROTOCOL_VERSION,
      authMethod: token ? 'token' : basic ? 'basic' : 'none',
      authData: Buffer.from(token || (basic ? `${basic.username}:${basic.password}` : '')),
      proxyTo,
    };
    const { connected } = await this.#exchange(CONNECT_ID, commandFrame('connect', connect));
    this.maxEntryBytes = connected?.maxMessageSize || Number.POSITIVE_INFINITY;
  }

  /** Writes the frame that `frameFor` makes for a new id, which is higher than all before, and awaits the reply. */
  request(frameFor: (id: number) => Buffer): Promise<Reply> {
    const id = ++this.#lastId;
    return this.#exchange(id, frameFor(id));
  }

  /** Rejects every open request with `cause`. The broker drops the connection's producers. */
  close(cause: Error = unreachable(this.#name)): void {
    this.#closedBy ??= cause;
    this.#socket.destroy();
    for (const { reject } of this.#waiting.values()) reject(this.#closedBy);
    this.#waiting.clear();
  }

  #exchange(id: number, frame: Buffer): Promise<Reply> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    // The frames of one tick share a system call.
    if (this.#socket.writableCorked === 0) {
      this.#socket.cork();
      process.nextTick(() => this.#socket.uncork());
    }
    this.#socket.write(frame);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #handle(reply: Reply): void {
    const { error, sendError } = reply;
    const answer = reply.sendReceipt ?? reply.producerSuccess ?? reply.lookupResponse ?? reply.partitionsResponse;
    if (answer) this.#take(idToNumber(answer.id))?.resolve(reply);
    else if (reply.connected) this.#take(CONNECT_ID)?.resolve(reply);
    else if (reply.ping) this.#socket.write(commandFrame('pong', {}));
    else if (reply.closeProducer) this.#drop('the broker closed the producer');
    // The sends behind the one that failed must fail too, so that all are repeated in their order.
    else if (sendError) this.close(new ServerError(sendError));
    else if (error && this.#waiting.has(CONNECT_ID)) {
      const cause = new ServerError(error);
      this.close((cause.result === 'AuthenticationError' ? accessDenied : unreachable)(this.#name, cause));
    } else if (error) this.#take(idToNumber(error.id))?.reject(new ServerError(error));
  }

  #take(id: number) {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }

  #keepAlive(): void {
    if (++this.#silentIntervals > 1) this.#drop('it does not answer pings');
    else this.#socket.write(commandFrame('ping', {}));
  }

  #drop(why: string): void {
    this.close(unreachable(this.#name, new Error(why)));
  }
}
