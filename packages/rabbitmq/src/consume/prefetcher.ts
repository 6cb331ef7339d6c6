import type { ReceiverHost } from '@redeliver/core/driver';
import { Mailbox } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { MAX_PREFETCH } from '../protocol/queue-reader.ts';
import { type ConsumedDelivery, type ConsumerOwner, QueueConsumer } from './queue-consumer.ts';

/** The prefetch is this multiple of what core wants, to cover the acks and deliveries in transit. */
const HEADROOM = 1.5;
/** Handlers that take this long gain nothing from reading ahead, and the wait would count towards the consumer timeout. */
const SLOW_MS = 2000;
/** A message that stays buffered for this long would be better off with another process. */
const STALE_MS = 5000;
/** See `replaceSilent`. */
const SILENT_MS = 20_000;

export interface PrefetchOptions {
  /** The backlog's queue comes last. The others hold retries, which go ahead of it. */
  readonly queues: readonly string[];
  readonly concurrency: number;
  readonly host: ReceiverHost<ConsumedDelivery>;
  broken(cause: unknown): void;
}

/** Keeps a consumer on each of a group's queues, and sizes its prefetch: high for fast handlers, low for slow ones. */
export class Prefetcher {
  /** True until a delivery has been settled quickly. */
  slow = true;
  readonly #connection: Connection;
  readonly #options: PrefetchOptions;
  readonly #owner: ConsumerOwner;
  readonly #mailbox = new Mailbox<ConsumedDelivery>();
  readonly #consumers = new Set<QueueConsumer>();
  readonly #newest = new Map<string, QueueConsumer>();
  #halted = false;
  #stopped = false;
  /** What the `take` that is waiting has asked for. */
  #wanted = 0;

  constructor(connection: Connection, options: PrefetchOptions) {
    this.#connection = connection;
    this.#options = options;
    const backlog = options.queues.at(-1);
    this.#owner = {
      buffer: (delivery) => {
        if (!this.#stopped) this.#mailbox.push(delivery, delivery.consumer.queue !== backlog);
      },
      giveBackBuffered: (consumer) => options.host.giveBack(this.#extract((each) => each.consumer === consumer)),
      closed: (consumer) => this.#consumers.delete(consumer),
      broken: options.broken,
    };
  }

  async start(prefetch: number): Promise<void> {
    for (const queue of this.#options.queues) await this.#consume(queue, prefetch).started;
  }

  /** Makes room on the broker's side for `max` more deliveries. */
  request(max: number): void {
    if (this.#halted) this.#setHalted(false);
    // With slow handlers, an ack is about to make that room. If none does, `review` will.
    for (const queue of this.#options.queues) if (!this.slow || !this.#current(queue)) this.#grow(queue, max);
  }

  async take(max: number, signal: AbortSignal): Promise<ConsumedDelivery[]> {
    this.#wanted = max;
    const deliveries = await this.#mailbox.take(max, signal);
    this.#wanted = 0;
    return handOver(deliveries);
  }

  settled(deliveries: readonly ConsumedDelivery[]): void {
    const last = deliveries.at(-1);
    if (last) this.slow = performance.now() - last.handedAt > SLOW_MS;
    for (const consumer of this.#consumers) consumer.advance();
  }

  halt(): void {
    this.#setHalted(true);
  }

  /** To be called about once a second. A delivery that has not started after `maxWaitMs` goes back to the broker. */
  review(maxWaitMs: number): void {
    if (this.#halted) return;
    const { queues, concurrency, host } = this.#options;
    if (this.#wanted > 0) for (const queue of queues) this.#grow(queue, this.#wanted);

    const now = performance.now();
    const isStale = ({ arrivedAt, consumer }: ConsumedDelivery): boolean =>
      now - arrivedAt > STALE_MS && (consumer.prefetch > 2 * concurrency || !consumer.isCurrent);
    const stale = this.#extract(isStale);
    const oversized = new Set(stale.map(({ consumer }) => consumer));
    for (const consumer of oversized) consumer.retire('oversized');
    // Core may have read ahead all of a consumer's deliveries, so its own are checked as well as the mailbox.
    const goesBack = (delivery: ConsumedDelivery): boolean =>
      now - delivery.arrivedAt > maxWaitMs || oversized.has(delivery.consumer) || isStale(delivery);
    host.giveBack(stale.concat(this.#extract(goesBack)), goesBack);
  }

  /**
   * To be called about once a second. Inside a cluster, a delivery can be lost between a quorum queue and the channel,
   * as when the queue's members change. The channel fetches it when the next delivery shows the gap, but there may be no
   * next one. Closing the channel returns it, so a consumer that holds nothing and gets nothing is replaced.
   */
  replaceSilent(): void {
    if (this.#halted || this.#stopped) return;
    for (const queue of this.#options.queues) {
      const current = this.#current(queue);
      if (!current || current.withCore + current.buffered > 0) continue;
      if (performance.now() - current.lastDeliveryAt < SILENT_MS) continue;
      // The new one first, so that the queue is never without a consumer.
      const retire = (): void => current.retire('replaced');
      this.#consume(queue, current.prefetch).started.then(retire, () => {});
    }
  }

  /** Gives core no more deliveries. The broker takes back the rest when the connection closes. */
  stop(): void {
    this.#stopped = true;
    this.#mailbox.extract();
  }

  flush(): Promise<unknown> {
    return Promise.all([...this.#consumers].map((consumer) => consumer.flush()));
  }

  finish(): Promise<unknown> {
    return Promise.allSettled([...this.#consumers].map((consumer) => consumer.finish()));
  }

  #current(queue: string): QueueConsumer | undefined {
    const newest = this.#newest.get(queue);
    return newest?.isCurrent ? newest : undefined;
  }

  #grow(queue: string, max: number): void {
    const { concurrency } = this.#options;
    const current = this.#current(queue);
    const needed = (current?.withCore ?? 0) + max;
    if (current && current.prefetch >= Math.min(needed, MAX_PREFETCH)) return;
    current?.retire('replaced');
    // After a halt it starts with no more than is asked for, which may be one message to probe with.
    this.#consume(queue, needed > concurrency ? Math.ceil(needed * HEADROOM) : current ? concurrency : needed);
  }

  #consume(queue: string, prefetch: number): QueueConsumer {
    const consumer = new QueueConsumer(this.#connection, queue, Math.min(prefetch, MAX_PREFETCH), this.#owner);
    this.#consumers.add(consumer);
    this.#newest.set(queue, consumer);
    return consumer;
  }

  #setHalted(halted: boolean): void {
    this.#halted = halted;
    for (const consumer of this.#consumers) consumer.setHalted(halted);
  }

  #extract(which: (delivery: ConsumedDelivery) => boolean): ConsumedDelivery[] {
    return handOver(this.#mailbox.extract(which));
  }
}

function handOver(deliveries: ConsumedDelivery[]): ConsumedDelivery[] {
  const now = performance.now();
  for (const delivery of deliveries) {
    delivery.consumer.buffered--;
    delivery.handedAt = now;
  }
  return deliveries;
}
