import { DONE, type Result } from '@redeliver/core/driver';
import { chunks, groupBy } from '@redeliver/core/internal';
import { check, topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { leaderOf } from '../protocol/metadata.ts';
import { type Extent, epochEndOf, extentsOf } from '../protocol/offsets.ts';
import type { Sender } from '../sender.ts';
import type { Topics } from '../topology/names.ts';
import { lastLockEntry, readEntries, recordOf, type StoredEntry } from './operations-log.ts';

const ENTRY = { count: 5000, bytes: Number.POSITIVE_INFINITY, sizeOf: () => 0 };
const DELETE_TIMEOUT_MS = 10_000;

/** A dead-letter topic as it is now, and which of its letters have been redriven or purged. */
export class Removals {
  readonly extents: readonly Extent[];
  readonly #cluster: Cluster;
  readonly #topics: Topics;
  readonly #logs: readonly Extent[];
  readonly #entries: readonly StoredEntry[];
  /** By partition. */
  readonly #offsets: Set<number>[];

  private constructor(cluster: Cluster, topics: Topics, logs: Extent[], entries: StoredEntry[], extents: Extent[]) {
    this.extents = extents;
    this.#cluster = cluster;
    this.#topics = topics;
    this.#logs = logs;
    this.#entries = entries;
    this.#offsets = extents.map(() => new Set());
  }

  /** Without a removals topic, nothing has been removed. */
  static async load(cluster: Cluster, topics: Topics): Promise<Removals> {
    // The removals are read first: whoever deletes some has deleted their letters before.
    const partitions = (await cluster.topics([topics.removals])).get(topics.removals) ?? [];
    const logs = await extentsOf(cluster, partitions, 'stable');
    const entries = await readEntries(cluster, logs);
    const extents = await extentsOf(cluster, await cluster.partitions(topics.deadLetters), 'stable');
    const removals = new Removals(cluster, topics, logs, entries, extents);
    await Promise.all(extents.map((extent) => removals.#apply(extent)));
    return removals;
  }

  has(partition: number, offset: number): boolean {
    return this.#offsets[partition]?.has(offset) ?? false;
  }

  /** Offsets that have not been removed. On a topic that transactions write to, some of them are not letters. */
  get remaining(): number {
    return this.extents.reduce(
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
      const { topicId, leaderEpoch } = this.extents[partition] as Extent;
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
    for (const extent of this.extents) {
      let start = extent.start;
      while (mayDeleteLetters && this.has(extent.partition, start)) start++;
      await this.#deleteBefore(extent, start);
      starts.push(start);
    }
    const lock = lastLockEntry(this.#entries);
    const isNeeded = (stored: StoredEntry): boolean => {
      const { topic, topicId, partition, offsets } = stored.entry;
      if (offsets.length === 0) return stored === lock && lock.entry.lock?.holder !== null;
      // A removal from another topic is kept, in case `names` points there again.
      if (topic !== this.#topics.deadLetters) return true;
      return topicId === this.extents[partition]?.topicId && offsets.some((each) => each >= (starts[partition] ?? 0));
    };
    for (const log of this.#logs) {
      const needed = this.#entries.find((each) => each.partition === log.partition && isNeeded(each));
      await this.#deleteBefore(log, needed?.offset ?? log.end);
    }
  }

  async #apply(extent: Extent): Promise<void> {
    const { topic, topicId, partition, start } = extent;
    const entries = this.#entries
      .map(({ entry }) => entry)
      .filter((each) => each.topic === topic && each.topicId === topicId && each.partition === partition);
    for (const [epoch, some] of groupBy(entries, ({ leaderEpoch }) => leaderEpoch ?? extent.leaderEpoch)) {
      const epochEnd = epoch === extent.leaderEpoch ? undefined : await epochEndOf(this.#cluster, extent, epoch);
      const end = Math.min(extent.end, epochEnd?.offset ?? extent.end);
      for (const { offsets } of some) {
        for (const offset of offsets) if (start <= offset && offset < end) this.#offsets[partition]?.add(offset);
      }
    }
  }

  async #deleteBefore(extent: Extent, offset: number): Promise<void> {
    if (offset <= extent.start) return;
    const topics = [{ topic: extent.topic, partitions: [{ partition: extent.partition, offset }] }];
    const answer = await this.#cluster
      .shared(leaderOf(extent))
      .request('DeleteRecords', { topics, timeout: DELETE_TIMEOUT_MS });
    check(answer.topics[0]?.partitions[0]?.errorCode ?? -1, topicNamed(extent.topic));
  }
}
