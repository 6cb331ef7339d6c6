import { LOST, type Result } from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import { MAX_FETCH } from '../protocol/limits.ts';
import type { Leased } from './delivery.ts';
import type { PollTarget, Reader } from './group-client.ts';
import { readHandle } from './receipt-handles.ts';

/** A poll asks for about this much work. Until that is done, no other consumer can have the queue. */
const BATCH_MS = 500;

/** What one poll took from one queue, in order. */
interface Batch {
  /** Those that have not been acknowledged. Core has only the first. */
  readonly left: Leased[];
  readonly size: number;
  readonly polledAt: number;
}

export interface FifoHost {
  /** Whether a poll may take more than one message. */
  allowsBatches(signal: AbortSignal): Promise<boolean>;
  renew(delivery: Leased, signal: AbortSignal): Promise<Result>;
  /** Passes on a message whose turn has come. */
  deliver(delivery: Leased): void;
}

function queueOf({ topic, handle }: Leased): string {
  const { broker, queueId } = readHandle(handle);
  return `${topic} ${broker} ${queueId}`;
}

/**
 * Takes several messages of a FIFO queue in one poll, and passes each on once the one before it has been acknowledged.
 * The broker delivers a queue again from its first unacknowledged message, so if they ran side by side, a stop would
 * repeat the later ones that had finished.
 */
export class FifoBatches implements Reader {
  readonly #reader: Reader;
  readonly #leaseMs: number;
  readonly #host: FifoHost;
  readonly #batches = new Map<string, Batch>();
  #pollSize = 1;

  constructor(reader: Reader, leaseMs: number, host: FifoHost) {
    this.#reader = reader;
    this.#leaseMs = leaseMs;
    this.#host = host;
  }

  /** Returns the first message of each queue that the poll reached. */
  async poll(target: PollTarget, _max: number, leaseMs: number, signal: AbortSignal): Promise<Leased[]> {
    const size = (await this.#host.allowsBatches(signal)) ? this.#pollSize : 1;
    const deliveries = await this.#reader.poll(target, size, leaseMs, signal);
    return Array.from(groupBy(deliveries, queueOf), ([queue, left]) => {
      this.#batches.set(queue, { left, size: left.length, polledAt: performance.now() });
      // The broker counts a delivery for the whole batch, but only its first message can have run, and so have crashed.
      for (const later of left.slice(1)) later.count = 1;
      return left[0] as Leased;
    });
  }

  async ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return this.advance(deliveries, await this.#reader.ack(deliveries, signal), signal);
  }

  /** Passes on the successors of those that have been settled. It returns `results`. */
  async advance(deliveries: readonly Leased[], results: Result[], signal: AbortSignal): Promise<Result[]> {
    const settled = deliveries.filter((_, index) => results[index]?.status === 'done');
    await Promise.all(settled.map((delivery) => this.#deliverNext(delivery, signal)));
    return results;
  }

  /** Also renews the messages that wait behind it. If one of those fails, they are all left to the broker. */
  async renew(delivery: Leased, signal: AbortSignal): Promise<Result> {
    const [result] = await Promise.all([this.#host.renew(delivery, signal), this.#renewLater(delivery, signal)]);
    return result;
  }

  /** Removes and returns all that wait behind another, for the caller to release. */
  takeWaiting(): Leased[] {
    this.#pollSize = 1;
    return [...this.#batches.values()].flatMap(({ left }) => left.splice(1));
  }

  #batchOf(first: Leased): Batch | undefined {
    const batch = this.#batches.get(queueOf(first));
    return batch?.left[0] === first ? batch : undefined;
  }

  async #deliverNext(settled: Leased, signal: AbortSignal): Promise<void> {
    const batch = this.#batchOf(settled);
    if (!batch) return;
    const { left, size, polledAt } = batch;
    // Core takes a message's lease to begin when it gets the message.
    if (left[1] && performance.now() - left[1].leasedAt > this.#leaseMs / 6) await this.#renewLater(settled, signal);
    left.shift();
    if (left[0]) return this.#host.deliver(left[0]);
    const fits = Math.floor((size * BATCH_MS) / (performance.now() - polledAt));
    this.#pollSize = Math.max(1, Math.min(fits, MAX_FETCH));
  }

  async #renewLater(first: Leased, signal: AbortSignal): Promise<void> {
    const left = this.#batchOf(first)?.left ?? [];
    const results = await Promise.all(left.slice(1).map((later) => this.#host.renew(later, signal).catch(() => LOST)));
    if (results.some(({ status }) => status !== 'done')) left.length = 1;
  }
}
