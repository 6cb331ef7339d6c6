import { abortable, DONE, LOST, type Result, type RetryCursor, type Route, tierFor } from '@redeliver/core/driver';
import type { Assignment } from '../consume/assignment.ts';
import { countUnfinished, WIDEST_BITMAP } from '../consume/checkpoint.ts';
import { Membership } from '../consume/membership.ts';
import type { KafkaDelivery, Partition } from '../consume/partition.ts';
import { type Position, positionsOf } from '../consume/position.ts';
import { discoverTiers } from '../consume/takeover.ts';
import { commitsOf } from '../protocol/commits.ts';
import { nameOf } from '../protocol/requests.ts';
import { retrying } from '../protocol/retrying.ts';
import type { Client } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import { encode } from '../wire.ts';

/** Within the bounds that brokers have by default. If the process dies, the tiers go back to the consumers after this. */
const SESSION_MS = 10_000;
const ignore = async (): Promise<void> => {};

/** The offsets of a partition that the scan has yet to return, and how many retries waited there at its start. */
interface ScanRange {
  next: number;
  readonly end: number;
  readonly waiting: number;
}

/**
 * A cursor that can remove waiting retries. Only a partition's owner can commit, so it joins the group as a migration
 * does, is assigned the tiers, and commits what it removes as finished. The consumers keep the source and the inbox.
 */
export class GroupRetryCursor implements RetryCursor<KafkaDelivery> {
  readonly partial = undefined;
  hidden = 0;
  readonly #client: Client;
  readonly #route: Route;
  readonly #membership: Membership;
  readonly #scanRanges = new Map<string, ScanRange>();
  readonly #finished = new WeakSet<KafkaDelivery>();
  /** Aborts when the membership has ended, with the reason. */
  readonly #ended = new AbortController();
  #delays: number[] = [];

  private constructor(client: Client, route: Route) {
    this.#client = client;
    this.#route = route;
    const options = { leaseMs: SESSION_MS, sweep: true, discover: () => discoverTiers(client.cluster, route) };
    this.#membership = new Membership(client, route, options, { lost: ignore, revoke: ignore, warn: ignore });
  }

  static async open(client: Client, route: Route, signal: AbortSignal): Promise<GroupRetryCursor> {
    const cursor = new GroupRetryCursor(client, route);
    await cursor.#open(signal).catch(async (cause) => {
      await cursor.close(signal);
      throw cause;
    });
    return cursor;
  }

  async next(max: number, signal: AbortSignal): Promise<KafkaDelivery[]> {
    const { changes } = this.#membership;
    for (;;) {
      const assignment = await this.#assignment(signal);
      const unread = assignment.partitions.filter((each) => each.head < (this.#scanRangeOf(each)?.end ?? 0));
      if (unread.length === 0) {
        const held = new Set(assignment.partitions.map(nameOf));
        this.hidden = [...this.#scanRanges].reduce(
          (sum, [name, { waiting }]) => sum + (held.has(name) ? 0 : waiting),
          0,
        );
        return [];
      }
      const page = unread.reduce<KafkaDelivery[]>((into, each) => this.#take(each, into, max), []);
      changes.notify();
      if (page.length > 0) return page;
      const moved = (each: Partition): boolean =>
        each.hasReady(0) || each.head >= (this.#scanRangeOf(each) as ScanRange).end;
      await changes.until(() => this.#membership.assignment !== assignment || unread.some(moved), signal);
    }
  }

  async remove(retries: readonly KafkaDelivery[], signal: AbortSignal): Promise<Result[]> {
    const assignment = await this.#assignment(signal);
    // After a rebalance the same partitions are other objects.
    const partitions = new Map(assignment.partitions.map((each) => [nameOf(each), each.progress]));
    const results = retries.map((retry) => {
      const { offset } = retry.record;
      const progress = partitions.get(nameOf(retry.origin));
      if (!progress || offset >= progress.next || (progress.isFinished(offset) && !this.#finished.has(retry)))
        return LOST;
      progress.finish(offset);
      this.#finished.add(retry);
      return DONE;
    });
    await abortable(assignment.commit(), signal);
    return results;
  }

  /**
   * A commit can list only the unfinished records in its last `WIDEST_BITMAP` offsets. A kept retry before those is
   * copied to the tier that fits the rest of its wait.
   */
  async keep(retries: readonly KafkaDelivery[], signal: AbortSignal): Promise<void> {
    const far = retries.filter(
      ({ origin, record }) => record.offset < (this.#scanRangeOf(origin) as ScanRange).end - WIDEST_BITMAP,
    );
    if (far.length === 0) return;
    const { delayOf, tier } = topicsOf(this.#route, this.#client.cluster.settings);
    const now = Date.now();
    const records = far.map((retry) => {
      const leftMs = retry.record.timestamp + (delayOf(retry.origin.topic) as number) - now;
      const delayMs = tierFor(this.#delays, leftMs) ?? (this.#delays[0] as number);
      return encode(retry, tier(delayMs), now + Math.min(0, leftMs - delayMs));
    });
    await this.#client.sender.sendAll(records, signal, { mayCompress: true });
    await this.remove(far, signal);
  }

  close(signal: AbortSignal): Promise<void> {
    return this.#membership.close(signal);
  }

  async #open(signal: AbortSignal): Promise<void> {
    const { cluster } = this.#client;
    const route = this.#route;
    const tiers = await abortable(discoverTiers(cluster, route), signal);
    const { delayOf } = topicsOf(route, cluster.settings);
    this.#delays = Array.from(tiers.keys(), (topic) => delayOf(topic) as number).sort((a, b) => a - b);
    const end = (cause?: unknown): void => {
      this.#ended.abort(cause);
      this.#membership.changes.notify();
    };
    this.#membership.run(tiers).then(end, end);
    await this.#assignment(signal);
    // Read the offsets only after the join. Until then, consumers were moving retries from tier to tier.
    const look = async (): Promise<Position[]> => {
      const partitions = [...(await cluster.topics([...tiers.keys()])).values()].flat();
      return positionsOf(cluster, route, partitions, await commitsOf(cluster, route.group));
    };
    for (const { range, checkpoint } of await abortable(retrying(look, signal), signal)) {
      this.#scanRanges.set(nameOf(range), { next: 0, end: range.end, waiting: countUnfinished(checkpoint, range.end) });
    }
  }

  /**
   * After a rebalance the partition delivers the kept retries again. The scan has already returned those, so they are
   * skipped.
   */
  #take(partition: Partition, into: KafkaDelivery[], max: number): KafkaDelivery[] {
    const scanned = this.#scanRangeOf(partition) as ScanRange;
    while (into.length < max && partition.head < scanned.end && partition.hasReady(0)) {
      const { head } = partition;
      partition.deliver(into, into.length + 1, 0);
      if (head < scanned.next) into.pop();
      else scanned.next = head + 1;
    }
    return into;
  }

  #scanRangeOf(partition: Partition): ScanRange | undefined {
    return this.#scanRanges.get(nameOf(partition));
  }

  async #assignment(signal: AbortSignal): Promise<Assignment> {
    const membership = this.#membership;
    const ended = this.#ended.signal;
    do {
      await membership.changes.until(() => membership.active || ended.aborted, signal);
      for (const each of [signal, ended]) each.throwIfAborted();
    } while (!membership.active);
    return membership.assignment as Assignment;
  }
}
