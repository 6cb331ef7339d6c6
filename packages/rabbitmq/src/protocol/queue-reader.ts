import type { Channel, ConsumeMessage, Message } from 'amqplib';
import { closeChannel } from '../connection.ts';

/** A quorum queue's channel keeps settlements back once 32 are unanswered, and loses those if it closes. */
const SAFE_SETTLEMENTS = 16;

export const MAX_PREFETCH = 65_535;

/** This many acks behind an open message wait this long for it, since one frame would then cover them all. */
const STRAGGLERS = { least: 16, waitMs: 20 };

const tagged = (deliveryTag: number): Message => ({ fields: { deliveryTag } }) as Message;

export interface ReaderEvents {
  delivered(message: ConsumeMessage): void;
  /** The broker has cancelled a consumer, as when its queue is deleted. */
  cancelled(): void;
}

/**
 * Reads one queue on a channel of its own, and settles what it has read.
 *
 * Two rules of RabbitMQ shape its use. Each settlement makes the queue send one more message. And a quorum queue does not
 * take back what a cancelled consumer holds when that consumer's node dies. So the safe way to stop the flow is to
 * withhold settlements, and to cancel only when no message is left open.
 */
export class QueueReader {
  readonly channel: Channel;
  readonly queue: string;
  /** The sum over its consumers. */
  prefetch = 0;
  /** Whether its owner has asked for the channel to close. */
  closing = false;
  /** When settlements last made room in the prefetch, or withholding them began. Monotonic time. */
  roomSince = 0;
  readonly #events: ReaderEvents;
  readonly #consumerTags: string[] = [];
  /** Delivery tags, ascending. */
  readonly #unsettled = new Set<number>();
  #acked: number[] = [];
  #rejected: { readonly tag: number; readonly requeue: boolean }[] = [];
  #withholdMs = 0;
  #endOfTurn: NodeJS.Immediate | undefined;
  #later: NodeJS.Timeout | undefined;
  /** Settlements that the queue is not known to have. */
  #unanswered = 0;

  constructor(channel: Channel, queue: string, events: ReaderEvents) {
    this.channel = channel;
    this.queue = queue;
    this.#events = events;
  }

  get unsettled(): number {
    return this.#unsettled.size;
  }

  /** Settlements that have not been sent. The queue counts their messages as held. */
  get withheld(): number {
    return this.#acked.length + this.#rejected.length;
  }

  /** How many more messages the queue may send. */
  get room(): number {
    return this.prefetch - this.unsettled - this.withheld;
  }

  get consumers(): number {
    return this.#consumerTags.length;
  }

  /** Resolves when the queue has added a consumer. Its prefetch is fixed for life. */
  async consume(prefetch: number): Promise<void> {
    // A closing channel returns messages in the order of their consumers' tags.
    const consumerTag = `redeliver-${String(this.#consumerTags.length + 1).padStart(9, '0')}`;
    this.#consumerTags.push(consumerTag);
    this.prefetch += prefetch;
    await Promise.all([
      this.channel.prefetch(prefetch),
      this.channel.consume(this.queue, this.#accept, { consumerTag }),
      // The channel answers before it asks the queue, and takes the next request after.
      this.#roundTrip(),
    ]);
  }

  /** Sent at the end of this turn of the event loop, or under load just after, with as few frames as possible. */
  ack(tag: number): void {
    if (!this.#unsettled.delete(tag)) return;
    this.#acked.push(tag);
    this.#schedule();
  }

  reject(tag: number, requeue: boolean): void {
    if (!this.#unsettled.delete(tag)) return;
    this.#rejected.push({ tag, requeue });
    this.#schedule();
  }

  /** From now on a settlement waits for up to `ms`. With `Infinity` it waits for `flush`, `cancel` or `close`. */
  withhold(ms: number): void {
    if (ms === this.#withholdMs) return;
    this.#withholdMs = ms;
    this.roomSince = performance.now();
    this.#clearTimers();
    this.#schedule();
  }

  /** Resolves when the broker has read every settlement so far. */
  async flush(): Promise<void> {
    this.#send();
    if (this.#unanswered > 0) await this.#roundTrip();
  }

  /** Stops the flow. What was withheld follows in the same write, too late to fetch anything. */
  async cancel(): Promise<void> {
    const cancelled = Promise.all(this.#consumerTags.map((tag) => this.channel.cancel(tag)));
    this.#unanswered = 0;
    this.withhold(0);
    this.#send();
    await cancelled;
  }

  /** Resolves when closing the channel would lose no settlement. It may fetch one more message. */
  async finish(): Promise<void> {
    await this.flush();
    // If it is full again, the queue has replaced every message that was settled.
    if (this.#unanswered <= SAFE_SETTLEMENTS || this.unsettled >= this.prefetch) return;
    // Starting a consumer makes the channel wait for the queue, and then send what it has kept back.
    await this.consume(1);
    await this.#roundTrip();
    this.#unanswered = 0;
  }

  /** Returns the messages that are still open to the queue. */
  async close(): Promise<void> {
    await this.finish();
    this.closing = true;
    await closeChannel(this.channel);
  }

  #roundTrip(): Promise<unknown> {
    return this.channel.prefetch(1);
  }

  readonly #accept = (message: ConsumeMessage | null): void => {
    if (message) {
      this.#unsettled.add(message.fields.deliveryTag);
      this.#events.delivered(message);
    } else this.#events.cancelled();
  };

  #schedule(): void {
    if (this.#withholdMs === 0) this.#endOfTurn ??= setImmediate(this.#send, true);
    else if (Number.isFinite(this.#withholdMs)) this.#later ??= setTimeout(this.#send, this.#withholdMs);
  }

  /** One frame covers all acks below the oldest message that is still open. */
  readonly #send = (stragglersMayWait = false): void => {
    const [acked, rejected] = [this.#acked, this.#rejected];
    [this.#acked, this.#rejected] = [[], []];
    const oldestOpen = this.#unsettled.values().next().value ?? Number.POSITIVE_INFINITY;
    const prefixEnd = acked.reduce((end, tag) => (tag < oldestOpen && tag > end ? tag : end), 0);
    let rest = acked.filter((tag) => tag > oldestOpen);
    if (stragglersMayWait && rest.length >= STRAGGLERS.least && rest.length < this.prefetch / 3) {
      [this.#acked, rest] = [rest, []];
      this.#endOfTurn = undefined;
      this.#later ??= setTimeout(this.#send, STRAGGLERS.waitMs);
    } else this.#clearTimers();
    const frames = rejected.length + Math.sign(prefixEnd) + rest.length;
    this.#unanswered += frames;
    if (frames > 0) this.roomSince = performance.now();
    try {
      // First, or the frame for many acks would cover these too.
      for (const { tag, requeue } of rejected) this.channel.reject(tagged(tag), requeue);
      if (prefixEnd > 0) this.channel.ack(tagged(prefixEnd), true);
      for (const tag of rest) this.channel.ack(tagged(tag));
    } catch {
      // The channel has closed, which its owner hears of.
    }
  };

  #clearTimers(): void {
    clearImmediate(this.#endOfTurn);
    clearTimeout(this.#later);
    this.#endOfTurn = undefined;
    this.#later = undefined;
  }
}
