// A retry in place is the original message, invisible until it is due. The consumer has recorded its receipt handle, which
// says where to read it, and lets anyone acknowledge it. A retry that is a copy in the broker's timer is out of reach.
import { DONE, LOST, type RetryCursor, type Route, type StoredRetry } from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import { acksFor, readHandle } from '../consume/receipt-handles.ts';
import { countClassicWaits } from '../consume/stranded.ts';
import { visibleAt } from '../consume/wait-recorder.ts';
import { ifDenied } from '../errors.ts';
import type { Admin, Master } from '../protocol/admin.ts';
import { REPLY, REQUEST } from '../protocol/codes.ts';
import { ControlReader, type Receipt } from '../protocol/control-records.ts';
import { LONGEST_DELAY_MS } from '../protocol/limits.ts';
import { readRecords, wireOf } from '../protocol/records.ts';
import { countWaits } from '../topology/count.ts';
import type { IndexedLayout, Layout } from '../topology/layout.ts';
import { retryTopics } from '../topology/names.ts';
import { paging } from './paging.ts';

/** An ack may come too late for a retry that is due sooner than this. */
const ACK_MARGIN_MS = 2000;
/** Few, since each read may return a message of the largest size. */
const READS_AT_ONCE = 4;

interface Retry extends StoredRetry {
  readonly topic: string;
  readonly handle: string;
  readonly inPlace: { readonly count: number; readonly dueAt: number };
}

const canBeTaken = (dueAt: number): boolean => dueAt > Date.now() + ACK_MARGIN_MS;

/** Those that are still waiting, the soonest first. */
async function readReceipts(admin: Admin, route: Route, layout: Layout, signal: AbortSignal): Promise<Receipt[]> {
  const reader = new ControlReader(admin, layout.queues.notes, route.group, 'receipts');
  const waiting = new Map<string, Receipt>();
  for await (const { source, added, taken } of reader.read(signal, Date.now() - LONGEST_DELAY_MS)) {
    if (source !== route.source) continue;
    for (const receipt of added) if (canBeTaken(receipt[3])) waiting.set(receipt[0], receipt);
    for (const handle of taken) waiting.delete(handle);
  }
  return [...waiting.values()].sort((a, b) => a[3] - b[3]);
}

export async function openRetries(
  { admin, sender }: Clients,
  route: Route,
  layout: IndexedLayout,
  signal: AbortSignal,
): Promise<RetryCursor<Retry>> {
  const { source, group } = route;
  const masters = new Map(layout.masters.map((master) => [master.name, master]));
  const receipts = await readReceipts(admin, route, layout, signal);
  const classic = await countClassicWaits(admin, route, layout.queues.classicRetries, signal);
  const waiting = classic.count + (await countWaits(admin, route, layout, signal));
  let returned = 0;

  const read = async ([handle, topic, count, dueAt]: Receipt, signal: AbortSignal): Promise<Retry[]> => {
    const { broker, kind, offset, position } = readHandle(handle);
    const master = masters.get(broker);
    if (!master || !canBeTaken(dueAt)) return [];
    // By its position in the commit log, since access control lets nobody pull from the retry topics of pop.
    const fields = { topic: [topic, ...retryTopics(group, topic)][kind] ?? topic, offset: position };
    const request = { code: REQUEST.readRecord, fields, expected: [REPLY.failed] };
    const reply = await admin.ask(master, request, signal).catch(ifDenied(undefined));
    const [record] = reply ? readRecords(reply.body) : [];
    if (record?.offset !== offset) return [];
    return [{ ...wireOf(record), storedAt: record.bornAt, topic, handle, inPlace: { count, dueAt } }];
  };
  const pages = paging(0, async (index, max, signal) => {
    const end = index + Math.min(READS_AT_ONCE, max);
    const found = await Promise.all(receipts.slice(index, end).map((receipt) => read(receipt, signal)));
    return { items: found.flat(), next: end < receipts.length ? end : undefined };
  });

  return {
    partial: layout.partial ?? classic.partial,
    get hidden() {
      return Math.max(0, waiting - returned);
    },
    ...pages,
    async next(max, signal) {
      const page = await pages.next(max, signal);
      returned += page.length;
      return page;
    },
    async remove(retries, signal) {
      const taken = retries.filter(({ inPlace }) => canBeTaken(inPlace.dueAt));
      for (const [broker, acks] of groupBy(acksFor(group, taken), (ack) => ack.broker)) {
        const entries = acks.map(({ entry }) => entry);
        await admin.ackBatch(masters.get(broker) as Master, entries, signal);
      }
      if (taken.length > 0) {
        await sender.writeControl(
          route,
          'receipts',
          { source, added: [], taken: taken.map(({ handle }) => handle) },
          signal,
        );
        // A failed write is not repeated: it may have been stored, and subtracting twice would make the count too low.
        const until = taken.map(({ inPlace }) => [visibleAt(inPlace.dueAt), -1] as const);
        await sender.writeControl(route, 'waits', { source, until }, signal).catch(() => {});
      }
      const done = new Set(taken);
      return retries.map((retry) => (done.has(retry) ? DONE : LOST));
    },
  };
}
