import { abortable, DONE, LOST, type Result, type RetryCursor, type Route, tierFor } from '@redeliver/core/driver';
import type { Assignment } from '../consume/assignment.ts';
import { unfinished, WIDEST_BITMAP } from '../consume/checkpoint.ts';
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

/** How far the pass has got on a partition. */
interface Span {
  next: number;
  readonly end: number;
  readonly waiting: number;
}

/**
 * Only a partition's owner can finish a record. So this joins the group as a migration does, takes the tiers from the
 * consumers, and commits what is removed as finished. The consumers keep the source and the inbox.
 */
export class HeldRetries implements RetryCursor<KafkaDelivery> {
  readonly partial = undefined;
  hidden = 0;
  readonly #client: Client;
  readonly #route: Route;
  readonly #membership: Membership;
  readonly #spans = new Map<string, Span>();
  readonly #finished = new WeakSet<KafkaDelivery>();
  /** Aborts when the membership has ended, with the reason. */
  readonly #ended = new AbortController();
  #dwells: number[] = [];

  private constructor(client: Client, route: Route) {
    this.#client = client;
    this.#route = route;
    const options = { leaseMs: SESSION_MS, sweep: true, discover: () => discoverTiers(client.cluster, route) };
    this.#membership = new Membership(client, route, options, { lost: ignore, revoke: ignore, warn: ignore });
  }

  static async open(client: Client, route: Route, signal: AbortSignal): Promise<HeldRetries> {
    const cursor = new HeldRetries(client, route);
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
      const unread = assignment.partitions.filter((each) => each.head < (this.#spanOf(each)?.end ?? 0));
      if (unread.length === 0) {
        const held = new Set(assignment.partitions.map(nameOf));
        this.hidden = [...this.#spans].reduce((sum, [name, { waiting }]) => sum + (held.has(name) ? 0 : waiting), 0);
        return [];
      }
      const page = unread.reduce<KafkaDelivery[]>((into, each) => this.#take(each, into, max), []);
      changes.notify();
      if (page.length > 0) return page;
      const moved = (each: Partition): boolean => each.hasReady(0) || each.head >= (this.#spanOf(each) as Span).end;
      await changes.until(() => this.#membership.assignment !== assignment || unread.some(moved), signal);
    }
  }

  async remove(retries: readonly KafkaDelivery[], signal: AbortSignal): Promise<Result[]> {
    const assignment = await this.#assignment(signal);
    // After a rebalance the same partitions are other objects.
    const partitions = new Map(assignment.partitions.map((each) => [nameOf(each), each.progress]));
    const results = retries.map((retry) => {
      const { offset } = retry.record;
      const progress = partitions.get(nameOf(retry.place));
      if (!progress || offset >= progress.next || (progress.isFinished(offset) && !this.#finished.has(retry)))
        return LOST;
      progress.finish(offset);
      this.#finished.add(retry);
      return DONE;
    });
    await abortable(assignment.commit(), signal);
    return results;
  }

  /** A commit can list only so many unfinished records. Those before them move to a tier that fits the rest of their wait. */
  async keep(retries: readonly KafkaDelivery[], signal: AbortSignal): Promise<void> {
    const far = retries.filter(
      ({ place, record }) => record.offset < (this.#spanOf(place) as Span).end - WIDEST_BITMAP,
    );
    if (far.length === 0) return;
    const { dwellOf, tier } = topicsOf(this.#route, this.#client.cluster.settings);
    const now = Date.now();
    const records = far.map((retry) => {
      const leftMs = retry.record.timestamp + (dwellOf(retry.place.topic) as number) - now;
      const dwellMs = tierFor(this.#dwells, leftMs) ?? (this.#dwells[0] as number);
      return encode(retry, tier(dwellMs), now + Math.min(0, leftMs - dwellMs));
    });
    await this.#client.sender.sendAll(records, signal, true);
    await this.remove(far, signal);
  }

  close(signal: AbortSignal): Promise<void> {
    return this.#membership.close(signal);
  }

  async #open(signal: AbortSignal): Promise<void> {
    const { cluster } = this.#client;
    const route = this.#route;
    const tiers = await abortable(discoverTiers(cluster, route), signal);
    const { dwellOf } = topicsOf(route, cluster.settings);
    this.#dwells = Array.from(tiers.keys(), (topic) => dwellOf(topic) as number).sort((a, b) => a - b);
    const end = (cause?: unknown): void => {
      this.#ended.abort(cause);
      this.#membership.changes.notify();
    };
    this.#membership.run(tiers).then(end, end);
    await this.#assignment(signal);
    // Only now: until the consumers had let go, retries were moving from tier to tier.
    const look = async (): Promise<Position[]> => {
      const partitions = [...(await cluster.topics([...tiers.keys()])).values()].flat();
      return positionsOf(cluster, route, partitions, await commitsOf(cluster, route.group));
    };
    for (const { extent, checkpoint } of await abortable(retrying(look, signal), signal)) {
      this.#spans.set(nameOf(extent), { next: 0, end: extent.end, waiting: unfinished(checkpoint, extent.end) });
    }
  }

  /** A rebalance hands out again what was kept, which the pass has already returned. */
  #take(partition: Partition, into: KafkaDelivery[], max: number): KafkaDelivery[] {
    const span = this.#spanOf(partition) as Span;
    while (into.length < max && partition.head < span.end && partition.hasReady(0)) {
      const { head } = partition;
      partition.handOut(into, into.length + 1, 0);
      if (head < span.next) into.pop();
      else span.next = head + 1;
    }
    return into;
  }

  #spanOf(partition: Partition): Span | undefined {
    return this.#spans.get(nameOf(partition));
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
