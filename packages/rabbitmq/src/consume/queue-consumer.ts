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
 * How long each role withholds settlements, to stop the flow and so reach a moment with no open message.
 * - `replaced`: one with a higher prefetch has taken over. It does no harm, so it only tries for a moment, again and again.
 * - `oversized`: its prefetch is too high for the handlers, so it must not get any more.
 */
const WITHHOLD_MS = { current: 0, replaced: 250, oversized: Number.POSITIVE_INFINITY };

/** One AMQP consumer, from its start to an end at which it holds no unfinished message. */
export class QueueConsumer {
  readonly queue: string;
  readonly prefetch: number;
  /** Its deliveries that core has not received yet. */
  buffered = 0;
  /** Its start, or its last delivery. Monotonic time. */
  heardAt = performance.now();
  readonly started: Promise<void>;
  readonly #connection: Connection;
  readonly #owner: ConsumerOwner;
  #reader: QueueReader | undefined;
  #role: keyof typeof WITHHOLD_MS = 'current';
  #halted = false;
  #state: 'starting' | 'consuming' | 'cancelling' | 'cancelled' | 'closed' = 'starting';
  #ending: Promise<unknown> | undefined;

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
    return this.#role === 'current' && (this.#state === 'starting' || this.#state === 'consuming');
  }

  retire(role: 'replaced' | 'oversized'): void {
    this.#role = role;
    this.advance();
  }

  /** A halted consumer ends as soon as it can, unless the halt is lifted first. */
  setHalted(halted: boolean): void {
    this.#halted = halted;
    this.advance();
  }

  /** Takes the next step towards its end, if it is to end. Called after its deliveries have been settled. */
  advance(): void {
    if (this.#state === 'consuming') {
      const withholdMs = this.#halted ? Number.POSITIVE_INFINITY : WITHHOLD_MS[this.#role];
      this.reader.withhold(withholdMs);
      if (withholdMs === 0 || this.withCore > 0) return;
      // Only now, since a crash between a copy and its withheld ack would repeat the message.
      if (this.buffered > 0 && !Number.isFinite(withholdMs)) this.#owner.giveBackBuffered(this);
      else if (this.buffered === 0) this.#end(this.#cancel());
    } else if (this.#state === 'cancelled' && this.reader.unsettled === 0) this.#end(this.#close());
  }

  async flush(): Promise<void> {
    await (this.#state === 'closed' ? this.#ending : this.#reader?.flush());
  }

  /** Resolves when closing the connection would lose no settlement. */
  async finish(): Promise<void> {
    await this.#ending;
    await (this.#state === 'closed' ? this.#ending : this.#reader?.finish());
  }

  async #start(): Promise<void> {
    const channel = await this.#connection.channel((cause) => this.#reader?.closing || this.#owner.broken(cause));
    this.#reader = new QueueReader(channel, this.queue, {
      delivered: (message) => {
        this.buffered++;
        this.heardAt = performance.now();
        this.#owner.buffer(new RabbitDelivery(message, this));
        // One that crossed the cancel on its way must not stay with a cancelled consumer.
        if (this.#state === 'cancelling') this.#owner.giveBackBuffered(this);
        else if (this.#halted) this.advance();
      },
      cancelled: () =>
        this.#owner.broken(new RedeliverError('BROKER_ERROR', `RabbitMQ cancelled the consumer of "${this.queue}".`)),
    });
    await this.#connection.dropIfStuck(this.#reader.consume(this.prefetch));
    this.#state = 'consuming';
    this.advance();
  }

  #end(step: Promise<void>): void {
    this.#ending = step.catch(this.#owner.broken);
  }

  async #cancel(): Promise<void> {
    this.#state = 'cancelling';
    await this.#connection.dropIfStuck(this.reader.cancel());
    this.#state = 'cancelled';
    this.advance();
  }

  async #close(): Promise<void> {
    this.#state = 'closed';
    await this.reader.close();
    this.#owner.closed(this);
  }
}
