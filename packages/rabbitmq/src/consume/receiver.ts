import {
  abortable,
  allEnd,
  type Delivery,
  DONE,
  LOST,
  type Marks,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  RedeliverError,
  type Result,
  type Route,
} from '@redeliver/core/driver';
import { type Lazy, Mailbox, SHORTEST_TIER_MS } from '@redeliver/core/internal';
import type { Message } from 'amqplib';
import { type Connection, dial } from '../connection.ts';
import { classify } from '../errors.ts';
import type { Config } from '../options.ts';
import { QueueReader } from '../protocol/queue-reader.ts';
import { findQueue, findWaitQueues } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import { Received } from '../wire.ts';
import { crashMarkers } from './crash-markers.ts';
import { PrefetchTuner } from './prefetch.ts';

/**
 * The prefetch where order matters. It never changes, since only the first consumer of a queue is the active one. It is
 * the same for all, since a quorum queue keeps returned messages in order only if the next consumer takes them all.
 */
export const ORDERED_PREFETCH = 500;
/** The count at which core runs a message alone. A classic queue only says "again". */
const SUSPECT = 3;
const MIN_HEARTBEAT_SECONDS = 5;

/** One of the queues that a group reads. */
interface Input {
  readonly reader: QueueReader;
  readonly tuner: PrefetchTuner;
  /** Whether the queue is known to dead-letter what is rejected, and not to drop it. */
  readonly deadLetters: boolean;
  /** Its deliveries that are still in the mailbox. */
  buffered: number;
}

export class RabbitDelivery extends Received implements Delivery {
  readonly input: Input;
  readonly count: number;
  readonly storedAt: number | undefined;

  constructor(message: Message, input: Input) {
    super(message);
    this.input = input;
    // A copy keeps the timestamp of its original.
    this.storedAt = this.envelope !== undefined && message.fields.exchange === '' ? undefined : this.publishedAt;
    this.count = !message.fields.redelivered ? 1 : this.returns > 0 ? this.returns + 1 : SUSPECT;
  }

  get raw(): Message {
    return this.message;
  }
}

/** Reads a group's queues over a connection that never publishes, so that no alarm can stall its acks. */
export class RabbitReceiver implements Receiver<RabbitDelivery> {
  readonly limits: ReceiverLimits;
  marks: Marks<RabbitDelivery> | undefined;
  readonly #label: string;
  readonly #connection: Connection;
  readonly #host: ReceiverHost<RabbitDelivery>;
  readonly #inOrder: boolean;
  readonly #mailbox = new Mailbox<RabbitDelivery>();
  readonly #inputs: Input[] = [];
  #state: 'opening' | 'open' | 'over' = 'opening';

  private constructor(
    label: string,
    connection: Connection,
    host: ReceiverHost<RabbitDelivery>,
    route: Route,
    sweep: boolean,
  ) {
    this.#label = label;
    this.#connection = connection;
    this.#host = host;
    this.#inOrder = route.ordering === 'key' || sweep;
    this.limits = {
      receive: { size: 1000, concurrent: 1 },
      settle: { size: 1000, concurrent: 4 },
      readAhead: this.#inOrder ? ORDERED_PREFETCH : 1000,
      holdMs: SHORTEST_TIER_MS,
      giveBack: this.#inOrder ? 'close' : 'copy',
      native: false,
    };
  }

