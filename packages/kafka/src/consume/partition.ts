import type { Delivery } from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import type { Batches, FetchedBatch } from '../protocol/batches.ts';
import type { PartitionInfo } from '../protocol/metadata.ts';
import { detach, type StoredRecord } from '../protocol/records.ts';
import { KafkaMessage, type Origin } from '../wire.ts';
import type { Backup } from './backups.ts';
import { toCommit } from './checkpoint.ts';
import type { Position } from './position.ts';
import { Progress } from './progress.ts';

export class KafkaDelivery extends KafkaMessage<Partition> implements Delivery {
  readonly count: number;

  constructor(origin: Partition, record: StoredRecord, count: number) {
    super(origin, record);
    this.count = count;
  }
}

export interface PartitionOptions extends Pick<Origin, 'isSource' | 'keyedPartitions'> {
  /** A tier's delay: how long after its timestamp a record is due. */
  readonly delayMs: number;
  /** Fetching pauses while this much is buffered. */
  readonly bufferBytes: number;
}

/** What a buffered record costs besides its bytes. */
const RECORD_OVERHEAD_BYTES = 200;
const costOf = ({ keyAt, end }: StoredRecord): number => end - keyAt + RECORD_OVERHEAD_BYTES;

/** One partition while this consumer holds it: the records that were fetched, and what has become of them. */
export class Partition implements Origin {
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
  /** Set when it delivers a record that must be committed as unfinished before it runs. */
  needsCommit = false;
  readonly #options: PartitionOptions;
  readonly #buffer = new Queue<StoredRecord>();
  /** The batches behind `#buffer`. Decoded late, their records die young and cost the garbage collector little. */
  readonly #encoded = new Queue<FetchedBatch>();
  #bufferedBytes = 0;
  #fetchedAt = 0;
  /** The offsets that the previous owner left unfinished and that have not been fetched yet, followed by its `next`. */
  readonly #inherited = new Queue<number>();

  constructor({ range, checkpoint, leaderEpoch }: Position, options: PartitionOptions) {
    this.topic = range.topic;
    this.partition = range.partition;
    this.info = range;
    this.leaderEpoch = leaderEpoch;
    this.keyedPartitions = options.keyedPartitions;
    this.isSource = options.isSource;
    this.progress = new Progress(checkpoint, range.end);
    this.offset = checkpoint.unfinished[0] ?? checkpoint.next;
    this.maxBytes = options.bufferBytes;
    this.#options = options;
    for (const offset of [...checkpoint.unfinished, checkpoint.next]) this.#inherited.push(offset);
  }

  get isFull(): boolean {
    return this.#bufferedBytes >= this.#options.bufferBytes;
  }

  /** When its first record is due. Within a tier, those behind it are due no sooner. */
  get dueAt(): number {
    const head = this.#buffer.peek();
    return head ? this.#dueAt(head) : Number.POSITIVE_INFINITY;
  }

  hasReady(now: number): boolean {
    const head = this.#buffer.peek();
    if (!head || (this.#options.delayMs > 0 && this.#dueAt(head) > now)) return false;
    return this.progress.hasRoomFor(head.offset);
  }

  accept({ batches, next, leaderEpoch, largestBytes }: Batches, now: number): void {
    for (const batch of batches) {
      this.#encoded.push(batch);
      this.#bufferedBytes += batch.size;
    }
    this.#decode();
    this.#finishMissingBefore(next);
    if (next >= this.progress.next) this.leaderEpoch = leaderEpoch ?? this.leaderEpoch;
    this.offset = this.#inherited.peek() ?? next;
    this.maxBytes = Math.max(this.#options.bufferBytes, largestBytes);
    this.#fetchedAt = now;
    this.advance();
  }

  /** Adds its ready records to `into`, until that has `max`. */
  deliver(into: KafkaDelivery[], max: number, now: number): void {
    while (into.length < max && this.hasReady(now)) {
      const record = this.#buffer.shift() as StoredRecord;
      this.#bufferedBytes -= costOf(record);
      this.needsCommit ||= this.progress.needsCommit(record.offset);
      into.push(new KafkaDelivery(this, record, this.progress.deliver(record.offset)));
      if (this.#buffer.size === 0) this.#decode();
    }
  }

  /** The offset of the next record to deliver, or of the next to fetch. */
  get head(): number {
    return this.#buffer.peek()?.offset ?? this.#encoded.peek()?.firstOffset ?? this.offset;
  }

  /** The oldest unfinished offset, if delivery is paused because a commit could not list more unfinished records. */
  get blockedBy(): number | undefined {
    const head = this.#buffer.peek();
    return head && !this.progress.hasRoomFor(head.offset) ? this.progress.firstUnfinished : undefined;
  }

  toCommit(running: boolean): Backup {
    const { topic, topicId, partition } = this.info;
    const commit = toCommit(this.progress.checkpoint(running), topicId);
    return { topic, topicId, partition, leaderEpoch: this.leaderEpoch, ...commit };
  }

  /** Moves the commit past offsets that hold no record to deliver, such as transaction markers. */
  advance(): void {
    this.progress.passTo(this.head);
  }

  /** Decodes until `#buffer` has a record. It decodes all where records must be copied, or matched with inherited offsets. */
  #decode(): void {
    // A record that may wait for long must not keep the whole of its fetch in memory.
    const heldForLong = !this.isSource || this.keyedPartitions !== undefined;
    while (this.#encoded.size > 0 && (this.#buffer.size === 0 || heldForLong || this.#inherited.size > 0)) {
      const { decode, size } = this.#encoded.peek() as FetchedBatch;
      for (const record of decode()) {
        if (this.#inherited.size > 0) this.#finishMissingBefore(record.offset);
        if (this.progress.isFinished(record.offset)) continue;
        if (this.#inherited.peek() === record.offset) this.#inherited.shift();
        this.#buffer.push(heldForLong ? detach(record) : record);
        this.#bufferedBytes += costOf(record);
      }
      this.#encoded.shift();
      this.#bufferedBytes -= size;
    }
  }

  /** An inherited record that a fetch has skipped no longer exists, as after compaction. */
  #finishMissingBefore(offset: number): void {
    while ((this.#inherited.peek() ?? offset) < offset) this.progress.finish(this.#inherited.shift() as number);
  }

  #dueAt({ timestamp }: StoredRecord): number {
    // A writer whose clock runs ahead must not hold up the records behind its own.
    return Math.min(timestamp, this.#fetchedAt) + this.#options.delayMs;
  }
}
