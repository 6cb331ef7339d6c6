import { setImmediate } from 'node:timers/promises';
import {
  abortable,
  allEnd,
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
import { type Lazy, SHORTEST_TIER_MS } from '@redeliver/core/internal';
import { type Connection, dial } from '../connection.ts';
import { classify, consumerTimeoutIn, ifDenied } from '../errors.ts';
import type { Config } from '../options.ts';
import { findQueue, findWaitQueues } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import { LONG_CONSUMER_TIMEOUT_MS, ORDERED_PREFETCH } from '../topology/plan.ts';
import { adoptSourceQueue } from '../topology/source-queue.ts';
import { ConsumerTimeout } from './consumer-timeout.ts';
import { crashMarkers } from './crash-markers.ts';
import { Prefetcher } from './prefetcher.ts';
import type { ConsumedDelivery } from './queue-consumer.ts';

const MIN_HEARTBEAT_SECONDS = 5;
const READ_AHEAD = 1000;
/** The part of the server's consumer timeout that a message may spend waiting for a handler. */
const WAITING_SHARE = 0.1;

/** What the receivers of one driver share. */
export interface ReceiverContext {
  readonly config: Config;
  readonly publishing: Lazy<Connection>;
  /** The option, or a lower one that the server has enforced. */
  consumerTimeoutMs: number;
  /** The inboxes that this process reads, once for each receiver. */
  readonly inboxes: string[];
}

/** Reads a group's queues over a connection that never publishes, so that no alarm can stall its acks. */
export class RabbitReceiver implements Receiver<ConsumedDelivery> {
  readonly limits: ReceiverLimits;
  marks: Marks<ConsumedDelivery> | undefined;
  readonly #context: ReceiverContext;
  readonly #connection: Connection;
  readonly #route: Route;
  readonly #host: ReceiverHost<ConsumedDelivery>;
  readonly #inOrder: boolean;
  #prefetcher!: Prefetcher;
  /** Only while an ordered consumer runs. */
  #timeout: ConsumerTimeout | undefined;
  #reviews: NodeJS.Timeout | undefined;
  #state: 'opening' | 'open' | 'over' = 'opening';

  private constructor(
    context: ReceiverContext,
    connection: Connection,
    route: Route,
    host: ReceiverHost<ConsumedDelivery>,
    inOrder: boolean,
  ) {
    this.#context = context;
    this.#connection = connection;
    this.#route = route;
    this.#host = host;
    this.#inOrder = inOrder;
    const isSlow = (): boolean => this.#prefetcher.slow;
    this.limits = {
      receive: { size: 1000, concurrent: 1 },
      settle: { size: 1000, concurrent: 4 },
      get readAhead() {
        return inOrder ? ORDERED_PREFETCH : isSlow() ? 0 : READ_AHEAD;
      },
      holdMs: SHORTEST_TIER_MS,
      giveBack: inOrder ? 'close' : 'copy',
      native: false,
    };
  }

  static async open(
    context: ReceiverContext,
    route: Route,
    options: ReceiveOptions,
    host: ReceiverHost<ConsumedDelivery>,
    signal: AbortSignal,
  ): Promise<RabbitReceiver> {
    // AMQP has no lease. The broker takes messages back when their connection has missed two heartbeats.
    const heartbeatSeconds = Math.min(Math.max(Math.ceil(options.leaseMs / 2000), MIN_HEARTBEAT_SECONDS), 65_535);
    const purpose = `${route.group} on ${route.source}`;
    const connection = await dial(context.config, { purpose, heartbeatSeconds }, signal);
    let receiver: RabbitReceiver | undefined;
    try {
      const live = await abortable(adoptSourceQueue(connection, route), signal);
      receiver = new RabbitReceiver(context, connection, live, host, route.ordering === 'key' || options.sweep);
      await abortable(receiver.#start(options), signal);
      return receiver;
    } catch (error) {
      if (receiver) receiver.#end();
      connection.drop();
      throw error;
    }
  }

  async receive(max: number, signal: AbortSignal): Promise<ConsumedDelivery[]> {
    if (this.#state === 'open' && !this.#inOrder && !signal.aborted) this.#prefetcher.request(max);
    const deliveries = await this.#prefetcher.take(max, signal);
    this.#timeout?.received(deliveries);
    return deliveries;
  }

  /** Returns none: each consumer passes its buffered deliveries to `host.giveBack`, once its running handlers have ended. */
  async halt(): Promise<ConsumedDelivery[]> {
    if (this.#state === 'open' && !this.#inOrder) this.#prefetcher.halt();
    return [];
  }

  async ack(deliveries: readonly ConsumedDelivery[]): Promise<Result[]> {
    return this.#settle(deliveries, ({ consumer, tag }) => consumer.reader.ack(tag));
  }

  async release(deliveries: readonly ConsumedDelivery[]): Promise<Result[]> {
    return this.#settle(deliveries, ({ consumer, tag }) => consumer.reader.reject(tag, true));
  }

  async reject(deliveries: readonly ConsumedDelivery[]): Promise<Result[]> {
    return deliveries.flatMap((delivery) => {
      const { consumer, tag } = delivery;
      if (!Object.values(this.#route.names).includes(consumer.queue)) {
        return this.#settle([delivery], () => consumer.reader.reject(tag, false));
      }
      const message = `The adopted queue "${consumer.queue}" might drop a rejected message, so this one stays in it.`;
      return { status: 'refused', cause: new RedeliverError('UNSUPPORTED', message) };
    });
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#end();
    await abortable(this.#prefetcher.finish(), signal).catch(() => {});
    await this.#connection.close(signal);
  }

  async #start({ concurrency, sweep }: ReceiveOptions): Promise<void> {
    const { main, inbox, marks } = queuesOf(this.#route);
    const exists = async (queue: string): Promise<boolean> => (await findQueue(this.#connection, queue)) !== undefined;
    const waits = sweep ? (await findWaitQueues(this.#connection, this.#route)).found : [];
    // An ordered group has an inbox only if it was once unordered.
    const hasInbox = inbox !== main && (!this.#inOrder || (await exists(inbox).catch(ifDenied(false))));
    const queues = [...(hasInbox ? [inbox] : []), ...waits.map(({ queue }) => queue), main];
    this.#prefetcher = new Prefetcher(this.#connection, { queues, concurrency, host: this.#host, broken: this.#break });
    // RabbitMQ 4.2.6 and 4.3.0 refuse a passive declare to a user who may only read the queue.
    if (!sweep && (await exists(marks).catch(ifDenied(true)))) {
      this.marks = crashMarkers(this.#context.publishing, marks, () => this.#prefetcher.flush());
    }

    await this.#prefetcher.start(this.#inOrder ? ORDERED_PREFETCH : concurrency);
    if (this.#state !== 'opening') throw new Error('the connection was closed');
    this.#state = 'open';
    const { consumerTimeoutMs, inboxes } = this.#context;
    if (!this.#inOrder) inboxes.push(inbox);
    else if (!sweep) {
      const isAdopted = this.#route.names.queue !== undefined;
      this.#timeout = new ConsumerTimeout(isAdopted ? consumerTimeoutMs : LONG_CONSUMER_TIMEOUT_MS);
    }
    const maxWaitMs = consumerTimeoutMs * WAITING_SHARE;
    const review = (): void => {
      this.#prefetcher.replaceSilent();
      if (!this.#inOrder) this.#prefetcher.review(maxWaitMs);
    };
    this.#reviews = setInterval(review, Math.min(1000, maxWaitMs / 2)).unref();
  }

  #settle(deliveries: readonly ConsumedDelivery[], settle: (delivery: ConsumedDelivery) => void): Result[] {
    if (this.#state !== 'open') return allEnd(deliveries, LOST);
    for (const delivery of deliveries) settle(delivery);
    this.#prefetcher.settled(deliveries);
    const leftMs = this.#timeout?.settled(deliveries);
    if (leftMs !== undefined) void this.#returnAll(leftMs);
    return allEnd(deliveries, DONE);
  }

  /** Lets the running handlers end, then has core open a new receiver, for which the consumer timeout starts anew. */
  async #returnAll(withinMs: number): Promise<void> {
    const reason = this.#timeout?.explain(queuesOf(this.#route).main);
    this.#timeout = undefined;
    this.#prefetcher.stop();
    // By then core has whatever `receive` was returning.
    await setImmediate();
    await this.#host.revoke(() => true, withinMs);
    this.#break(reason);
  }

  #end(): void {
    const { inboxes } = this.#context;
    if (this.#state === 'open' && !this.#inOrder) inboxes.splice(inboxes.indexOf(queuesOf(this.#route).inbox), 1);
    clearInterval(this.#reviews);
    this.#state = 'over';
    this.#prefetcher?.stop();
  }

  readonly #break = (cause: unknown): void => {
    const wasOpen = this.#state === 'open';
    this.#end();
    this.#context.consumerTimeoutMs = Math.min(this.#context.consumerTimeoutMs, consumerTimeoutIn(cause));
    if (wasOpen) this.#host.broken(classify(this.#context.config.label, cause));
  };
}
