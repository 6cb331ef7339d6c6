import { allEnd, DONE, type Result, resultOf, tooLarge } from '@redeliver/core/driver';
import { asBuffer, chunks, groupBy } from '@redeliver/core/internal';
import { errorFor, topicNamed } from './errors.ts';
import { type Cluster, leaderOf, type PartitionInfo } from './protocol/cluster.ts';
import { partitionFor } from './protocol/partitioner.ts';
import { produce } from './protocol/produce.ts';
import { type NewRecord, sizeOf, writeBatch } from './protocol/records.ts';

interface Parcel {
  readonly record: NewRecord;
  readonly to: PartitionInfo;
  readonly bytes: number;
  result: Result | undefined;
}

/** One call's messages for one topic. */
interface Shipment {
  readonly topic: string;
  readonly mayCompress: boolean;
  /** Partitions that have failed. Their later messages fail too, so that a repeat keeps each key's order. */
  readonly failed: Map<number, Result>;
}

const RECORD_OVERHEAD_BYTES = 16;
/** Below the default `max.message.bytes`, which limits a batch and not a record. */
const REQUEST = { count: Number.POSITIVE_INFINITY, bytes: 1_000_000, sizeOf: (parcel: Parcel) => parcel.bytes };
/** Just below the default `socket.request.max.bytes`, beyond which a broker hangs up without a reason. */
const LARGEST_BYTES = 100_000_000;
const METADATA_AGE_MS = 30_000;

export class Sender {
  readonly #cluster: Cluster;
  readonly #topics = new Map<string, { readonly partitions: Promise<PartitionInfo[]>; readonly until: number }>();
  #turn = Math.floor(Math.random() * 2 ** 16);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** With `mayCompress` a record that is too large gets a second try in gzip: it may have come compressed. */
  async send(topic: string, records: readonly NewRecord[], mayCompress: boolean): Promise<Result[]> {
    let partitions: PartitionInfo[];
    try {
      partitions = await this.#partitions(topic);
    } catch (cause) {
      this.#topics.delete(topic);
      return allEnd(records, resultOf(cause));
    }
    const parcels = records.map((record): Parcel => {
      const bytes = sizeOf(record) + RECORD_OVERHEAD_BYTES;
      const result = bytes > LARGEST_BYTES ? resultOf(tooLarge('a Kafka request')) : undefined;
      return { record, bytes, result, to: partitions[this.#pick(record, partitions.length)] as PartitionInfo };
    });
    const shipment: Shipment = { topic, mayCompress, failed: new Map() };
    const byLeader = groupBy(parcels, ({ to }) => to.leader).values();
    await Promise.all(
      Array.from(byLeader, async (led) => {
        for (const chunk of chunks(led, REQUEST)) await this.#store(shipment, chunk);
      }),
    );
    if (shipment.failed.size > 0) this.#topics.delete(topic);
    return parcels.map(({ result, to }) => result ?? (shipment.failed.get(to.partition) as Result));
  }

  #partitions(topic: string): Promise<PartitionInfo[]> {
    let known = this.#topics.get(topic);
    if (!known || known.until < Date.now()) {
      known = { partitions: this.#cluster.partitions(topic), until: Date.now() + METADATA_AGE_MS };
      this.#topics.set(topic, known);
    }
    return known.partitions;
  }

  #pick({ key }: NewRecord, partitions: number): number {
    if (key === null || partitions === 1) return this.#turn++ % partitions;
    return partitionFor(typeof key === 'string' ? Buffer.from(key) : asBuffer(key), partitions);
  }

  /** One request, for parcels with the same leader. */
  async #store(shipment: Shipment, parcels: readonly Parcel[], compress = false): Promise<void> {
    const { topic, failed } = shipment;
    const open = parcels.filter(({ result, to }) => !result && !failed.has(to.partition));
    if (!open[0]) return;
    const batches = [...groupBy(open, ({ to }) => to.partition)];
    let errorCodes: Map<number, number>;
    try {
      const write = (batch: Parcel[]): Buffer =>
        writeBatch(
          batch.map(({ record }) => record),
          compress,
        );
      const leader = this.#cluster.shared(leaderOf(open[0].to), 'records');
      errorCodes = await produce(
        leader,
        topic,
        batches.map(([partition, batch]) => [partition, write(batch)]),
      );
    } catch (cause) {
      for (const [partition] of batches) failed.set(partition, resultOf(cause));
      return;
    }

    for (const [partition, batch] of batches) {
      const errorCode = errorCodes.get(partition) ?? -1;
      const result = errorCode === 0 ? DONE : resultOf(errorFor(errorCode, topicNamed(topic)));
      if (result.status === 'failed') failed.set(partition, result);
      else if (result.status === 'refused' && batch.length > 1) {
        // Kafka refuses a batch as a whole. Halving finds the records that are to blame.
        await this.#store(shipment, batch.slice(0, batch.length >> 1));
        await this.#store(shipment, batch.slice(batch.length >> 1));
      } else if (result.status === 'refused' && shipment.mayCompress && !compress)
        await this.#store(shipment, batch, true);
      else for (const parcel of batch) parcel.result = result;
    }
  }
}
