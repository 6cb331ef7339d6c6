import { type Counts, notProvisioned, type Route } from '@redeliver/core/driver';
import { notesSince, readLetterQueues } from '../dead-letters/queues.ts';
import type { Admin, TopicQueue } from '../protocol/admin.ts';
import { LONGEST_PARK_MS, REVIVE_MS } from '../protocol/limits.ts';
import { retryTopics, topicsOf } from './names.ts';

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

async function backlog(admin: Admin, route: Route, signal: AbortSignal): Promise<number> {
  const { source, inbox } = topicsOf(route);
  const [sources, inboxes] = await Promise.all([admin.queues(source, signal), admin.queues(inbox, signal)]);
  if (sources.length === 0) throw notProvisioned(`Topic "${source}"`);
  const unread = async (queue: TopicQueue, isRetries: boolean): Promise<number> => {
    const committed = await admin.committed(queue, route.group, signal);
    // The broker commits an offset when it creates a retry topic, which the name server may not know yet.
    if (committed === undefined && isRetries) return 0;
    const [first, end] = await Promise.all([admin.offset(queue, 'first', signal), admin.offset(queue, 'end', signal)]);
    return Math.max(0, end - Math.max(first, committed ?? 0));
  };
  const counts = [...sources, ...inboxes].flatMap((queue) => {
    const retries = queue.queueId === 0 ? retryTopics(route.group, queue.topic) : [];
    return [unread(queue, false), ...retries.map((topic) => unread({ ...queue, topic }, true))];
  });
  return sum(await Promise.all(counts));
}

async function waiting(admin: Admin, route: Route, signal: AbortSignal): Promise<number> {
  const now = Date.now();
  let total = 0;
  for await (const { source, until } of notesSince(admin, route, 'waits', now - LONGEST_PARK_MS - REVIVE_MS, signal)) {
    if (source === route.source) total += sum(until.map(([second, count]) => (second * 1000 > now ? count : 0)));
  }
  return total;
}

export async function count(admin: Admin, route: Route, signal: AbortSignal): Promise<Counts> {
  // In the order that a message moves, so that one on its way is counted twice rather than missed.
  const hidden = await waiting(admin, route, signal);
  const unread = await backlog(admin, route, signal);
  const letterQueues = (await readLetterQueues(admin, route, signal)) ?? [];
  const deadLetters = sum(letterQueues.map(({ first, end, removed }) => Math.max(0, end - first - removed.size)));
  return { backlog: unread, waiting: hidden, deadLetters };
}
