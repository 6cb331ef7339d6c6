import { RedeliverError, systemClock } from '@redeliver/core/driver';
import { Condition } from '@redeliver/core/internal';
import type { Message } from 'amqplib';
import type { Connection } from '../connection.ts';
import { MAX_PREFETCH, QueueReader } from '../protocol/queue-reader.ts';

const PAGE = { growth: 128, most: 2000, bytes: 16 * 2 ** 20 };
/** The broker looks for an acked message among all that its channel holds, so no channel should hold many. */
const HELD_PER_CHANNEL = 1000;
const MAX_CHANNELS = 1000;
/** A closing channel returns its consumers' messages in order only if it has no more than 32. */
const CONSUMERS_PER_CHANNEL = 30;
/** A consumer's acks are withheld once they have this often fetched less than a sixteenth of a page. */
const SMALL_REFILLS = 32;
const SILENCE_MS = 250;
const REWAIT_MS = 3000;

export interface PageOptions {
  readonly queue: string;
  /** How many messages to take. */
  readonly total: number;
  /** Only the oldest consumer gets messages. Such a queue takes back a cancelled consumer's messages when a node dies. */
  readonly singleActive: boolean;
  delivered(message: Message): void;
  failed(cause: unknown): void;
}

/**
 * Takes a queue's messages page by page, and in the end returns those that were not acked, in their order.
 *
 * No consumer is cancelled while it holds messages. Each gets a new message for every ack, until it is full of messages
 * that stay. Only then does the next one start, so all that one holds comes before all that the next does.
 */
export class PageReader {
  total: number;
  taken = 0;
  readonly #connection: Connection;
  readonly #options: PageOptions;
  readonly #arrivals = new Condition();
  readonly #readers: QueueReader[] = [];
  #pageSize = 1;
  #maxPageSize = PAGE.most;
  #smallRefills = 0;

  constructor(connection: Connection, options: PageOptions) {
    this.#connection = connection;
    this.#options = options;
    this.total = options.total;
  }

  /** Whether acks are waiting for `requeue`. */
  get withholds(): boolean {
    return this.#readers.some(({ withheld }) => withheld > 0);
  }

  /** Takes the next messages, once all earlier ones are acked or known to stay. False if the queue ran out of them. */
  async fetch(): Promise<boolean> {
    if (this.taken >= this.total) return true;
    let reader = this.#readers.at(-1);
    if (!reader || reader.room <= 0) {
      reader = await this.#nextReader(reader);
      this.#smallRefills = 0;
      const size = Math.min(this.#pageSize, this.#maxPageSize, this.total - this.taken);
      this.#pageSize = size * PAGE.growth;
      await reader.consume(size);
    }
    return this.#fill(reader, () => this.taken >= this.total);
  }

  /** Acks messages of the latest page. `undecided` more of it may follow. */
  async ack(tags: readonly number[], undecided: number): Promise<void> {
    const reader = this.#readers.at(-1);
    if (!reader || tags.length === 0) return;
    for (const tag of tags) reader.ack(tag);
    const refill = reader.withheld + undecided + reader.room;
    const isSmall = refill < this.#maxPageSize / 16 && this.total - this.taken > refill * SMALL_REFILLS;
    // With its prefetch used up, no delivery can be in transit.
    const holdsNothing = reader.unsettled === 0 && reader.room <= 0;
    if (holdsNothing && (isSmall || reader.prefetch === 1)) {
      await reader.cancel();
      this.#readers.pop();
      await reader.close();
    } else if (isSmall && ++this.#smallRefills > SMALL_REFILLS && this.#spareChannels > 0) {
      // Withheld acks use up its prefetch, so the next consumer starts. After a crash their messages are still in the queue.
      reader.withhold(Number.POSITIVE_INFINITY);
    } else await reader.flush();
  }

  /** Waits for the messages that the latest acks have asked for. */
  async awaitRefill(): Promise<void> {
    const reader = this.#readers.at(-1);
    if (reader && this.taken < this.total) await this.#fill(reader, () => this.taken >= this.total);
  }

  /** Returns all that is held. The order is kept only if no other reader is taking messages. */
  async requeue(inOrder: boolean): Promise<void> {
    const readers = this.#readers;
    for (const reader of readers.toReversed()) {
      await reader.finish();
      if (!inOrder || readers.length === 1 || reader.room <= 0 || this.#options.singleActive) continue;
      // With unused prefetch it would receive what the others return. So a consumer with none to spare takes over its messages.
      const ready = await this.#return(reader, true);
      const successor = await this.#open(() => {});
      readers[readers.indexOf(reader)] = successor;
      if (ready > 0) await successor.consume(Math.min(ready, MAX_PREFETCH)).then(() => this.#fill(successor));
    }
    for (const reader of readers) await this.#return(reader, inOrder);
  }

  get #spareChannels(): number {
    // One more is needed for counting.
    return Math.min(MAX_CHANNELS, this.#connection.maxChannels - 1) - this.#readers.length;
  }

  async #nextReader(last: QueueReader | undefined): Promise<QueueReader> {
    if (last && this.#options.singleActive) await last.cancel();
    else if (last?.withheld === 0) {
      const fairShare = (this.total - this.taken) / this.#spareChannels;
      const hasRoom = last.unsettled < Math.max(HELD_PER_CHANNEL, fairShare) && last.consumers < CONSUMERS_PER_CHANNEL;
      if (hasRoom) return last;
    }
    if (this.#spareChannels <= 0 && last) return last;
    const reader = await this.#open((message) => {
      this.#maxPageSize = Math.min(this.#maxPageSize, Math.ceil(PAGE.bytes / (message.content.length + 1)));
      this.taken++;
      this.#options.delivered(message);
    });
    this.#readers.push(reader);
    return reader;
  }

  async #open(delivered: PageOptions['delivered']): Promise<QueueReader> {
    const { queue, failed } = this.#options;
    const channel = await this.#connection.channel((cause) => reader.closing || failed(cause));
    const reader: QueueReader = new QueueReader(channel, queue, {
      delivered: (message) => {
        delivered(message);
        this.#arrivals.notify();
      },
      cancelled: () => failed(new RedeliverError('BROKER_ERROR', `RabbitMQ cancelled the reader of "${queue}".`)),
    });
    return reader;
  }

  /** Waits until the reader is full. False if the queue is empty first. */
  async #fill(reader: QueueReader, enough = (): boolean => false): Promise<boolean> {
    const isDone = (): boolean => reader.room <= 0 || enough();
    for (let idle = 0; idle < 2; ) {
      const before = reader.unsettled;
      await this.#arrivals.within(systemClock, SILENCE_MS, isDone);
      if (isDone()) return true;
      if (reader.unsettled > before) continue;
      // A queue that is slow to answer is reported as having nothing, not even our consumer.
      const { messageCount, consumerCount } = await reader.channel.checkQueue(reader.queue);
      idle = messageCount === 0 && consumerCount > 0 ? idle + 1 : 0;
    }
    return false;
  }

  /** The queue hears of a closed channel only after we do, so this can wait until the messages are ready again. */
  #return(reader: QueueReader, wait: boolean): Promise<number> {
    return this.#connection.withChannel(async (watcher) => {
      const count = async (): Promise<number> => (await watcher.checkQueue(reader.queue)).messageCount;
      let ready = await count();
      const expected = ready + reader.unsettled;
      await reader.close();
      for (const giveUpAt = performance.now() + REWAIT_MS; wait && ready < expected && performance.now() < giveUpAt; ) {
        ready = await count();
      }
      return ready;
    });
  }
}
