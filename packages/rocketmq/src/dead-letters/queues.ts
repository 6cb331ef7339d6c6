import type { Expiry, Route } from '@redeliver/core/driver';
import { ifDenied } from '../errors.ts';
import { type Admin, type Master, mastersOf, nameOf, type TopicQueue } from '../protocol/admin.ts';
import { ControlReader } from '../protocol/control-records.ts';
import { RETENTION_MS } from '../protocol/limits.ts';
import type { LogRecord } from '../protocol/records.ts';
import type { Layout } from '../topology/layout.ts';

/** The messages of one queue, as they were when it was read. */
interface Range {
  readonly queue: TopicQueue;
  readonly first: number;
  readonly end: number;
  readonly oldest: LogRecord | undefined;
}

/** RocketMQ deletes no single message, so removal records say which letters were redriven or purged. */
export interface LetterQueue extends Range {
  /** Commit log positions. */
  readonly removed: Set<number>;
}

export async function retentionOf(admin: Admin, master: Master, signal: AbortSignal): Promise<number | undefined> {
  const hours = await admin.setting(master, 'fileReservedTime', signal);
  return hours === undefined ? undefined : Number(hours) * 3_600_000;
}

async function shortestRetention(admin: Admin, masters: readonly Master[], signal: AbortSignal): Promise<number> {
  const settings = masters.map((master) => retentionOf(admin, master, signal).catch(ifDenied(undefined)));
  const all = (await Promise.all(settings)).map((retentionMs) => retentionMs ?? RETENTION_MS);
  return all.length > 0 ? Math.min(...all) : RETENTION_MS;
}

async function readRange(
  admin: Admin,
  queue: TopicQueue,
  group: string,
  signal: AbortSignal,
  since = 0,
): Promise<Range> {
  const [first, end] = await Promise.all([
    since > 0 ? admin.offsetAt(queue, since, signal) : admin.offset(queue, 'first', signal),
    admin.offset(queue, 'end', signal),
  ]);
  const [oldest] = first < end ? (await admin.pull(queue, { group, offset: first, max: 1 }, signal)).records : [];
  return { queue, first, end, oldest };
}

/**
 * A broker deletes whole files, so a quiet one keeps letters well past their retention. The notes topic's broker may
 * have deleted their removal records by then, so letters from before the time that this returns count as expired.
 */
async function removalsKeptSince(
  admin: Admin,
  group: string,
  { queues }: Layout,
  signal: AbortSignal,
): Promise<number> {
  const [notes] = queues.notes;
  if (!notes) return 0;
  const { first, oldest } = await readRange(admin, notes, group, signal);
  if (first === 0) return 0;
  const expiredAt = Date.now() - (await shortestRetention(admin, [notes.master], signal));
  return Math.min(expiredAt, oldest?.storedAt ?? expiredAt);
}

async function readRanges(admin: Admin, { group }: Route, layout: Layout, signal: AbortSignal): Promise<Range[]> {
  const { deadLetters, brokerDeadLetters, notes } = layout.queues;
  const queues = [...new Set([...deadLetters, ...brokerDeadLetters])];
  const isElsewhere = ({ master }: TopicQueue): boolean => master.name !== notes[0]?.master.name;
  const since = queues.some(isElsewhere) ? await removalsKeptSince(admin, group, layout, signal) : 0;
  const ranges = queues.map((queue) => readRange(admin, queue, group, signal, isElsewhere(queue) ? since : 0));
  return (await Promise.all(ranges)).filter(({ first, end }) => first < end);
}

/** The queues that hold any of a group's dead letters. */
export async function readLetterQueues(
  admin: Admin,
  route: Route,
  layout: Layout,
  signal: AbortSignal,
): Promise<LetterQueue[]> {
  const ranges = await readRanges(admin, route, layout, signal);
  if (ranges.length === 0) return [];
  const byName = new Map(ranges.map((range) => [nameOf(range.queue), { ...range, removed: new Set<number>() }]));
  for await (const record of new ControlReader(admin, layout.queues.notes, route.group, 'removed').read(signal)) {
    const letters = byName.get(record.queue);
    // A removal record outlives its letters, so it may name some that the broker has deleted.
    for (const position of record.positions)
      if (position >= (letters?.oldest?.position ?? 0)) letters?.removed.add(position);
  }
  return [...byName.values()];
}

export async function readExpiry(admin: Admin, route: Route, layout: Layout, signal: AbortSignal): Promise<Expiry> {
  const { deadLetters, brokerDeadLetters, notes } = layout.queues;
  const retentionMs = await shortestRetention(
    admin,
    mastersOf([...deadLetters, ...brokerDeadLetters, ...notes]),
    signal,
  );
  if (layout.incomplete) return { retentionMs };
  const ranges = await readRanges(admin, route, layout, signal);
  return { retentionMs, oldestStoredAt: Math.min(...ranges.map(({ oldest }) => oldest?.storedAt ?? 0)) };
}
