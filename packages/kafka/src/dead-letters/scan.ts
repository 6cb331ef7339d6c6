import { check, topicNamed, typeOf } from '../errors.ts';
import { type Cluster, leaderOf } from '../protocol/cluster.ts';
import { fetch } from '../protocol/fetch.ts';
import { type Extent, extentsOf } from '../protocol/offsets.ts';
import type { StoredRecord } from '../protocol/records.ts';

const FETCH_BYTES = 2 * 2 ** 20;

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
  async next(): Promise<{ partition: number; records: StoredRecord[] } | undefined> {
    while (this.#left[0] && this.#left[0].start >= this.#left[0].end) this.#left.shift();
    const extent = this.#left[0];
    if (!extent) return undefined;
    const { topic, partition, start, end } = extent;
    try {
      if (this.#stale) return await this.#refresh(extent);
      const leader = this.#cluster.shared(leaderOf(extent));
      const [answer] = await fetch(leader, [{ topic, partition, offset: start, maxBytes: FETCH_BYTES }], 0);
      check(answer?.errorCode ?? -1, topicNamed(topic));
      const { records = [], next = start } = (await answer?.read()) ?? {};
      this.#left[0] = { ...extent, start: next };
      // Nothing came: the partition has changed, or a quota is holding the answer back.
      this.#stale = next === start;
      return { partition, records: records.filter(({ offset }) => offset < end) };
    } catch (cause) {
      this.#stale = true;
      // Retention or another run has deleted what was next.
      if (typeOf(cause) === 'OFFSET_OUT_OF_RANGE') return { partition, records: [] };
      throw cause;
    }
  }

  async #refresh(extent: Extent): Promise<{ partition: number; records: [] }> {
    const led = (await this.#cluster.partitions(extent.topic)).filter(
      ({ partition }) => partition === extent.partition,
    );
    const [now = { ...extent, end: 0 }] = await extentsOf(this.#cluster, led, 'stable');
    this.#left[0] = { ...now, start: Math.max(extent.start, now.start), end: Math.min(extent.end, now.end) };
    this.#stale = false;
    return { partition: extent.partition, records: [] };
  }
}
