import type { Counts, Route } from '@redeliver/core/driver';
import type { Clients } from '../clients.ts';
import { countClassicWaits, findStranded } from '../consume/stranded.ts';
import { readLetterQueues } from '../dead-letters/queues.ts';
import type { Admin, TopicQueue } from '../protocol/admin.ts';
import { ControlReader } from '../protocol/control-records.ts';
import { LONGEST_DELAY_MS, REVIVE_MS } from '../protocol/limits.ts';
import { findConsumers } from './consumers.ts';
import { type IndexedLayout, type Layout, topicNotFound } from './layout.ts';
import { popRetryQueues } from './names.ts';

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

async function countBacklog(admin: Admin, route: Route, layout: Layout, signal: AbortSignal): Promise<number> {
  const unread = async (queue: TopicQueue, isRetries: boolean): Promise<number> => {
    const committed = await admin.committed(queue, route.group, signal);
    // The broker commits an offset when it creates a retry topic, which the name server may not know yet.
    if (committed === undefined && isRetries) return 0;
    const [first, end] = await Promise.all([admin.offset(queue, 'first', signal), admin.offset(queue, 'end', signal)]);
    return Math.max(0, end - Math.max(first, committed ?? 0));
  };
  // In the order that a message moves: a consumer copies a classic retry to the inbox.
  const classic = await findStranded(admin, route, layout.queues.classicRetries, signal);
  const queues = [...layout.queues.source, ...layout.queues.inbox];
  const counts = await Promise.all([
    ...queues.map((queue) => unread(queue, false)),
    ...popRetryQueues(route.group, queues).map((queue) => unread(queue, true)),
  ]);
  return sum(counts) + sum(classic.map(({ from, end }) => end - from));
}

/** The retries that our consumers have recorded, and whose time has not come. */
export async function countWaits(admin: Admin, route: Route, layout: Layout, signal: AbortSignal): Promise<number> {
  const now = Date.now();
  const reader = new ControlReader(admin, layout.queues.notes, route.group, 'waits');
  let total = 0;
  for await (const { source, until } of reader.read(signal, now - LONGEST_DELAY_MS - REVIVE_MS)) {
    if (source === route.source) total += sum(until.map(([second, count]) => (second * 1000 > now ? count : 0)));
  }
  return Math.max(0, total);
}

/** `isOwn` names the receivers of the operation that asks. */
export async function count(
  clients: Clients,
  route: Route,
  layout: IndexedLayout,
  isOwn: (consumer: string) => boolean,
  signal: AbortSignal,
): Promise<Counts> {
  const { admin } = clients;
  if (layout.queues.source.length === 0) throw topicNotFound(layout, `Topic "${route.source}"`);
  // An orderly group's messages stay in its backlog until they are acknowledged.
  const whoHolds = async (): Promise<string | undefined> =>
    route.ordering === 'key' ? undefined : (await findConsumers(clients, route, layout, isOwn, signal)).holding;

  // In the order that a message moves, so that one on its way is counted twice rather than missed.
  const heldBefore = await whoHolds();
  const classic = await countClassicWaits(admin, route, layout.queues.classicRetries, signal);
  const waiting = classic.count + (await countWaits(admin, route, layout, signal));
  const backlog = await countBacklog(admin, route, layout, signal);
  const letters = layout.notesMissing ? [] : await readLetterQueues(admin, route, layout, signal);
  const deadLetters = sum(letters.map(({ first, end, removed }) => Math.max(0, end - first - removed.size)));

  const reasons = {
    backlog: layout.partial ?? heldBefore ?? (await whoHolds()),
    waiting: layout.partial ?? classic.partial,
    deadLetters: layout.partial,
  };
  const partial = Object.entries(reasons).filter(([, why]) => why !== undefined);
  return { backlog, waiting, deadLetters, ...(partial.length > 0 && { partial: Object.fromEntries(partial) }) };
}
