import type { MessageId } from 'pulsar-client';
import { fieldOf, readFields } from './protobuf.ts';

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

const PRINTED = /\((\d+),(\d+),(-?\d+),(-?\d+)\)$/;
const BATCH_INDEX_FIELD = 4;
const BATCH_SIZE_FIELD = 6;

/** Reads an id as the client prints it: `(ledger,entry,partition,index)`, after the first chunk's if it has chunks. */
export function parsePosition(printed: string): Position | undefined {
  const parts = PRINTED.exec(printed);
  if (!parts) return undefined;
  return {
    ledger: Number(parts[1]),
    entry: Number(parts[2]),
    partition: Number(parts[3]),
    index: Number(parts[4]),
    chunked: parts.index > 0,
  };
}

/** As the Java client and Pulsar's tools print it. */
export function formatPosition({ ledger, entry, partition, index }: Position): string {
  return index < 0 ? `${ledger}:${entry}:${partition}` : `${ledger}:${entry}:${partition}:${index}`;
}

/** Orders the entries of one partition. */
export function compareEntries(a: Pick<Position, 'ledger' | 'entry'>, b: Pick<Position, 'ledger' | 'entry'>): number {
  return a.ledger - b.ledger || a.entry - b.entry;
}

/** The furthest position seen in each partition of a topic. */
export class HighWaterMark {
  readonly #furthest = new Map<number, Position>();

  /** False if `position` is not beyond all that came before it. */
  advance(position: Position): boolean {
    const last = this.#furthest.get(position.partition);
    if (last && (compareEntries(position, last) || position.index - last.index) <= 0) return false;
    this.#furthest.set(position.partition, position);
    return true;
  }
}

/** How many messages share this one's entry, and the id of the whole entry. Only the id's protobuf form shows them. */
export function entryOf(id: Pick<MessageId, 'serialize'>): { readonly size: number; readonly id: Buffer } {
  const bytes = id.serialize();
  const fields = readFields(bytes);
  const entryEnd = fields.findLast(({ number }) => number < BATCH_INDEX_FIELD)?.end;
  return { size: Number(fieldOf(fields, BATCH_SIZE_FIELD) ?? 1), id: bytes.subarray(0, entryEnd) };
}
