import type { Channel, ConsumeMessage, Message } from 'amqplib';

/** A quorum queue's channel keeps settlements back once 32 are unanswered, and loses those if it closes. */
const SAFE_SETTLEMENTS = 16;

/** This many acks behind an open message wait this long for it, since one frame would then cover them all. */
const STRAGGLERS = { least: 16, waitMs: 20 };

export const tagged = (deliveryTag: number): Message => ({ fields: { deliveryTag } }) as Message;

export interface ReaderEvents {
  delivered(message: ConsumeMessage): void;
  /** The broker has cancelled the consumer, as when its queue is deleted. */
  cancelled(): void;
}

/** Reads one queue on a channel of its own, and settles what it has read. */
export class QueueReader {
  readonly channel: Channel;
  readonly queue: string;
  /** What the latest `setPrefetch` asked for. 0 when nothing is fetched. */
  prefetch = 0;
  readonly #events: ReaderEvents;
  /** Delivery tags, ascending. */
  readonly #unsettled = new Set<number>();
  #acked: number[] = [];
  #flush: NodeJS.Immediate | undefined;
  #held: NodeJS.Timeout | undefined;
  #consumer: string | undefined;
  #consumers = 0;
  #changes: Promise<void> = Promise.resolve();
  #swapping = false;
  /** Settlements since the queue last answered on this channel. */
  #unanswered = 0;

  constructor(channel: Channel, queue: string, events: ReaderEvents) {
    this.channel = channel;
    this.queue = queue;
    this.#events = events;
  }

  get unsettled(): number {
    return this.#unsettled.size;
  }

  /** How many consumers it has started. */
  get consumers(): number {
    return this.#consumers;
  }

  /** A consumer's prefetch is fixed, so this replaces the consumer. What the old one delivered stays ours. */
  setPrefetch(prefetch: number): Promise<void> {
    this.prefetch = prefetch;
    this.#changes = this.#changes.then(() => this.#swap(prefetch));
    return this.#changes;
  }

  /** Sent at the end of this turn of the event loop, or under load just after, with as few frames as possible. */
  ack(tag: number): void {
    if (!this.#unsettled.delete(tag)) return;
    this.#acked.push(tag);
    this.#flush ??= setImmediate(this.#flushAcks, true);
  }

  reject(tag: number, requeue: boolean): void {
    if (!this.#unsettled.delete(tag)) return;
    this.channel.reject(tagged(tag), requeue);
    this.#unanswered++;
  }

  /** Resolves when the broker has read every settlement so far. */
  async flush(): Promise<void> {
    await this.#changes;
    this.#flushAcks();
    if (this.#unanswered > 0) await this.channel.prefetch(Math.max(1, this.prefetch));
  }

  /**
   * Resolves when the queue has every settlement so far, so that the channel can close. It may fetch one more message. It
   * leaves the consumer as it is: a cancelled single active one would be overtaken before it had returned its messages.
   */
  async finish(): Promise<void> {
    await this.flush();
    // Starting or cancelling a consumer is the only request that waits for the queue to catch up.
    if (this.#unanswered > SAFE_SETTLEMENTS) await this.#cancel(await this.#consume(1));
  }

  async #swap(prefetch: number): Promise<void> {
    const old = this.#consumer;
    if (old === undefined && prefetch === 0) return;
    this.#flushAcks();
    // A quorum queue counts a return against whatever is on its way to a consumer when that is cancelled. Acks are what
    // makes it send more, so they wait.
    this.#swapping = true;
    try {
      this.#consumer = prefetch > 0 ? await this.#consume(prefetch) : undefined;
      if (old !== undefined) await this.#cancel(old);
    } finally {
      this.#swapping = false;
      this.#flushAcks();
    }
  }

  async #consume(prefetch: number): Promise<string> {
    // The queue takes messages back in the order of their consumers' tags.
    const consumerTag = `redeliver-${String(++this.#consumers).padStart(9, '0')}`;
    await Promise.all([
      this.channel.prefetch(prefetch),
      this.channel.consume(this.queue, this.#accept, { consumerTag }),
    ]);
    return consumerTag;
  }

  async #cancel(consumerTag: string): Promise<void> {
    this.#unanswered = 0;
    await this.channel.cancel(consumerTag);
  }

  readonly #accept = (message: ConsumeMessage | null): void => {
    if (message) {
      this.#unsettled.add(message.fields.deliveryTag);
      this.#events.delivered(message);
    } else this.#events.cancelled();
  };

  /** One frame covers all below the oldest message that is still open. The rest wait a moment at most. */
  readonly #flushAcks = (mayHold = false): void => {
    clearImmediate(this.#flush);
    this.#flush = undefined;
    if (!mayHold) this.#stopHolding();
    if (this.#swapping || this.#acked.length === 0) return;
    const acked = this.#acked;
    this.#acked = [];
    const oldestOpen = this.#unsettled.values().next().value ?? Number.POSITIVE_INFINITY;
    const prefixEnd = acked.reduce((end, tag) => (tag < oldestOpen && tag > end ? tag : end), 0);
    try {
      if (prefixEnd > 0) this.#send(prefixEnd, true);
      const rest = acked.filter((tag) => tag > oldestOpen);
      if (mayHold && rest.length >= STRAGGLERS.least && rest.length < this.prefetch / 3) {
        this.#acked = rest;
        this.#held ??= setTimeout(this.#flushAcks, STRAGGLERS.waitMs);
        return;
      }
      this.#stopHolding();
      for (const tag of rest) this.#send(tag, false);
    } catch {
      // The channel has closed, which its owner hears of.
    }
  };

  #stopHolding(): void {
    clearTimeout(this.#held);
    this.#held = undefined;
  }

  #send(tag: number, multiple: boolean): void {
    this.channel.ack(tagged(tag), multiple);
    this.#unanswered++;
  }
}
