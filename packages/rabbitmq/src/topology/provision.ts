import type { Route } from '@redeliver/core/driver';
import { missingAdopted, refusal } from '@redeliver/core/internal';
import type { Channel } from 'amqplib';
import type { Connection } from '../connection.ts';
import { PRECONDITION_FAILED, replyCode } from '../errors.ts';
import { declareExchange, declareQueue, findQueue, hasExchange } from './describe.ts';
import { queuesOf } from './names.ts';
import { bindingKeys, exchangeOf, queueResources } from './plan.ts';
import { adoptSourceQueue, claimSourceQueue } from './source-queue.ts';

export async function provision(connection: Connection, given: Route): Promise<void> {
  const route = await adoptSourceQueue(connection, given);
  if (route !== given) await claimSourceQueue(connection, route);
  const queues = queueResources(route);
  for (const { name } of queues.filter(({ adopted }) => adopted)) {
    if (!(await findQueue(connection, name))) throw refusal(missingAdopted(`Queue "${name}"`));
  }

  /** What exists with other settings stays as it is, and `inspect` reports it. */
  const declare = (request: (channel: Channel) => Promise<unknown>): Promise<unknown> =>
    connection.withChannel(request).catch((error) => {
      if (replyCode(error) !== PRECONDITION_FAILED || !String(error).includes('inequivalent arg')) throw error;
    });

  const exchange = exchangeOf(route);
  if (!exchange.adopted && !(await hasExchange(connection, exchange.name))) {
    await declare((channel) => declareExchange(channel, exchange.name, exchange.settings));
  }
  // In order, so that a provision that is cut short leaves no gap in the tiers and no queue that dead-letters to nothing.
  for (const { name, adopted, settings } of queues) {
    if (!adopted) await declare((channel) => declareQueue(channel, name, settings));
  }
  await connection.withChannel(async (channel) => {
    for (const key of bindingKeys(route)) await channel.bindQueue(queuesOf(route).main, route.source, key);
  });
}
