// Retries that no poll would ever return. A classic push consumer leaves them in `%RETRY%<group>`, which pop does not
// read. An orderly group does not read its own retry topics either, and has retries there if it was once unordered.
import { randomUUID } from 'node:crypto';
import type { Route } from '@redeliver/core/driver';
import { ifDenied } from '../errors.ts';
import { type Admin, jsonIn, mastersOf, type TopicQueue } from '../protocol/admin.ts';
import { REPLY, REQUEST } from '../protocol/codes.ts';
import { type LogRecord, writeProperties } from '../protocol/records.ts';
import { SCHEDULE_TOPIC, topicsOf } from '../topology/names.ts';
import { isRouting } from '../wire.ts';

/** The schedule topic has the delayed messages of every group, so a count reads no more than this. */
const MOST_SCANNED = 20_000;
/** Added to a queue id of `%RETRY%<group>`, it names the offset that says how far one source has read that queue. */
const SOURCE_OFFSETS = 2_000_000;
/** The bits of a record's flags that say how its body is compressed. */
const COMPRESSION_FLAGS = 0x701;

/** The part of a queue that has not been read. */
export interface Stranded {
  readonly queue: TopicQueue;
  readonly from: number;
  readonly end: number;
  /** Whether another source of the group has retries before `from`. */
  readonly behindOthers: boolean;
}

const isClassic = (route: Route, { topic }: TopicQueue): boolean => topic === topicsOf(route).classicRetries;

/** A group's sources share `%RETRY%<group>`, so each has its own offset there. */
function offsetKeyFor(route: Route, queue: TopicQueue): TopicQueue {
  return { ...queue, topic: route.source, queueId: SOURCE_OFFSETS + queue.queueId };
}

function isOurs(route: Route, { properties }: LogRecord): boolean {
  return (properties.get('RETRY_TOPIC') ?? route.source) === route.source;
}

export async function findStranded(
  admin: Admin,
  route: Route,
  queues: readonly TopicQueue[],
  signal: AbortSignal,
): Promise<Stranded[]> {
  const look = async (queue: TopicQueue): Promise<Stranded[]> => {
    const committed = await admin.committed(queue, route.group, signal);
    // The broker commits an offset when it creates a retry topic for pop.
    if (committed === undefined && !isClassic(route, queue)) return [];
    const own = isClassic(route, queue) ? await admin.committed(offsetKeyFor(route, queue), route.group, signal) : 0;
    const [first, end] = await Promise.all([admin.offset(queue, 'first', signal), admin.offset(queue, 'end', signal)]);
    const shared = Math.max(first, committed ?? 0);
    // An offset past the end is of a topic that has since been deleted.
    const from = own === undefined || own > end ? shared : Math.max(shared, own);
    return from < end ? [{ queue, from, end, behindOthers: from > shared }] : [];
  };
  return (await Promise.all(queues.map(look))).flat();
}

/**
 * Stores a record again as it is, but as a first delivery. The proxy would refuse some properties that classic
 * producers set.
 */
async function copy(
  admin: Admin,
  record: LogRecord,
  { master, ...to }: TopicQueue,
  signal: AbortSignal,
): Promise<void> {
  const kept = [...record.properties, ['UNIQ_KEY', record.id] as const].filter(([name]) => !isRouting(name));
  const message = { sysFlag: record.flags & COMPRESSION_FLAGS, bornTimestamp: record.bornAt, flag: 0 };
  const sender = { producerGroup: 'redeliver', defaultTopic: 'TBW102', defaultTopicQueueNums: 1 };
  const fields = { ...to, ...sender, ...message, properties: writeProperties(new Map(kept)) };
  const expected = [REPLY.notFlushed, REPLY.noReplica, REPLY.notReplicated];
  await admin.ask(master, { code: REQUEST.send, fields, body: record.body, expected }, signal);
}

/** Copies some of the stranded retries of one queue to the inbox, unless another consumer is doing that. */
export async function moveStranded(
  admin: Admin,
  route: Route,
  queue: TopicQueue,
  inbox: TopicQueue,
  signal: AbortSignal,
): Promise<void> {
  const { group } = route;
  const { master, topic, queueId } = queue;
  const mqSet = [{ topic, queueId, brokerName: master.name }];
  const body = JSON.stringify({ consumerGroup: group, clientId: randomUUID(), mqSet });
  // The broker's own lock on a queue, which lapses after a minute. Each page renews it.
  const lock = async (): Promise<boolean> =>
    jsonIn(await admin.ask(master, { code: REQUEST.lockQueues, body }, signal)).lockOKMQSet.length > 0;
  try {
    while (await lock()) {
      const [stranded] = await findStranded(admin, route, [queue], signal);
      if (!stranded) return;
      const { records, next } = await admin.pull(queue, { group, offset: stranded.from }, signal);
      if (!Number.isFinite(next)) return;
      const ours = records.filter((record) => !isClassic(route, queue) || isOurs(route, record));
      // Copy first: a crash between these lines duplicates retries instead of losing them.
      for (const record of ours) await copy(admin, record, inbox, signal);
      const tookAll = ours.length === records.length && !stranded.behindOthers;
      await admin.commit(tookAll ? queue : offsetKeyFor(route, queue), group, next, signal);
    }
  } finally {
    await admin.ask(master, { code: REQUEST.unlockQueues, body }, signal);
  }
}

/** The retries of a classic consumer that are not due yet. */
export async function countClassicWaits(
  admin: Admin,
  route: Route,
  classicQueues: readonly TopicQueue[],
  signal: AbortSignal,
): Promise<{ count: number; partial?: string }> {
  const { classicRetries } = topicsOf(route);
  let [count, scanned] = [0, 0];
  const scan = async (): Promise<boolean> => {
    for (const master of mastersOf(classicQueues)) {
      const { offsetTable } = jsonIn(await admin.ask(master, { code: REQUEST.delayOffsets }, signal));
      const levels = (await admin.queues(SCHEDULE_TOPIC, signal)).filter((queue) => queue.master.name === master.name);
      for (const queue of levels) {
        const range = { from: offsetTable[queue.queueId + 1] ?? 0, end: await admin.offset(queue, 'end', signal) };
        for await (const record of admin.read(queue, { group: route.group, ...range }, signal)) {
          if (++scanned > MOST_SCANNED) return false;
          if (record.properties.get('REAL_TOPIC') === classicRetries && isOurs(route, record)) count++;
        }
      }
    }
    return true;
  };
  if (await scan().catch(ifDenied(false))) return { count };
  const fix = `Delete topic "${classicRetries}" once two hours have passed since the last classic consumer stopped.`;
  return {
    count,
    partial: `A classic consumer may have left retries in ${SCHEDULE_TOPIC}, not all of which could be read. ${fix}`,
  };
}
