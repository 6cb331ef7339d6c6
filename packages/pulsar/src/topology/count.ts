import type { Counts, Route } from '@redeliver/core/driver';
import type { Admin, Backlog } from '../protocol/admin.ts';
import { type TopicSubscription, topicsOf } from './names.ts';

interface Figure {
  readonly messages: number;
  readonly exact: boolean;
}

export async function count(admin: Admin, route: Route, signal: AbortSignal): Promise<Counts> {
  const { source, retry, deadLetters } = topicsOf(route);
  const counts = { backlog: 0, waiting: 0, deadLetters: 0 };
  const partial: Record<string, string> = {};
  const places = [
    ['backlog', source],
    ['waiting', retry],
    ['deadLetters', deadLetters],
  ] as const;
  // One after another, in the order that a message travels, so that one which moves meanwhile is not missed.
  for (const [name, place] of places) {
    const backlogs = await admin.backlogs(place, signal);
    const figures = await Promise.all(backlogs.map((backlog) => messagesIn(admin, place, backlog, signal)));
    counts[name] = figures.reduce((sum, { messages }) => sum + messages, 0);
    if (figures.every(({ exact }) => exact)) continue;
    partial[name] =
      `Topic ${place.topic} holds more than the broker will scan, so the number of messages in producers' batches is an estimate.`;
  }
  return Object.keys(partial).length > 0 ? { ...counts, partial } : counts;
}

/** The broker counts entries. It can scan the first 10,000 for their messages, and we assume that the rest are alike. */
async function messagesIn(
  admin: Admin,
  { subscription }: TopicSubscription,
  { partition, entries }: Backlog,
  signal: AbortSignal,
): Promise<Figure> {
  if (entries === 0) return { messages: 0, exact: true };
  type Scan = { entries: number; messages: number; aborted: boolean };
  const scan = await admin.read<Scan>(partition, `subscription/${subscription}/analyzeBacklog`, signal, 'POST');
  if (scan && !scan.aborted) return { messages: scan.messages, exact: true };
  return { messages: scan?.entries ? Math.round((entries * scan.messages) / scan.entries) : entries, exact: false };
}

/** A consumer connects to every partition of the source, so the partition with the most has them all. */
export async function countConsumers(admin: Admin, route: Route, signal: AbortSignal): Promise<number> {
  const backlogs = await admin.backlogs(topicsOf(route).source, signal);
  return Math.max(...backlogs.map(({ consumers }) => consumers));
}
