import type { Counts, Route } from '@redeliver/core/driver';
import type { Admin, Backlog } from '../protocol/admin.ts';
import { type TopicSubscription, topicsOf } from './names.ts';

export async function count(admin: Admin, route: Route, signal: AbortSignal): Promise<Counts> {
  const topics = topicsOf(route);
  const [backlog, waiting, deadLetters] = await Promise.all([
    messagesIn(admin, topics.source, signal),
    messagesIn(admin, topics.retry, signal),
    messagesIn(admin, topics.deadLetters, signal),
  ]);
  return { backlog, waiting, deadLetters };
}

/** The broker counts entries. It can scan the first 10,000 for their messages, and we assume that the rest are alike. */
async function messagesIn(admin: Admin, place: TopicSubscription, signal: AbortSignal): Promise<number> {
  const estimate = async ({ partition, entries }: Backlog): Promise<number> => {
    if (entries === 0) return 0;
    const what = `subscription/${place.subscription}/analyzeBacklog`;
    const scan = await admin.read<{ entries: number; messages: number }>(partition, what, signal, 'POST');
    return scan?.entries ? Math.round((entries * scan.messages) / scan.entries) : entries;
  };
  const counts = await Promise.all((await admin.backlogs(place, signal)).map(estimate));
  return counts.reduce((sum, each) => sum + each, 0);
}
