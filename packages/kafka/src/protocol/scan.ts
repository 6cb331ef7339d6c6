import { check, topicNamed, typeOf } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import { fetch } from './fetch.ts';
import { leaderOf } from './metadata.ts';
import { type Extent, extentsOf } from './offsets.ts';
import type { StoredRecord } from './records.ts';

const FETCH_BYTES = 2 * 2 ** 20;

export interface Page {
  readonly topic: string;
  readonly partition: number;
  readonly records: readonly StoredRecord[];
}

/** Reads partitions to the ends that they had, with no group. A call that fails can be repeated. */
export class Scan {
  readonly #cluster: Cluster;
  readonly #left: Extent[];
  #stale = false;

  constructor(cluster: Cluster, extents: readonly Extent[]) {
    this.#cluster = cluster;
    this.#left = [...extents];
  }

  /** Some records of one partition, which may be none, or `undefined` at the end. */
  async next(): Promise<Page | undefined> {
    while (this.#left[0] && this.#left[0].start >= this.#left[0].end) this.#left.shift();
    const extent = this.#left[0];
    if (!extent) return undefined;
    const { topic, partition, start, end } = extent;
    try {
      if (this.#stale) return await this.#refresh(extent);
      const leader = this.#cluster.shared(leaderOf(extent));
      const [answer] = await fetch(leader, [{ info: extent, offset: start, maxBytes: FETCH_BYTES }], 0);
      // None comes while a quota holds the answer back.
      if (answer) check(answer.errorCode, topicNamed(topic));
      const { records = [], next = start } = (await answer?.read()) ?? {};
      this.#left[0] = { ...extent, start: next };
      this.#stale = next === start;
      return { topic, partition, records: records.filter(({ offset }) => offset < end) };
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

  /** A topic that has been replaced has nothing more of what the scan began with. */
  async #refresh(extent: Extent): Promise<Page> {
    const { topic, topicId, partition } = extent;
    const all = await this.#cluster.partitions(topic);
    const same = all.filter((each) => each.partition === partition && each.topicId === topicId);
    const [now = { ...extent, end: 0 }] = await extentsOf(this.#cluster, same, 'stable');
    this.#left[0] = { ...now, start: Math.max(extent.start, now.start), end: Math.min(extent.end, now.end) };
    this.#stale = false;
    return { topic, partition, records: [] };
  }
}
