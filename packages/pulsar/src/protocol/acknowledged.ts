import { notProvisioned } from '@redeliver/core/driver';
import { describe, type TopicSubscription } from '../topology/names.ts';
import type { Admin } from './admin.ts';
import { compareEntries, type Entry, type Position } from './position.ts';

/** Acknowledged entries: those beyond the first, up to and including the second. */
type Range = readonly [Entry, Entry];

interface Cursor {
  readonly markDeletePosition: string;
  /** Such as `[(4:1..4:3],(4:7..5:-1]]`. */
  readonly individuallyDeletedMessages: string;
}

/** What the broker has on record as acknowledged for a subscription, at one moment. */
export interface Acknowledged {
  /** For each partition, the entry up to which everything is acknowledged. */
  readonly through: ReadonlyMap<string, Entry>;
  /** A message of a producer's batch counts only once the whole batch is acknowledged. */
  has(position: Position): boolean;
}

export async function readAcknowledged(
  admin: Admin,
  place: TopicSubscription,
  signal: AbortSignal,
): Promise<Acknowledged> {
  const rangesOf = async (partition: string): Promise<Range[]> => {
    const stats = await admin.read<{ cursors: Record<string, Cursor> }>(partition, 'internalStats', signal);
    const cursor = stats?.cursors[encodeURIComponent(place.subscription)] ?? stats?.cursors[place.subscription];
    if (!cursor) throw notProvisioned(describe(place));
    return acknowledgedRanges(cursor);
  };
  const partitions = await admin.partitions(place.topic, signal);
  const ranges = await Promise.all(partitions.map(rangesOf));
  return {
    through: new Map(partitions.map((partition, index) => [partition, ranges[index]?.[0]?.[1] as Entry])),
    has: (position) => covers(ranges[Math.max(position.partition, 0)] ?? [], position),
  };
}

/** In ascending order. */
export function acknowledgedRanges({ markDeletePosition, individuallyDeletedMessages }: Cursor): Range[] {
  const text = `-1:-1..${markDeletePosition},${individuallyDeletedMessages}`;
  return Array.from(text.matchAll(/(-?\d+):(-?\d+)[^\d,-]+(-?\d+):(-?\d+)/g), ([, a, b, c, d]) => [
    { ledger: Number(a), entry: Number(b) },
    { ledger: Number(c), entry: Number(d) },
  ]);
}

export function covers(ranges: readonly Range[], entry: Entry): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const [after, through] = ranges[middle] as Range;
    if (compareEntries(entry, after) <= 0) high = middle;
    else if (compareEntries(entry, through) > 0) low = middle + 1;
    else return true;
  }
  return false;
}
