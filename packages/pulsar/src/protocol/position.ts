/** Where a message is stored. */
export interface Position {
  readonly ledger: number;
  readonly entry: number;
  /** -1 in a topic without partitions. */
  readonly partition: number;
  /** Its place in a producer's batch, or -1. */
  readonly index: number;
  /** Whether it is stored in several entries, of which this is the last. */
  readonly chunked: boolean;
}

/** A stored unit: one message, one chunk, or a producer's whole batch. */
export type Entry = Pick<Position, 'ledger' | 'entry'>;

/** As the Java client and Pulsar's tools print it. */
export function formatPosition({ ledger, entry, partition, index }: Position): string {
  return index < 0 ? `${ledger}:${entry}:${partition}` : `${ledger}:${entry}:${partition}:${index}`;
}

/** Orders the entries of one partition. */
export function compareEntries(a: Entry, b: Entry): number {
  return a.ledger - b.ledger || a.entry - b.entry;
}

/** Orders the messages of one partition. */
export function compareMessages(a: Position, b: Position): number {
  return compareEntries(a, b) || a.index - b.index;
}

/** The furthest position seen in each partition of a topic. */
export class HighWaterMark {
  readonly #furthest = new Map<number, Position>();

  /** False if `position` is not beyond all that came before it. */
  advance(position: Position): boolean {
    const last = this.#furthest.get(position.partition);
    if (last && compareMessages(position, last) <= 0) return false;
    this.#furthest.set(position.partition, position);
    return true;
  }
}
