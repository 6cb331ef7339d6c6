import { sleep, systemClock } from '@redeliver/core/driver';
import { type Condition, groupBy, reconnectDelayMs } from '@redeliver/core/internal';
import { type Connection, hostAndPort } from '../connection.ts';
import { ConnectionError, check, isRetriable, topicNamed, typeOf } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { fetch } from '../protocol/fetch.ts';
import { leaderOf, type PartitionInfo } from '../protocol/metadata.ts';
import { epochEndOf } from '../protocol/offsets.ts';
import type { Partition } from './partition.ts';
import { logTruncated } from './position.ts';

export interface FetcherHost {
  /** Notified when records arrive, and when they are delivered. */
  readonly changes: Condition;
  fetched(): void;
  warn(cause: unknown): void;
  /**
   * A partition's topic was recreated or its log truncated. The member joins again, which finds the new position and
   * reports why.
   */
  outdated(): void;
}

/** One connection's fetches, one after another, for partitions with the same leader. */
interface FetchLoop {
  readonly connection: Connection;
  partitions: Partition[];
}

const LONG_POLL_MS = 5000;
const SHORT_POLL_MS = 40;

/** Keeps the partitions' buffers filled until `signal` aborts, with one open fetch for each broker that leads some. */
export class Fetcher {
  readonly #cluster: Cluster;
  readonly #host: FetcherHost;
  readonly #signal: AbortSignal;
  readonly #loops = new Set<FetchLoop>();

  constructor(cluster: Cluster, host: FetcherHost, signal: AbortSignal) {
    this.#cluster = cluster;
    this.#host = host;
    this.#signal = signal;
    const closeAll = (): void => {
      for (const { connection } of this.#loops) connection.close();
    };
    signal.addEventListener('abort', closeAll, { once: true });
  }

  /** Never rejects. Partitions that fail look for their leaders again, while the others go on. */
  async run(partitions: readonly Partition[], failures = 0): Promise<void> {
    if (failures > 0) await sleep(systemClock, Math.min(reconnectDelayMs(failures), 1000), this.#signal);
    if (this.#signal.aborted || partitions.length === 0) return;
    try {
      const topics = await this.#cluster.topics([...new Set(partitions.map(({ topic }) => topic))]);
      const now = ({ topic, partition }: Partition) => topics.get(topic)?.[partition] as PartitionInfo;
      if (partitions.some((each) => now(each)?.topicId !== each.info.topicId)) return this.#host.outdated();
      for (const led of groupBy(partitions, (each) => now(each).leader).values()) {
        Promise.all(led.map((each) => this.#follow(each, now(each))))
          .then((intact) => (intact.includes(false) ? this.#host.outdated() : this.#runLoop(led, failures)))
          .catch((cause) => this.#recover(led, failures, cause));
      }
    } catch (cause) {
      this.#recover(partitions, failures, cause);
    }
  }

  /** Moves a partition to its present leader. Resolves to false if that lacks records which were read from the last. */
  async #follow(partition: Partition, info: PartitionInfo): Promise<boolean> {
    leaderOf(info);
    if (info.leaderEpoch !== partition.info.leaderEpoch) {
      const { next } = partition.progress;
      const reached = Math.max(partition.offset, next);
      const { offset: end = reached } = (await epochEndOf(this.#cluster, info, partition.leaderEpoch)) ?? {};
      // The commit covers only delivered records, so a loss of records that were merely buffered is reported here.
      if (next <= end && end < reached) this.#host.warn(logTruncated(info, end, reached));
      if (end < reached) return false;
    }
    partition.info = info;
    return true;
  }

  async #runLoop(partitions: Partition[], earlierFailures: number): Promise<void> {
    if (this.#signal.aborted) return;
    const loop = { connection: this.#cluster.connect(leaderOf((partitions[0] as Partition).info)), partitions };
    this.#loops.add(loop);
    let failures = earlierFailures;
    try {
      while (loop.partitions.length > 0 && !this.#signal.aborted) {
        const failed = await this.#fetch(loop, failures > 0);
        loop.partitions = loop.partitions.filter((each) => !failed.has(each));
        if (failed.size > 0) this.#recover([...failed.keys()], failures, failed.values().next().value);
        if (failures > 0 && loop.partitions.length > 0) this.#absorbOthers(loop);
        failures = 0;
      }
    } catch (cause) {
      if (loop.partitions.length > 0) this.#recover(loop.partitions, failures, cause);
    } finally {
      loop.connection.close();
      this.#loops.delete(loop);
    }
  }

  /** Merges other loops for the same broker into this one, or each change of leader would leave one more connection. */
  #absorbOthers(loop: FetchLoop): void {
    for (const other of this.#loops) {
      if (other === loop || hostAndPort(other.connection.address) !== hostAndPort(loop.connection.address)) continue;
      loop.partitions.push(...other.partitions.splice(0));
      other.connection.close();
    }
    this.#host.changes.notify();
  }

  #recover(partitions: readonly Partition[], failures: number, cause: unknown): void {
    if (this.#signal.aborted) return;
    // A leader that has moved, or a new topic that not every broker knows yet, is reported only if the error repeats.
    const routine = !(cause instanceof ConnectionError) && (isRetriable(cause) || /UNKNOWN_TOPIC/.test(typeOf(cause)));
    if (failures > 0 || !routine) this.#host.warn(cause);
    void this.run(partitions, failures + 1);
  }

  /** Resolves to the partitions that failed, with their errors. A `probe` does not wait for records. */
  async #fetch(loop: FetchLoop, probe: boolean): Promise<Map<Partition, unknown>> {
    const { connection, partitions } = loop;
    const { changes } = this.#host;
    const failed = new Map<Partition, unknown>();
    const full = partitions.filter(({ isFull }) => isFull);
    const hasRoom = (): boolean => partitions.length === 0 || full.some(({ isFull }) => !isFull);
    if (full.length === partitions.length) return changes.until(hasRoom, this.#signal).then(() => failed);

    // A fetch cannot be cancelled, so it must end by the time that a full partition may have room again.
    const untilRoomMs = Math.min(LONG_POLL_MS, ...full.map(({ dueAt }) => dueAt - Date.now()));
    const waitMs = probe ? 0 : Math.max(0, untilRoomMs);
    const wanted = partitions.filter(({ isFull }) => !isFull);
    const served = new Set<Partition>();
    for (const { wanted: partition, errorCode, read } of await fetch(connection, wanted, waitMs)) {
      try {
        check(errorCode, topicNamed(partition.topic));
        const batches = await read();
        // Another loop may have taken the partition over meanwhile.
        if (batches.next === partition.offset || connection.ended) continue;
        partition.accept(batches, Date.now());
        served.add(partition);
      } catch (cause) {
        if (typeOf(cause) === 'OFFSET_OUT_OF_RANGE') this.#host.outdated();
        if (partitions.includes(partition)) failed.set(partition, cause);
      }
    }
    if (served.size > 0) this.#host.fetched();
    // A response has a size limit, so the partitions that got nothing go first next time, and retries before the
    // source.
    partitions.sort((a, b) => Number(served.has(a)) - Number(served.has(b)) || Number(a.isSource) - Number(b.isSource));
    if (served.size + failed.size === 0 && untilRoomMs <= 0) {
      await changes.within(systemClock, SHORT_POLL_MS, hasRoom, this.#signal);
    }
    return failed;
  }
}
