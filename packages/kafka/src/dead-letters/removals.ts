import { DONE, RedeliverError, type Result } from '@redeliver/core/driver';
import { chunks, groupBy } from '@redeliver/core/internal';
import { check, topicNamed } from '../errors.ts';
import { type Cluster, leaderOf } from '../protocol/cluster.ts';
import { type Extent, extentsOf } from '../protocol/offsets.ts';
import { topicId } from '../protocol/topic-id.ts';
import type { Sender } from '../sender.ts';
import type { Topics } from '../topology/names.ts';
import { Scan } from './scan.ts';

/** One record of the removals topic, as JSON. */
interface Removal {
  readonly version: 1;
  readonly topic: string;
  /** A topic that is deleted and made again reuses its offsets, and old notes must not hide its letters. */
  readonly topicId: string;
  readonly partition: number;
  readonly offsets: readonly number[];
}

const NOTE = { count: 5000, bytes: Number.POSITIVE_INFINITY, sizeOf: () => 0 };
const DELETE_TIMEOUT_MS = 10_000;

function parse(bytes: Buffer | null, topic: string): Removal {
  try {
    const note = JSON.parse(String(bytes));
    if (note.version === 1 && Array.isArray(note.offsets)) return note;
  } catch {}
  // To go on would show removed letters again, and a redrive would repeat them.
  const fix = 'Use the newest release of Redeliver, and let nothing else write there.';
  throw new RedeliverError('UNSUPPORTED', `${topicNamed(topic)} has a record that this release cannot read. ${fix}`);
}

/** A dead-letter topic as it is now, and which of its letters have been redriven or purged. */
export class Removals {
  readonly extents: readonly Extent[];
  readonly #cluster: Cluster;
  readonly #topics: Topics;
  readonly #topicId: string;
  /** By partition. */
  readonly #offsets: Set<number>[];
  /** In the order read: where each note is, and the last letter that it matters for. */
  readonly #notes: { at: Extent; offset: number; partition: number; last: number }[] = [];

  private constructor(cluster: Cluster, topics: Topics, id: string, extents: readonly Extent[]) {
    this.extents = extents;
    this.#cluster = cluster;
    this.#topics = topics;
    this.#topicId = id;
    this.#offsets = extents.map(() => new Set());
  }

  /** Without a removals topic, nothing has been removed. */
  static async load(cluster: Cluster, topics: Topics): Promise<Removals> {
    // The notes are read first: whoever deletes notes has deleted their letters before.
    const notes: [Extent, number, Removal][] = [];
    const logs = await extentsOf(
      cluster,
      (await cluster.topics([topics.removals])).get(topics.removals) ?? [],
      'stable',
    );
    const scan = new Scan(cluster, logs);
    for (let page = await scan.next(); page; page = await scan.next()) {
      for (const { offset, value } of page.records)
        notes.push([logs[page.partition] as Extent, offset, parse(value, topics.removals)]);
    }
    const extents = await extentsOf(cluster, await cluster.partitions(topics.deadLetters), 'stable');
    const id = await cluster.any((broker) => topicId(broker, topics.deadLetters));
    const removals = new Removals(cluster, topics, id, extents);
    for (const note of notes) removals.#apply(...note);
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

  async add(sender: Sender, letters: readonly { partition: number; offset: number }[]): Promise<Result[]> {
    const { deadLetters: topic, removals } = this.#topics;
    const parts = [...groupBy(letters, ({ partition }) => partition).values()].flatMap((all) => chunks(all, NOTE));
    const records = parts.map((part) => {
      const partition = part[0]?.partition ?? 0;
      const note: Removal = {
        version: 1,
        topic,
        topicId: this.#topicId,
        partition,
        offsets: part.map(({ offset }) => offset),
      };
      return { timestamp: Date.now(), key: null, value: JSON.stringify(note), headers: [] };
    });
    const results = await sender.send(removals, records, false);
    const failure = results.find(({ status }) => status !== 'done');
    return letters.map(() => failure ?? DONE);
  }

  /** Frees the space of the removed letters at the start of each partition, and then of the notes about them. */
  async trim(): Promise<void> {
    const starts: number[] = [];
    for (const extent of this.extents) {
      let start = extent.start;
      while (this.has(extent.partition, start)) start++;
      await this.#deleteBefore(extent, start);
      starts.push(start);
    }
    for (const [log, notes] of groupBy(this.#notes, ({ at }) => at)) {
      const needed = notes.find(({ partition, last }) => last >= (starts[partition] ?? 0));
      await this.#deleteBefore(log, needed?.offset ?? log.end);
    }
  }

  #apply(at: Extent, offset: number, { topic, topicId, partition, offsets }: Removal): void {
    // A note on another topic is kept, in case `names` points there again.
    let last = topic === this.#topics.deadLetters ? -1 : Number.POSITIVE_INFINITY;
    const extent = this.extents[partition];
    if (extent && last < 0 && topicId === this.#topicId) {
      for (const removed of offsets) {
        if (removed >= extent.start && removed < extent.end) this.#offsets[partition]?.add(removed);
        last = Math.max(last, removed);
      }
    }
    this.#notes.push({ at, offset, partition, last });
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
