// The removals topic is the only topic that every operator may read and write, so it also holds the lock and consumers'
// replies to canaries. Those are stored as removal records with no offsets, which older releases ignore.
import { RedeliverError } from '@redeliver/core/driver';
import { topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import type { PartitionInfo } from '../protocol/metadata.ts';
import { type OffsetRange, offsetRangesOf } from '../protocol/offsets.ts';
import { Scan } from '../protocol/scan.ts';
import type { OutgoingRecord } from '../sender.ts';
import type { Topics } from '../topology/names.ts';

/** One record of the removals topic, as JSON. */
export interface Entry {
  readonly version: 1;
  /** The dead-letter topic. */
  readonly topic: string;
  /** A topic that is deleted and made again reuses its offsets, and old removals must not hide its letters. */
  readonly topicId: string;
  /** A truncated log reuses offsets too. This is the leader's epoch when the letters were read. */
  readonly leaderEpoch?: number;
  readonly partition: number;
  readonly offsets: readonly number[];
  /**
   * Compare-and-set: the entry is valid only if it is stored at offset `at`, which shows that its writer had read every
   * earlier entry.
   */
  readonly lock?: { readonly at: number; readonly holder: string | null };
  readonly reply?: string;
}

export interface StoredEntry {
  readonly entry: Entry;
  /** Where in the removals topic it is. */
  readonly partition: number;
  readonly offset: number;
  readonly timestamp: number;
}

export function recordOf({ removals, deadLetters }: Topics, fields: Partial<Entry>): OutgoingRecord {
  const entry: Entry = { version: 1, topic: deadLetters, topicId: '', partition: 0, offsets: [], ...fields };
  return { topic: removals, partition: 0, timestamp: Date.now(), key: null, value: JSON.stringify(entry), headers: [] };
}

function parse(bytes: Buffer | null, topic: string): Entry {
  try {
    const entry = JSON.parse(String(bytes));
    if (entry.version === 1 && Array.isArray(entry.offsets)) return entry;
  } catch {}
  // To go on would show removed letters again, and a redrive would repeat them.
  const fix = 'Use the newest release of Redeliver, and let nothing else write there.';
  throw new RedeliverError('UNSUPPORTED', `${topicNamed(topic)} has a record that this release cannot read. ${fix}`);
}

export async function readEntries(cluster: Cluster, logs: readonly OffsetRange[]): Promise<StoredEntry[]> {
  const entries: StoredEntry[] = [];
  for await (const { topic, partition, records } of new Scan(cluster, logs)) {
    for (const { offset, timestamp, value } of records) {
      entries.push({ entry: parse(value, topic), partition, offset, timestamp });
    }
  }
  return entries;
}

/** The partition that all entries are written to. */
export async function operationsLog(cluster: Cluster, { removals }: Topics): Promise<OffsetRange> {
  const [first] = await cluster.partitions(removals);
  return (await offsetRangesOf(cluster, [first as PartitionInfo], 'last'))[0] as OffsetRange;
}

/** What has been written from offset `from` on, as far as it is still there. */
export async function readSince(cluster: Cluster, topics: Topics, from: number) {
  const log = await operationsLog(cluster, topics);
  return { log, entries: await readEntries(cluster, [{ ...log, start: Math.max(from, log.start) }]) };
}

/** The entry that says who has the lock, or that nobody has. */
export function lastLockEntry(entries: readonly StoredEntry[]): StoredEntry | undefined {
  return entries.findLast(({ entry, partition, offset }) => partition === 0 && entry.lock?.at === offset);
}
