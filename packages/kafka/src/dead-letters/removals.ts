import { DONE, type Result } from '@redeliver/core/driver';
import { chunks, groupBy } from '@redeliver/core/internal';
import { check, topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { leaderOf } from '../protocol/metadata.ts';
import { epochEndOf, type OffsetRange, offsetRangesOf } from '../protocol/offsets.ts';
import type { Sender } from '../sender.ts';
import type { Topics } from '../topology/names.ts';
import { lastLockEntry, readEntries, recordOf, type StoredEntry } from './operations-log.ts';

const ENTRY = { count: 5000, bytes: Number.POSITIVE_INFINITY, sizeOf: () => 0 };
const DELETE_TIMEOUT_MS = 10_000;

/** A dead-letter topic as it is now, and which of its letters have been redriven or purged. */
export class Removals {
  readonly ranges: readonly OffsetRange[];
  readonly #cluster: Cluster;
  readonly #topics: Topics;
  readonly #logs: readonly OffsetRange[];
  readonly #entries: readonly StoredEntry[];
  /** By partition. */
  readonly #offsets: Set<number>[];

  private constructor(
    cluster: Cluster,
    topics: Topics,
    logs: OffsetRange[],
    entries: StoredEntry[],
    ranges: OffsetRange[],
  ) {
    this.ranges = ranges;
    this.#cluster = cluster;
    this.#topics = topics;
    this.#logs = logs;
    this.#entries = entries;
    this.#offsets = ranges.map(() => new Set());
  }

  /** Without a removals topic, nothing has been removed. */
  static async load(cluster: Cluster, topics: Topics): Promise<Removals> {
    // Read the removal records first. Trimming deletes letters before their removal records, so no removed letter can
    // reappear.
    const partitions = (await cluster.topics([topics.removals])).get(topics.removals) ?? [];
    const logs = await offsetRangesOf(cluster, partitions, 'stable');
    const entries = await readEntries(cluster, logs);
    const ranges = await offsetRangesOf(cluster, await cluster.partitions(topics.deadLetters), 'stable');
    const removals = new Removals(cluster, topics, logs, entries, ranges);
    await Promise.all(ranges.map((range) => removals.#apply(range)));
    return removals;
  }

  has(partition: number, offset: number): boolean {
    return this.#offsets[partition]?.has(offset) ?? false;
  }

  /** Offsets that have not been removed. On a topic that transactions write to, some of them are not letters. */
  get remaining(): number {
    return this.ranges.reduce(
      (sum, { partition, start, end }) => sum + end - start - (this.#offsets[partition]?.size ?? 0),
      0,
    );
  }

  async add(
    sender: Sender,
    letters: readonly { partition: number; offset: number }[],
    signal: AbortSignal,
  ): Promise<Result[]> {
    const records = [...groupBy(letters, ({ partition }) => partition)].flatMap(([partition, all]) => {
      const { topicId, leaderEpoch } = this.ranges[partition] as OffsetRange;
      const offsets = all.map(({ offset }) => offset);
      return chunks(offsets, ENTRY).map((some) =>
        recordOf(this.#topics, { topicId, leaderEpoch, partition, offsets: some }),
      );
    });
    const failure = (await sender.send(records, signal)).find(({ status }) => status !== 'done');
    return letters.map(() => failure ?? DONE);
  }

  /** Frees the space of the removed letters at the start of each partition, and then of the entries about them. */
  async trim(mayDeleteLetters: boolean): Promise<void> {
    const starts: number[] = [];
    for (const range of this.ranges) {
      let start = range.start;
      while (mayDeleteLetters && this.has(range.partition, start)) start++;
      await this.#deleteBefore(range, start);
      starts.push(start);
    }
    const lock = lastLockEntry(this.#entries);
    const isNeeded = (stored: StoredEntry): boolean => {
      const { topic, topicId, partition, offsets } = stored.entry;
      if (offsets.length === 0) return stored === lock && lock.entry.lock?.holder !== null;
      // A removal from another topic is kept, in case `names` points there again.
      if (topic !== this.#topics.deadLetters) return true;
      return topicId === this.ranges[partition]?.topicId && offsets.some((each) => each >= (starts[partition] ?? 0));
    };
    for (const log of this.#logs) {
      const needed = this.#entries.find((each) => each.partition === log.partition && isNeeded(each));
      await this.#deleteBefore(log, needed?.offset ?? log.end);
    }
  }

  async #apply(range: OffsetRange): Promise<void> {
    const { topic, topicId, partition, start } = range;
    const entries = this.#entries
      .map(({ entry }) => entry)
      .filter((each) => each.topic === topic && each.topicId === topicId && each.partition === partition);
    for (const [epoch, some] of groupBy(entries, ({ leaderEpoch }) => leaderEpoch ?? range.leaderEpoch)) {
      const epochEnd = epoch === range.leaderEpoch ? undefined : await epochEndOf(this.#cluster, range, epoch);
      const end = Math.min(range.end, epochEnd?.offset ?? range.end);
      for (const { offsets } of some) {
        for (const offset of offsets) if (start <= offset && offset < end) this.#offsets[partition]?.add(offset);
      }
    }
  }

  async #deleteBefore(range: OffsetRange, offset: number): Promise<void> {
    if (offset <= range.start) return;
    const topics = [{ topic: range.topic, partitions: [{ partition: range.partition, offset }] }];
    const answer = await this.#cluster
      .shared(leaderOf(range))
      .request('DeleteRecords', { topics, timeout: DELETE_TIMEOUT_MS });
    check(answer.topics[0]?.partitions[0]?.errorCode ?? -1, topicNamed(range.topic));
  }
}
