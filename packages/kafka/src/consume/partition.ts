import type { Delivery } from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import type { Batches } from '../protocol/batches.ts';
import type { PartitionInfo } from '../protocol/metadata.ts';
import { detach, type StoredRecord } from '../protocol/records.ts';
import { KafkaMessage, type Place } from '../wire.ts';
import type { Backup } from './backups.ts';
import { toCommit } from './checkpoint.ts';
import type { Position } from './position.ts';
import { Progress } from './progress.ts';

export class KafkaDelivery extends KafkaMessage<Partition> implements Delivery {
  readonly count: number;

  constructor(place: Partition, record: StoredRecord, count: number) {
    super(place, record);
    this.count = count;
  }
}

export interface Reading extends Pick<Place, 'isSource' | 'keyedPartitions'> {
  /** How long after its timestamp a record is withheld. */
  readonly dwellMs: number;
  /** Fetching pauses while this much is buffered. */
  readonly bufferBytes: number;
}

/** What a buffered record costs besides its bytes. */
const RECORD_OVERHEAD_BYTES = 200;
const costOf = ({ keyAt, end }: StoredRecord): number => end - keyAt + RECORD_OVERHEAD_BYTES;

/** One partition while this consumer holds it: the records that were fetched, and what has become of them. */
export class Partition implements Place {
  readonly topic: string;
  readonly partition: number;
  readonly isSource: boolean;
  readonly keyedPartitions: number | undefined;
  readonly progress: Progress;
  /** Its topic and leader, as they were when its position was last checked against the log. */
  info: PartitionInfo;
  /** Of the last record that was read. */
  leaderEpoch: number;
  /** Where the next fetch begins. */
  offset: number;
  maxBytes: number;
  /** Set when it hands out a record that may run only after a commit. */
  needsCommit = false;
  readonly #reading: Reading;
  readonly #buffer = new Queue<StoredRecord>();
  #bufferedBytes = 0;
  #fetchedAt = 0;
  /** What an earlier consumer left open and has not been fetched yet, and last the offset that it had reached. */
  readonly #leftOver = new Queue<number>();

  constructor({ extent, checkpoint, leaderEpoch }: Position, reading: Reading) {
    this.topic = extent.topic;
    this.partition = extent.partition;
    this.info = extent;
    this.leaderEpoch = leaderEpoch;
    this.keyedPartitions = reading.keyedPartitions;
    this.isSource = reading.isSource;
    this.progress = new Progress(checkpoint, extent.end);
    this.offset = checkpoint.open[0] ?? checkpoint.next;
    this.maxBytes = reading.bufferBytes;
    this.#reading = reading;
    for (const offset of [...checkpoint.open, checkpoint.next]) this.#leftOver.push(offset);
  }

  get isFull(): boolean {
    return this.#bufferedBytes >= this.#reading.bufferBytes;
  }

  /** When its first record is due. Within a tier, those behind it are due no sooner. */
  get dueAt(): number {
    const head = this.#buffer.peek();
    return head ? this.#dueAt(head) : Number.POSITIVE_INFINITY;
  }

  hasReady(now: number): boolean {
    const head = this.#buffer.peek();
    if (!head || (this.#reading.dwellMs > 0 && this.#dueAt(head) > now)) return false;
    return this.progress.hasRoomFor(head.offset);
  }

  accept({ records, next, leaderEpoch, largestBytes }: Batches, now: number): void {
    // A record that may wait for long must not keep the whole of its fetch in memory.
    const lingers = !this.isSource || this.keyedPartitions !== undefined;
    for (const record of records) {
      if (this.#leftOver.size > 0) this.#passLeftOver(record.offset);
      if (this.progress.isFinished(record.offset)) continue;
      if (this.#leftOver.peek() === record.offset) this.#leftOver.shift();
      this.#buffer.push(lingers ? detach(record) : record);
      this.#bufferedBytes += costOf(record);
    }
    this.#passLeftOver(next);
    if (next >= this.progress.next) this.leaderEpoch = leaderEpoch ?? this.leaderEpoch;
    this.offset = this.#leftOver.peek() ?? next;
    this.maxBytes = Math.max(this.#reading.bufferBytes, largestBytes);
    this.#fetchedAt = now;
    this.settle();
  }

  /** Adds its ready records to `into`, until that has `max`. */
  handOut(into: KafkaDelivery[], max: number, now: number): void {
    while (into.length < max && this.hasReady(now)) {
      const record = this.#buffer.shift() as StoredRecord;
      this.#bufferedBytes -= costOf(record);
      this.needsCommit ||= this.progress.needsCommit(record.offset);
      into.push(new KafkaDelivery(this, record, this.progress.handOut(record.offset)));
    }
  }

  /** The offset of the next record to hand out, or of the next to fetch. */
  get head(): number {
    return this.#buffer.peek()?.offset ?? this.offset;
  }

  /** The unfinished record that keeps it from handing out more, since its commit could not list them. */
  get blockedBy(): number | undefined {
    const head = this.#buffer.peek();
    return head && !this.progress.hasRoomFor(head.offset) ? this.progress.firstOpen : undefined;
  }

  toCommit(running: boolean): Backup {
    const { topic, topicId, partition } = this.info;
    const commit = toCommit(this.progress.checkpoint(running), topicId);
    return { topic, topicId, partition, leaderEpoch: this.leaderEpoch, ...commit };
  }

  /** Lets the commit pass whatever lies before the next record to hand out. */
  settle(): void {
    this.progress.passTo(this.head);
  }

  /** An open record that a fetch has passed is gone, as after compaction. */
  #passLeftOver(offset: number): void {
    while ((this.#leftOver.peek() ?? offset) < offset) this.progress.finish(this.#leftOver.shift() as number);
  }

  #dueAt({ timestamp }: StoredRecord): number {
    // A writer whose clock runs ahead must not hold up the records behind its own.
    return Math.min(timestamp, this.#fetchedAt) + this.#reading.dwellMs;
  }
}
