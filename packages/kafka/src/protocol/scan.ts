import { check, topicNamed, typeOf } from '../errors.ts';
import { recordsOf } from './batches.ts';
import type { Cluster } from './cluster.ts';
import { fetch } from './fetch.ts';
import { leaderOf } from './metadata.ts';
import { type OffsetRange, offsetRangesOf } from './offsets.ts';
import type { StoredRecord } from './records.ts';

const FETCH_BYTES = 2 * 2 ** 20;

export interface Page {
  readonly topic: string;
  readonly partition: number;
  readonly records: readonly StoredRecord[];
}

/** Reads offset ranges without joining a group. A call that fails can be repeated. */
export class Scan {
  readonly #cluster: Cluster;
  readonly #left: OffsetRange[];
  #stale = false;

  constructor(cluster: Cluster, ranges: readonly OffsetRange[]) {
    this.#cluster = cluster;
    this.#left = [...ranges];
  }

  /** Some records of one partition, which may be none, or `undefined` at the end. */
  async next(): Promise<Page | undefined> {
    while (this.#left[0] && this.#left[0].start >= this.#left[0].end) this.#left.shift();
    const range = this.#left[0];
    if (!range) return undefined;
    const { topic, partition, start, end } = range;
    try {
      if (this.#stale) return await this.#refresh(range);
      const leader = this.#cluster.shared(leaderOf(range));
      const [answer] = await fetch(leader, [{ info: range, offset: start, maxBytes: FETCH_BYTES }], 0);
      // A throttled fetch returns no partitions.
      if (answer) check(answer.errorCode, topicNamed(topic));
      const { batches = [], next = start } = (await answer?.read()) ?? {};
      this.#left[0] = { ...range, start: next };
      this.#stale = next === start;
      return { topic, partition, records: recordsOf(batches).filter(({ offset }) => offset < end) };
    } catch (cause) {
      this.#stale = true;
      // Retention or another run has deleted what was next.
      if (typeOf(cause) === 'OFFSET_OUT_OF_RANGE') return { topic, partition, records: [] };
      throw cause;
    }
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Page> {
    for (let page = await this.next(); page; page = await this.next()) yield page;
  }

  /** Looks up the partition's leader and offsets again. If the topic has been recreated, its range becomes empty. */
  async #refresh(range: OffsetRange): Promise<Page> {
    const { topic, topicId, partition } = range;
    const all = await this.#cluster.partitions(topic);
    const same = all.filter((each) => each.partition === partition && each.topicId === topicId);
    const [now = { ...range, end: 0 }] = await offsetRangesOf(this.#cluster, same, 'stable');
    this.#left[0] = { ...now, start: Math.max(range.start, now.start), end: Math.min(range.end, now.end) };
    this.#stale = false;
    return { topic, partition, records: [] };
  }
}
