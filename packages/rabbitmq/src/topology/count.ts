import { type Counts, notProvisioned, type Route } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { findQueue, findWaitQueues } from './describe.ts';
import { queuesOf } from './names.ts';

/** AMQP counts only messages that are ready, and so none that a consumer holds. */
export async function count(connection: Connection, route: Route): Promise<Counts> {
  const { main, inbox, deadLetters } = queuesOf(route);
  // In the direction that messages move, so that one on its way is counted twice rather than missed.
  const waits = await findWaitQueues(connection, route);
  const due = inbox === main ? undefined : await findQueue(connection, inbox);
  const backlog = await findQueue(connection, main);
  const dead = await findQueue(connection, deadLetters);
  if (!backlog && !dead) throw notProvisioned(`The queue "${main}"`);
  return {
    backlog: (backlog?.messageCount ?? 0) + (due?.messageCount ?? 0),
    waiting: waits.reduce((sum, { messageCount }) => sum + messageCount, 0),
    deadLetters: dead?.messageCount ?? 0,
  };
}
