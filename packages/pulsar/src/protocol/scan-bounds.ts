import type { Backlog } from './admin.ts';
import { compareEntries, type Position } from './position.ts';

/**
 * Tells whether a message was already stored when a scan began. The client cannot ask where a topic ends, so
 * this counts entries against each partition's backlog.
 */
export class ScanBounds {
  readonly #partitions: { left: number; last?: Position }[];

  constructor(backlogs: readonly Backlog[]) {
    this.#partitions = backlogs.map(({ entries }) => ({ left: entries }));
  }

  /** Entries that have yet to arrive. */
  get left(): number {
    return this.#partitions.reduce((sum, { left }) => sum + Math.max(left, 0), 0);
  }

  /** Whether the rest of a producer's batch may still be on its way. */
  get inBatch(): boolean {
    return this.#partitions.some(({ last }) => last !== undefined && last.index >= 0);
  }

  /** It must see each position once, in order. */
  includes(position: Position): boolean {
    const partition = this.#partitions[Math.max(position.partition, 0)];
    if (!partition) return false;
    if (partition.last && compareEntries(partition.last, position) === 0) return true;
    const included = partition.left > 0;
    partition.left -= position.chunked ? 2 : 1;
    partition.last = included ? position : undefined;
    return included;
  }
}
