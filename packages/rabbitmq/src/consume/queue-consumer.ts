import { RedeliverError } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { QueueReader } from '../protocol/queue-reader.ts';
import { RabbitDelivery } from './delivery.ts';

export type ConsumedDelivery = RabbitDelivery<QueueConsumer>;

/** What a consumer needs of its receiver. */
export interface ConsumerOwner {
  buffer(delivery: ConsumedDelivery): void;
  /** Has core put this consumer's buffered deliveries back on the broker. */
  giveBackBuffered(consumer: QueueConsumer): void;
  closed(consumer: QueueConsumer): void;
  broken(cause: unknown): void;
}

/**
 * How long a consumer withholds its acks. That uses up its prefetch, so that deliveries stop and it can close.
 * - `replaced`: another has taken over. More deliveries do no harm, so it sends its acks now and then, and tries again.
 * - `oversized`: its prefetch is too high for the handlers, so it must get no more deliveries.
 */
const WITHHOLD_MS = { current: 0, replaced: 250, oversized: Number.POSITIVE_INFINITY };
/** A queue that leaves prefetch unused for this long is taken to be empty. It must be below `WITHHOLD_MS.replaced`. */
const EMPTY_AFTER_MS = 200;

/** One AMQP consumer on its own channel. It closes only when every message that core got from it is settled. */
export class QueueConsumer {
  readonly queue: string;
  readonly prefetch: number;
  /** Its deliveries that core has not received yet. */
  buffered = 0;
  /** When it started, or last got a delivery, in monotonic time. */
  lastDeliveryAt = performance.now();
  readonly started: Promise<void>;
  readonly #connection: Connection;
  readonly #owner: ConsumerOwner;
  #reader: QueueReader | undefined;
  #role: keyof typeof WITHHOLD_MS = 'current';
  #halted = false;
  #consuming = false;
  #closing: Promise<unknown> | undefined;
  #recheck: NodeJS.Timeout | undefined;

  constructor(connection: Connection, queue: string, prefetch: number, owner: ConsumerOwner) {
    this.queue = queue;
    this.prefetch = prefetch;
    this.#connection = connection;
    this.#owner = owner;
    this.started = this.#start();
    this.started.catch(owner.broken);
  }

  /** It exists by the time of the first delivery. */
  get reader(): QueueReader {
    return this.#reader as QueueReader;
  }

  /** Its deliveries that core has received and not settled. */
  get withCore(): number {
    return (this.#reader?.unsettled ?? 0) - this.buffered;
  }

  /** Whether it is the one that its queue's messages should come through. */
  get isCurrent(): boolean {
    return this.#role === 'current' && !this.#closing;
  }

  retire(role: 'replaced' | 'oversized'): void {
    this.#role = role;
    this.advance();
  }

  /** A halted consumer closes as soon as it can, unless the halt is lifted first. */
  setHalted(halted: boolean): void {
    this.#halted = halted;
    this.advance();
  }

  /** Takes the next step towards closing, if it is retired or halted. Called after its deliveries have been settled. */
  advance(): void {
    if (!this.#consuming) return;
    const withholdMs = this.#halted ? Number.POSITIVE_INFINITY : WITHHOLD_MS[this.#role];
    this.reader.withhold(withholdMs);
    if (withholdMs === 0 || this.withCore > 0) return;
    if (this.buffered === 0) this.#closeOnceDeliveriesStop();
    // Not before core is done with the rest: a crash between a copy and its withheld ack would duplicate the message.
    else if (!Number.isFinite(withholdMs)) this.#owner.giveBackBuffered(this);
  }

  async flush(): Promise<void> {
    await (this.#closing ?? this.#reader?.flush());
  }

  /** Resolves when closing the connection would lose no settlement. */
  async finish(): Promise<void> {
    this.#consuming = false;
    await (this.#closing ?? this.#reader?.finish());
  }

  async #start(): Promise<void> {
    const channel = await this.#connection.channel((cause) => this.#reader?.closing || this.#owner.broken(cause));
    this.#reader = new QueueReader(channel, this.queue, {
      delivered: (message) => {
        // The closing channel returns it to the queue.
        if (this.#closing) return;
        this.buffered++;
        this.lastDeliveryAt = performance.now();
        this.#owner.buffer(new RabbitDelivery(message, this));
        if (this.#halted) this.advance();
      },
      cancelled: () =>
        this.#owner.broken(new RedeliverError('BROKER_ERROR', `RabbitMQ cancelled the consumer of "${this.queue}".`)),
    });
    await this.#connection.dropIfStuck(this.#reader.consume(this.prefetch));
    this.#consuming = true;
    this.advance();
  }

  #closeOnceDeliveriesStop(): void {
    const { room, roomSince } = this.reader;
    const waitMs = room > 0 ? roomSince + EMPTY_AFTER_MS - performance.now() : 0;
    clearTimeout(this.#recheck);
    if (waitMs > 0) this.#recheck = setTimeout(() => this.advance(), waitMs).unref();
    else {
      this.#consuming = false;
      this.#closing = this.#connection.dropIfStuck(this.#close()).catch(this.#owner.broken);
    }
  }

  /**
   * With its prefetch used up it is cancelled first, or the withheld acks would fetch more messages. Otherwise it must
   * not be: a delivery may be on its way, and would be stranded if this node died before the channel had closed.
   */
  async #close(): Promise<void> {
    if (this.reader.room <= 0) await this.reader.cancel();
    await this.reader.close();
    this.#owner.closed(this);
  }
}
