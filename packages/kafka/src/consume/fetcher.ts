import { sleep, systemClock } from '@redeliver/core/driver';
import { type Condition, groupBy, reconnectDelayMs } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, isRetriable, topicNamed, typeOf } from '../errors.ts';
import { type Cluster, leaderOf, locate, type PartitionInfo } from '../protocol/cluster.ts';
import { fetch } from '../protocol/fetch.ts';
import type { Partition } from './partition.ts';

export interface FetcherHost {
  /** Notified when records arrive, and when they are handed out. */
  readonly changes: Condition;
  fetched(): void;
  warn(cause: unknown): void;
  /** The partitions are not what they were when they were assigned. */
  outdated(cause: unknown): void;
}

const LONG_POLL_MS = 5000;
const SHORT_POLL_MS = 40;

/** Keeps the partitions' buffers filled until `signal` aborts, with one open fetch for each broker that leads some. */
export class Fetcher {
  readonly #cluster: Cluster;
  readonly #host: FetcherHost;
  readonly #signal: AbortSignal;
  readonly #connections = new Set<Connection>();

  constructor(cluster: Cluster, host: FetcherHost, signal: AbortSignal) {
    this.#cluster = cluster;
    this.#host = host;
    this.#signal = signal;
    signal.addEventListener('abort', () => {
      for (const connection of this.#connections) connection.close();
    });
  }

  /** Never rejects. When one broker fails, its partitions look for their leaders again while the others go on. */
  async run(partitions: readonly Partition[], failures = 0): Promise<void> {
    if (failures > 0) await sleep(systemClock, Math.min(reconnectDelayMs(failures), 1000), this.#signal);
    if (this.#signal.aborted || partitions.length === 0) return;
    try {
      const topics = await this.#cluster.topics([...new Set(partitions.map(({ topic }) => topic))]);
      const find = (each: Partition): PartitionInfo => locate(topics, each);
      for (const led of groupBy(partitions, (each) => find(each).leader).values()) {
        void this.#poll(find(led[0] as Partition), led, failures);
      }
    } catch (cause) {
      this.#recover(partitions, failures, cause);
    }
  }

  /** For partitions that have the same leader as `first`. */
  async #poll(first: PartitionInfo, partitions: Partition[], earlierFailures: number): Promise<void> {
    let failures = earlierFailures;
    let connection: Connection | undefined;
    try {
      while (!this.#signal.aborted) {
        connection ??= this.#cluster.connect(leaderOf(first));
        this.#connections.add(connection);
        await this.#fetch(connection, partitions);
        failures = 0;
      }
    } catch (cause) {
      if (connection) this.#connections.delete(connection);
      connection?.close();
      this.#recover(partitions, failures, cause);
    }
  }

  #recover(partitions: readonly Partition[], failures: number, cause: unknown): void {
    if (this.#signal.aborted) return;
    if (/OFFSET_OUT_OF_RANGE|UNKNOWN_TOPIC_OR_PARTITION/.test(typeOf(cause))) {
      this.#host.outdated(cause);
      return;
    }
    // A leader that has moved is routine, unless it goes on.
    if (failures > 0 || !isRetriable(cause)) this.#host.warn(cause);
    void this.run(partitions, failures + 1);
  }

  async #fetch(leader: Connection, partitions: Partition[]): Promise<void> {
    const { changes } = this.#host;
    const full = partitions.filter(({ isFull }) => isFull);
    const hasRoom = (): boolean => full.some(({ isFull }) => !isFull);
    if (full.length === partitions.length) return changes.until(hasRoom, this.#signal);

    // A fetch cannot be called back, so it must be over by the time that a full partition may have room again.
    const waitMs = Math.max(0, Math.min(LONG_POLL_MS, ...full.map(({ dueAt }) => dueAt - Date.now())));
    const answers = await fetch(
      leader,
      partitions.filter(({ isFull }) => !isFull),
      waitMs,
    );
    const served = new Set<Partition>();
    let failure: unknown;
    for (const { wanted: partition, errorCode, read } of answers) {
      try {
        check(errorCode, topicNamed(partition.topic));
        const batches = await read();
        if (batches.next === partition.offset || this.#signal.aborted) continue;
        partition.accept(batches, Date.now());
        served.add(partition);
      } catch (cause) {
        failure ??= cause;
      }
    }
    if (served.size > 0) this.#host.fetched();
    // An answer has room for only so much: next time whoever got nothing goes first, retries before the source.
    partitions.sort((a, b) => Number(served.has(a)) - Number(served.has(b)) || Number(a.isSource) - Number(b.isSource));
    if (failure) throw failure;
    if (served.size === 0 && waitMs === 0) await changes.within(systemClock, SHORT_POLL_MS, hasRoom, this.#signal);
  }
}
