import { type Counts, notProvisioned, type Route } from '@redeliver/core/driver';
import type { Replies } from 'amqplib';
import type { Connection } from '../connection.ts';
import { countQueue, findWaitQueues } from './describe.ts';
import { queuesOf } from './names.ts';

type Counted = Replies.AssertQueue | undefined;

const ready = (queues: Counted[]): number => queues.reduce((sum, queue) => sum + (queue?.messageCount ?? 0), 0);

/** AMQP counts only the messages that are ready. */
function whyPartial(queues: Counted[]): string | undefined {
  const read = queues.find((queue) => queue?.consumerCount);
  return read && `"${read.queue}" has a consumer, and RabbitMQ does not count the messages that a consumer holds.`;
}

export async function count(connection: Connection, route: Route): Promise<Counts> {
  const names = queuesOf(route);
  // In the direction that messages move, so that one on its way is counted twice rather than missed.
  const { found: waits, denied } = await findWaitQueues(connection, route, countQueue);
  const inbox = names.inbox === names.main ? undefined : await countQueue(connection, names.inbox);
  const main = await countQueue(connection, names.main);
  const dead = await countQueue(connection, names.deadLetters);
  if (!main && !dead) throw notProvisioned(`The queue "${names.main}"`);

  // A consumer sends a retry that is not due on to the next wait queue. Without one, retries stay there whether they are due or not.
  const [backlog, waiting] = inbox?.consumerCount ? [[main, inbox], waits] : [[main], [...waits, inbox]];
  const reasons = Object.entries({
    backlog: whyPartial(backlog),
    waiting: denied ? `This user has no permission on "${denied}".` : whyPartial(waiting),
    deadLetters: whyPartial([dead]),
  }).filter(([, reason]) => reason);
  const counts = { backlog: ready(backlog), waiting: ready(waiting), deadLetters: ready([dead]) };
  return reasons.length > 0 ? { ...counts, partial: Object.fromEntries(reasons) } : counts;
}
