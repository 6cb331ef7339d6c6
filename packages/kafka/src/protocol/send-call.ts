import { RedeliverError, type Result, resultOf, sleep, systemClock, tooLarge } from '@redeliver/core/driver';
import { chunks, formatMs, groupBy } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import type { Cluster } from './cluster.ts';
import { leaderOf, type PartitionInfo } from './metadata.ts';
import type { Batch, Producer } from './producer.ts';
import { type NewRecord, sizeOf } from './records.ts';
import { nameOf, type TopicPartition } from './requests.ts';

export interface Pending<R> {
  readonly record: R;
  result: Result | undefined;
}

export interface SendOptions {
  /** A record that is too large gets a second try with gzip. The original of a copy may have been compressed. */
  readonly mayCompress?: boolean;
  /** It does not overtake an earlier send to a topic with one partition. */
  readonly inOrder?: boolean;
}

interface Addressed<R> {
  readonly pending: Pending<R>;
  readonly to: PartitionInfo;
  readonly bytes: number;
}

const RECORD_OVERHEAD_BYTES = 16;
/** Below the default `max.message.bytes`, which limits a batch and not a record. */
const REQUEST = { count: Number.POSITIVE_INFINITY, bytes: 1_000_000, sizeOf: ({ bytes }: Addressed<unknown>) => bytes };
/** Just below the default `socket.request.max.bytes`, beyond which a broker hangs up without a reason. */
const LARGEST_BYTES = 100_000_000;
/**
 * The longest throttle time that a send waits out. After a first write it is short, so that the caller learns what was
 * stored before its deadline.
 */
const QUOTA_WAIT_MS = { beforeWriting: 5000, afterWriting: 250 };

/** The Produce requests of one call of `Sender.send`. */
export class SendCall<R extends NewRecord> {
  /** Every batch that it has tried to write. */
  readonly batches: Batch<R>[] = [];
  readonly options: SendOptions;
  readonly #cluster: Cluster;
  readonly #producer: Producer;
  readonly #signal: AbortSignal;
  /** Partitions that have failed, by name. Their later records fail too, so that a repeat keeps each key's order. */
  readonly #failed = new Map<string, Result>();

  constructor(cluster: Cluster, producer: Producer, signal: AbortSignal, options: SendOptions) {
    this.#cluster = cluster;
    this.#producer = producer;
    this.#signal = signal;
    this.options = options;
  }

  /** Produces records of one topic, and sets the `result` of each. */
  async store(records: readonly Pending<R>[], partitionOf: (record: R) => PartitionInfo): Promise<void> {
    const addressed: Addressed<R>[] = [];
    for (const pending of records) {
      const bytes = sizeOf(pending.record) + RECORD_OVERHEAD_BYTES;
      if (bytes > LARGEST_BYTES) pending.result = resultOf(tooLarge('a Kafka request'));
      else addressed.push({ pending, bytes, to: partitionOf(pending.record) });
    }
    const leaders = Array.from(groupBy(addressed, ({ to }) => to.leader).values(), async (led) => {
      for (const chunk of chunks<Addressed<R>>(led, REQUEST)) await this.#request(chunk);
    });
    await Promise.all(leaders);
    for (const { pending, to } of addressed) pending.result ??= this.#failed.get(nameOf(to));
  }

  /**
   * Resends a batch of an earlier send, unless that has succeeded meanwhile. Throws if it is still unknown whether it
   * is stored.
   */
  async repeat(batch: Batch, to: PartitionInfo): Promise<void> {
    const leader = await this.#leader(to);
    const earlier = batch.result;
    await earlier;
    // Another send may have records in the same batch, and have begun to repeat it.
    if (batch.bytes && batch.result === earlier) this.#producer.write(leader, [batch], this.#signal);
    const result = await batch.result;
    if (result?.status === 'failed' && batch.bytes) throw result.cause;
  }

  fail(partition: TopicPartition, result: Result): Result {
    this.#failed.set(nameOf(partition), result);
    return result;
  }

  /** For records with the same leader. */
  async #request(records: readonly Addressed<R>[], compress = false): Promise<void> {
    const parts = [...groupBy(records, ({ to }) => to)].filter(([to]) => !this.#failed.has(nameOf(to)));
    if (!parts[0]) return;
    const batches = parts.map(([{ topic, partition }, part]): Batch<R> => {
      return { topic, partition, compress, records: part.map(({ pending }) => pending.record) };
    });
    try {
      this.#producer.write(await this.#leader(parts[0][0]), batches, this.#signal);
      this.batches.push(...batches);
    } catch (cause) {
      for (const batch of batches) this.fail(batch, resultOf(cause));
      return;
    }

    for (const [index, [to, part]] of parts.entries()) {
      const result = (await batches[index]?.result) as Result;
      if (result.status === 'failed') this.fail(to, result);
      else if (result.status === 'refused' && part.length > 1) {
        // Kafka refuses a batch as a whole. Halving finds the records that are to blame.
        await this.#request(part.slice(0, part.length >> 1));
        await this.#request(part.slice(part.length >> 1));
      } else if (result.status === 'refused' && this.options.mayCompress && !compress) await this.#request(part, true);
      else for (const { pending } of part) pending.result = result;
    }
  }

  /**
   * The connection to the partition's leader, once it is not throttled. A request sent to a throttled connection could
   * be stored long after its caller has given up.
   */
  async #leader(to: PartitionInfo): Promise<Connection> {
    this.#signal.throwIfAborted();
    const leader = this.#cluster.shared(leaderOf(to), 'records');
    const waitMs = leader.throttledMs;
    if (waitMs > QUOTA_WAIT_MS[this.batches.length > 0 ? 'afterWriting' : 'beforeWriting']) {
      const problem = `Kafka throttles this client's writes for ${formatMs(Math.ceil(waitMs))} more`;
      throw new RedeliverError('BROKER_ERROR', `${problem}. Send less, or raise its quota (producer_byte_rate).`);
    }
    if (waitMs > 0) await sleep(systemClock, waitMs, this.#signal);
    return leader;
  }
}
