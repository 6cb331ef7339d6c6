import { abortable, DONE, type Result, resultOf } from '@redeliver/core/driver';
import { groupBy, hasCode } from '@redeliver/core/internal';
import type { Cluster } from './protocol/cluster.ts';
import { locate, type PartitionInfo } from './protocol/metadata.ts';
import { partitionFor } from './protocol/partitioner.ts';
import { type Batch, Producer } from './protocol/producer.ts';
import type { NewRecord } from './protocol/records.ts';
import { retrying } from './protocol/retrying.ts';
import { type Pending, Shipment } from './protocol/shipment.ts';

export interface OutgoingRecord extends NewRecord {
  readonly topic: string;
  /** Default: by its key, or else each in turn. */
  readonly partition?: number | undefined;
  /** What the record was made from. A send with the same object again is a repeat. */
  readonly message?: object;
}

type Outgoing = Pending<OutgoingRecord>;

/** What most of the driver works with. */
export interface Client {
  readonly cluster: Cluster;
  readonly sender: Sender;
}

const METADATA_AGE_MS = 30_000;

/** Finds each record its partition, and stores it once, however often a send fails or is cut short and then repeated. */
export class Sender {
  readonly #cluster: Cluster;
  readonly #producer = new Producer();
  readonly #topics = new Map<string, Promise<PartitionInfo[]>>();
  #topicsUntil = 0;
  /** For each message that may be stored although its sender has not been told so: the batch that it went in. */
  readonly #unreported = new WeakMap<object, Batch>();
  #turn = Math.floor(Math.random() * 2 ** 16);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** With `mayCompress` a record that is too large gets a second try in gzip: it may have come compressed. */
  async send(records: readonly OutgoingRecord[], signal: AbortSignal, mayCompress = false): Promise<Result[]> {
    const shipment = new Shipment<OutgoingRecord>(this.#cluster, this.#producer, signal, mayCompress);
    const all = records.map((record): Outgoing => ({ record, result: undefined }));
    try {
      await abortable(this.#send(shipment, all), signal);
      return all.map(({ result }) => result as Result);
    } finally {
      for (const batch of shipment.batches) {
        if (!signal.aborted && !batch.bytes) continue;
        for (const { message } of batch.records) if (message) this.#unreported.set(message, batch);
      }
    }
  }

  /** For the driver's own records. It rides out a failover, and throws unless all are stored. */
  async sendAll(records: readonly OutgoingRecord[], signal: AbortSignal, mayCompress = false): Promise<void> {
    let left = records.map((record) => ({ ...record, message: {} }));
    await retrying(async () => {
      const results = await this.send(left, signal, mayCompress);
      left = left.filter((_, index) => results[index] !== DONE);
      for (const result of results) if ('cause' in result) throw result.cause;
    }, signal);
  }

  async #send(shipment: Shipment<OutgoingRecord>, all: readonly Outgoing[]): Promise<void> {
    const earlierBatchOf = ({ record: { message } }: Outgoing) => message && this.#unreported.get(message);
    for (const [batch, repeats] of groupBy(all.filter(earlierBatchOf), earlierBatchOf)) {
      const result = await this.#resolve(shipment, batch as Batch);
      for (const each of repeats) each.result = result;
    }
    const fresh = all.filter(({ result }) => !result);
    const sends = Array.from(
      groupBy(fresh, ({ record }) => record.topic),
      async ([topic, some]) => {
        try {
          const partitions = await this.#partitions(topic);
          await shipment.store(some, (record) => partitions[this.#pick(record, partitions.length)] as PartitionInfo);
        } catch (cause) {
          for (const each of some) each.result ??= resultOf(cause);
        }
        if (some.some(({ result }) => result?.status === 'failed')) this.#topics.delete(topic);
      },
    );
    await Promise.all(sends);
  }

  /** What became of an earlier batch, or `undefined` if its records have to be sent anew. */
  async #resolve(shipment: Shipment<OutgoingRecord>, batch: Batch): Promise<Result | undefined> {
    const { topic } = batch;
    try {
      if (batch.bytes) await shipment.repeat(batch, locate(new Map([[topic, await this.#partitions(topic)]]), batch));
      return (await batch.result) === DONE ? DONE : undefined;
    } catch (cause) {
      this.#topics.delete(topic);
      return hasCode(cause, 'NOT_PROVISIONED') ? undefined : shipment.fail(batch, resultOf(cause));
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
