import type { Channel, ConsumeMessage, Message } from 'amqplib';
import { closeChannel } from '../connection.ts';

/** The server's channel buffers settlements once a quorum queue has 32 left to confirm, and loses them if it closes. */
const SAFE_SETTLEMENTS = 16;

export const MAX_PREFETCH = 65_535;

/** If this many acks are behind an unsettled message, they wait this long for it, so that one frame can cover them all. */
const ACK_DELAY = { least: 16, waitMs: 20 };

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
 * take back what a cancelled consumer holds when that consumer's node dies. So the safe way to stop deliveries is
 * to withhold settlements until the prefetch is used up, and to cancel only when every message is settled.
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
  #unconfirmed = 0;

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
      // The channel sends consume-ok before it asks the queue. Its reply to the next request comes after.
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
    if (this.#unconfirmed > 0) await this.#roundTrip();
  }

  /** Cancels its consumers. The withheld settlements follow in the same write, so they fetch no new messages. */
  async cancel(): Promise<void> {
    const cancelled = Promise.all(this.#consumerTags.map((tag) => this.channel.cancel(tag)));
    this.#unconfirmed = 0;
    this.withhold(0);
    this.#send();
    await cancelled;
  }

  /** Resolves when closing the channel would lose no settlement. It may fetch one more message. */
  async finish(): Promise<void> {
    await this.flush();
    // If the prefetch is used up again, the queue has replaced every message that was settled.
    if (this.#unconfirmed <= SAFE_SETTLEMENTS || this.unsettled >= this.prefetch) return;
    // Starting a consumer makes the channel wait for the queue, and then send the settlements that it has buffered.
    await this.consume(1);
    await this.#roundTrip();
    this.#unconfirmed = 0;
  }

  /** Returns the unsettled messages to the queue. */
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

  /** One ack with `multiple` covers all tags below the oldest unsettled one. The rest are acked one by one. */
  readonly #send = (mayDelay = false): void => {
    const [acked, rejected] = [this.#acked, this.#rejected];
    [this.#acked, this.#rejected] = [[], []];
    const oldestUnsettled = this.#unsettled.values().next().value ?? Number.POSITIVE_INFINITY;
    const prefixEnd = acked.reduce((end, tag) => (tag < oldestUnsettled && tag > end ? tag : end), 0);
    let rest = acked.filter((tag) => tag > oldestUnsettled);
    if (mayDelay && rest.length >= ACK_DELAY.least && rest.length < this.prefetch / 3) {
      [this.#acked, rest] = [rest, []];
      this.#endOfTurn = undefined;
      this.#later ??= setTimeout(this.#send, ACK_DELAY.waitMs);
    } else this.#clearTimers();
    const frames = rejected.length + Math.sign(prefixEnd) + rest.length;
    this.#unconfirmed += frames;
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
