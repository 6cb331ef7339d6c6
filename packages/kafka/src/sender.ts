import { abortable, DONE, type Result, resultOf } from '@redeliver/core/driver';
import { groupBy, hasCode } from '@redeliver/core/internal';
import type { Cluster } from './protocol/cluster.ts';
import { locate, type PartitionInfo } from './protocol/metadata.ts';
import { partitionFor } from './protocol/partitioner.ts';
import { type Batch, Producer } from './protocol/producer.ts';
import type { NewRecord } from './protocol/records.ts';
import { retrying } from './protocol/retrying.ts';
import { type Pending, SendCall, type SendOptions } from './protocol/send-call.ts';

export interface OutgoingRecord extends NewRecord {
  readonly topic: string;
  /** Default: by the hash of its key, or round-robin without one. */
  readonly partition?: number | undefined;
  /** The message that the record was encoded from. Sending the same object again is a retry of the earlier send. */
  readonly message?: object;
}

type Outgoing = Pending<OutgoingRecord>;
type Sending = Promise<Result | undefined>;

/** The connections and the producer of one broker object. */
export interface Client {
  readonly cluster: Cluster;
  readonly sender: Sender;
}

const METADATA_AGE_MS = 30_000;

/**
 * Partitions records and produces them. A record whose send fails or is aborted, and is then repeated, is stored once.
 */
export class Sender {
  readonly #cluster: Cluster;
  readonly #producer = new Producer();
  readonly #topics = new Map<string, Promise<PartitionInfo[]>>();
  #topicsUntil = 0;
  /** The batch of each message that may be stored, although its send failed or was aborted. */
  readonly #unreported = new WeakMap<object, Batch>();
  /** By topic, while it is in flight. */
  readonly #latestSends = new Map<string, Sending>();
  #turn = Math.floor(Math.random() * 2 ** 16);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async send(records: readonly OutgoingRecord[], signal: AbortSignal, options: SendOptions = {}): Promise<Result[]> {
    const call = new SendCall<OutgoingRecord>(this.#cluster, this.#producer, signal, options);
    const all = records.map((record): Outgoing => ({ record, result: undefined }));
    try {
      await abortable(this.#send(call, all), signal);
      return all.map(({ result }) => result as Result);
    } finally {
      for (const batch of call.batches) {
        if (!signal.aborted && !batch.bytes) continue;
        for (const { message } of batch.records) if (message) this.#unreported.set(message, batch);
      }
    }
  }

  /** For the driver's own records. It retries through a failover, and throws unless all are stored. */
  async sendAll(records: readonly OutgoingRecord[], signal: AbortSignal, options: SendOptions = {}): Promise<void> {
    let left = records.map((record) => ({ ...record, message: {} }));
    await retrying(async () => {
      const results = await this.send(left, signal, options);
      left = left.filter((_, index) => results[index] !== DONE);
      for (const result of results) if ('cause' in result) throw result.cause;
    }, signal);
  }

  async #send(call: SendCall<OutgoingRecord>, all: readonly Outgoing[]): Promise<void> {
    const earlierBatchOf = ({ record: { message } }: Outgoing) => message && this.#unreported.get(message);
    for (const [batch, repeats] of groupBy(all.filter(earlierBatchOf), earlierBatchOf)) {
      const result = await this.#resolve(call, batch as Batch);
      for (const each of repeats) each.result = result;
    }
    const fresh = all.filter(({ result }) => !result);
    const sends = Array.from(
      groupBy(fresh, ({ record }) => record.topic),
      async ([topic, some]) => {
        const sending = this.#sendTo(topic, call, some, this.#latestSends.get(topic));
        this.#latestSends.set(topic, sending);
        if (await sending) this.#topics.delete(topic);
        if (this.#latestSends.get(topic) === sending) this.#latestSends.delete(topic);
      },
    );
    await Promise.all(sends);
  }

  /**
   * Resolves to a failure, if any record has one. On a topic with one partition even records without a key have an order,
   * so there a send waits for the `earlier` one, and fails with it.
   */
  async #sendTo(
    topic: string,
    call: SendCall<OutgoingRecord>,
    records: readonly Outgoing[],
    earlier?: Sending,
  ): Sending {
    let failure: Result | undefined;
    try {
      const partitions = await this.#partitions(topic);
      if (call.options.inOrder && partitions.length === 1) failure = await earlier;
      if (!failure)
        await call.store(records, (record) => partitions[this.#pick(record, partitions.length)] as PartitionInfo);
    } catch (cause) {
      failure = resultOf(cause);
    }
    if (failure) for (const each of records) each.result ??= failure;
    return records.find(({ result }) => result?.status === 'failed')?.result;
  }

  /**
   * Finds out whether an earlier batch is stored. Resolves to `undefined` if it is not, and its records must be sent
   * again.
   */
  async #resolve(call: SendCall<OutgoingRecord>, batch: Batch): Promise<Result | undefined> {
    const { topic } = batch;
    try {
      if (batch.bytes) await call.repeat(batch, locate(new Map([[topic, await this.#partitions(topic)]]), batch));
      return (await batch.result) === DONE ? DONE : undefined;
    } catch (cause) {
      this.#topics.delete(topic);
      return hasCode(cause, 'NOT_PROVISIONED') ? undefined : call.fail(batch, resultOf(cause));
    }
  }

  #partitions(topic: string): Promise<PartitionInfo[]> {
    if (performance.now() > this.#topicsUntil) {
      this.#topics.clear();
      this.#topicsUntil = performance.now() + METADATA_AGE_MS;
    }
    const partitions = this.#topics.get(topic) ?? this.#cluster.partitions(topic);
    this.#topics.set(topic, partitions);
    return partitions;
  }

  #pick({ key, partition }: OutgoingRecord, partitions: number): number {
    if (partition !== undefined) return partition % partitions;
    return key === null || partitions === 1 ? this.#turn++ % partitions : partitionFor(key, partitions);
  }
}