  static async open(
    config: Config,
    route: Route,
    options: ReceiveOptions,
    host: ReceiverHost<RabbitDelivery>,
    publishing: Lazy<Connection>,
    signal: AbortSignal,
  ): Promise<RabbitReceiver> {
    // The broker gives up on a connection after two silent heartbeats, and that is all the lease there is.
    const heartbeatSeconds = Math.min(Math.max(Math.ceil(options.leaseMs / 2000), MIN_HEARTBEAT_SECONDS), 65_535);
    const connection = await dial(config, { purpose: `${route.group} on ${route.source}`, heartbeatSeconds }, signal);
    const receiver = new RabbitReceiver(config.label, connection, host, route, options.sweep);
    try {
      await abortable(receiver.#start(route, options, publishing), signal);
      return receiver;
    } catch (error) {
      receiver.#state = 'over';
      connection.drop();
      throw error;
    }
  }

  async receive(max: number, signal: AbortSignal): Promise<RabbitDelivery[]> {
    if (this.#state === 'open' && !signal.aborted) for (const input of this.#inputs) this.#tune(input, max);
    return handOver(await this.#mailbox.take(max, signal));
  }

  async halt(signal: AbortSignal): Promise<RabbitDelivery[]> {
    if (this.#inOrder) return [];
    await abortable(Promise.all(this.#inputs.map(({ reader }) => reader.setPrefetch(0))), signal);
    return handOver(this.#mailbox.extract());
  }

  async ack(deliveries: readonly RabbitDelivery[]): Promise<Result[]> {
    if (this.#state !== 'open') return allEnd(deliveries, LOST);
    for (const { input, tag } of deliveries) input.reader.ack(tag);
    return allEnd(deliveries, DONE);
  }

  async release(deliveries: readonly RabbitDelivery[]): Promise<Result[]> {
    if (this.#state !== 'open') return allEnd(deliveries, LOST);
    for (const { input, tag } of deliveries) input.reader.reject(tag, true);
    return allEnd(deliveries, DONE);
  }

  async reject(deliveries: readonly RabbitDelivery[]): Promise<Result[]> {
    if (this.#state !== 'open') return allEnd(deliveries, LOST);
    return deliveries.map(({ input, tag }) => {
      if (!input.deadLetters) {
        const message = `The adopted queue "${input.reader.queue}" might drop a rejected message, so this one stays in it.`;
        return { status: 'refused', cause: new RedeliverError('UNSUPPORTED', message) };
      }
      input.reader.reject(tag, false);
      return DONE;
    });
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#state = 'over';
    const finished = Promise.allSettled(this.#inputs.map(({ reader }) => reader.finish()));
    await abortable(finished, signal).catch(() => {});
    await this.#connection.close(signal);
  }

  async #start(route: Route, { concurrency, sweep }: ReceiveOptions, publishing: Lazy<Connection>): Promise<void> {
    const { main, inbox, marks } = queuesOf(route);
    const exists = async (queue: string): Promise<boolean> => (await findQueue(this.#connection, queue)) !== undefined;
    const others = sweep ? (await findWaitQueues(this.#connection, route)).map(({ queue }) => queue) : [];
    // An ordered group has an inbox only if it was once unordered.
    if (inbox !== main && (!this.#inOrder || (await exists(inbox)))) others.unshift(inbox);
    if (!sweep && (await exists(marks))) this.marks = crashMarkers(publishing, marks, () => this.#flush());

    for (const queue of [...others, main]) {
      const adopted = queue === route.names.queue || queue === route.names.retry;
      const input = await this.#input(queue, queue !== main, !adopted);
      await input.reader.setPrefetch(
        this.#inOrder ? ORDERED_PREFETCH : input.tuner.next(0, concurrency, performance.now()),
      );
    }
    if (this.#state === 'over') throw new Error('the connection was closed');
    this.#state = 'open';
  }

  async #input(queue: string, holdsRetries: boolean, deadLetters: boolean): Promise<Input> {
    const reader = new QueueReader(await this.#connection.channel(this.#break), queue, {
      delivered: (message) => {
        input.buffered++;
        this.#mailbox.push(new RabbitDelivery(message, input), holdsRetries);
      },
      cancelled: () =>
        this.#break(new RedeliverError('BROKER_ERROR', `RabbitMQ cancelled the consumer of "${queue}".`)),
    });
    const input: Input = { reader, tuner: new PrefetchTuner(), deadLetters, buffered: 0 };
    this.#inputs.push(input);
    return input;
  }

  #tune({ reader, tuner, buffered }: Input, max: number): void {
    if (this.#inOrder) return;
    const prefetch = tuner.next(reader.prefetch, reader.unsettled - buffered + max, performance.now());
    if (prefetch !== reader.prefetch) reader.setPrefetch(prefetch).catch(this.#break);
  }

  #flush(): Promise<unknown> {
    return Promise.all(this.#inputs.map(({ reader }) => reader.flush()));
  }

  readonly #break = (cause: unknown): void => {
    const wasOpen = this.#state === 'open';
    this.#state = 'over';
    this.#mailbox.extract();
    if (wasOpen) this.#host.broken(classify(this.#label, cause));
  };
}

function handOver(deliveries: RabbitDelivery[]): RabbitDelivery[] {
  for (const { input } of deliveries) input.buffered--;
  return deliveries;
}
