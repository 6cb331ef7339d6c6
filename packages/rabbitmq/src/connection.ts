import { abortable, RedeliverError } from '@redeliver/core/driver';
import { Condition } from '@redeliver/core/internal';
import { type Channel, type ChannelModel, type ConfirmChannel, connect } from 'amqplib';
import type { Config } from './options.ts';
import { channelMax, dropWhenSilent, gatherWrites, keepHeaderFrames, socketOf } from './protocol/amqplib-internals.ts';

const CONNECT_TIMEOUT_MS = 4000;
/** Lower than the server's default of 60, so that a silent network is noticed within 15 s. */
const HEARTBEAT_SECONDS = 10;

/** How many seconds a queue may leave a request unanswered. See `dropIfStuck`. */
const STUCK_SECONDS = 10;

export interface DialOptions {
  /** Shown in the management UI. */
  readonly purpose: string;
  readonly heartbeatSeconds?: number;
  /** Called once, whoever closed it. */
  readonly onClose?: (cause: unknown) => void;
}

/** An AMQP connection whose errors never go unhandled, and which can always be ended. */
export class Connection {
  /** What client and server have agreed on. */
  readonly maxChannels: number;
  readonly #model: ChannelModel;
  readonly #socket: AbortController;
  readonly #channelClosed = new Condition();
  #channels = 0;
  #failure: Error | undefined;
  #blocked: string | undefined;

  constructor(model: ChannelModel, socket: AbortController, onClose: DialOptions['onClose']) {
    this.#model = model;
    this.#socket = socket;
    model.on('error', (error) => {
      this.#failure ??= error;
    });
    model.on('blocked', (reason) => {
      this.#blocked = reason;
    });
    model.on('unblocked', () => {
      this.#blocked = undefined;
    });
    model.on('close', (error) => {
      this.#failure ??= error;
      // amqplib only half-closes, and a silent peer would then keep the process alive. It writes its last frame first.
      setImmediate(() => socket.abort());
      onClose?.(error);
    });
    this.maxChannels = channelMax(model);
    keepHeaderFrames(model);
    gatherWrites(model);
    dropWhenSilent(model);
  }

  get majorVersion(): number {
    return Number.parseInt(this.#model.connection.serverProperties.version, 10);
  }

  /** During a memory or disk alarm the broker stops reading from a connection that has published. */
  throwIfBlocked(): void {
    if (this.#blocked === undefined) return;
    const message = `RabbitMQ takes no messages while it is ${this.#blocked}. Free some on the server, or raise its limit.`;
    throw new RedeliverError('BROKER_ERROR', message);
  }

  /** Whether over half of `channel_max` is in use, so that idle channels should be closed. */
  get lowOnChannels(): boolean {
    return this.#channels > this.maxChannels / 2;
  }

  channel(onClose?: (cause: unknown) => void): Promise<Channel> {
    return this.#open(() => this.#model.createChannel(), onClose);
  }

  confirmChannel(): Promise<ConfirmChannel> {
    return this.#open(() => this.#model.createConfirmChannel());
  }

  /** For requests that the broker may refuse, which it does by closing the channel. */
  async withChannel<T>(use: (channel: Channel) => Promise<T>): Promise<T> {
    const channel = await this.channel();
    try {
      return await use(channel);
    } finally {
      await closeChannel(channel);
    }
  }

  /**
   * Drops the connection if `request` makes no progress. If a queue's leader freezes with a request open, the channel
   * waits for a minute, even after a new leader is elected. A new connection asks the new leader.
   */
  async dropIfStuck<T>(request: Promise<T>, progress = (): number => 0): Promise<T> {
    const socket = socketOf(this.#model);
    let [done, written, seconds] = [progress(), socket.bytesWritten, 0];
    const timer = setInterval(() => {
      const isUploading = socket.writableNeedDrain && socket.bytesWritten > written;
      seconds = progress() > done || isUploading || this.#blocked !== undefined ? 0 : seconds + 1;
      [done, written] = [progress(), socket.bytesWritten];
      if (seconds === STUCK_SECONDS) socket.destroy(new Error(`a queue did not answer for ${STUCK_SECONDS} s`));
    }, 1000).unref();
    return request.finally(() => clearInterval(timer));
  }

  /** Closes with the AMQP handshake, or drops the socket once `signal` aborts. */
  async close(signal: AbortSignal): Promise<void> {
    await abortable(this.#model.close(), signal).catch(() => {});
    this.drop();
  }

  drop(): void {
    this.#socket.abort();
  }

  /** Waits while the server's `channel_max` is used up. */
  async #open<C extends Channel>(create: () => Promise<C>, onClose?: (cause: unknown) => void): Promise<C> {
    const hasRoom = (): boolean => this.#channels < this.maxChannels;
    while (!hasRoom()) await this.#channelClosed.until(hasRoom);
    this.#channels++;
    const release = (): void => {
      this.#channels--;
      this.#channelClosed.notify();
    };
    const channel = await create().catch((error: unknown) => {
      release();
      throw error;
    });
    let refusal: Error | undefined;
    channel.on('error', (error) => {
      refusal = error;
    });
    // A closing connection closes its channels before it says why.
    const report = (): void => onClose?.(refusal ?? this.#failure ?? new Error('the connection was closed'));
    channel.on('close', () => queueMicrotask(report));
    channel.on('close', release);
    return channel;
  }
}

/** Does nothing if it is closed already. */
export function closeChannel(channel: Channel): Promise<void> {
  return channel.close().catch(() => {});
}

/** Connects to the first node that answers. Aborting `signal` gives up, but leaves a finished connection open. */
export async function dial(config: Config, how: DialOptions, signal: AbortSignal): Promise<Connection> {
  let failure: unknown = new RedeliverError('CLOSED', 'The broker is closed.');
  // Starting anywhere spreads clients over a cluster, and gets past a silent node on a later try.
  const first = Math.floor(Math.random() * config.nodes.length);
  for (const node of [...config.nodes.slice(first), ...config.nodes.slice(0, first)]) {
    signal.throwIfAborted();
    const socket = new AbortController();
    const options = {
      noDelay: true,
      timeout: CONNECT_TIMEOUT_MS,
      ...config.socket,
      clientProperties: { connection_name: `redeliver ${how.purpose}`, ...config.socket.clientProperties },
      signal: socket.signal,
    };
    try {
      const heartbeat = how.heartbeatSeconds ?? HEARTBEAT_SECONDS;
      const opening = connect({ heartbeat, ...node }, options);
      return await abortable(
        opening.then((model) => new Connection(model, socket, how.onClose)),
        signal,
      );
    } catch (error) {
      socket.abort();
      failure = error;
    }
  }
  throw failure;
}
