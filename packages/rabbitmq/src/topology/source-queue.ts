import { RedeliverError, type Route } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { ifDenied } from '../errors.ts';
import { declareExchange, differenceIn, findQueue, hasExchange } from './describe.ts';
import { ownerExchangeOf, prefixOf } from './names.ts';

/** An exchange of the same name comes first, since that queue is then likely to be another service's. */
export async function isPlainQueue(connection: Connection, source: string): Promise<boolean> {
  return !(await hasExchange(connection, source)) && (await findQueue(connection, source)) !== undefined;
}

/** Where the source is a plain queue and not an exchange, this is the route with that queue adopted. */
export async function adoptSourceQueue(connection: Connection, route: Route): Promise<Route> {
  const { source, names } = route;
  const isQueue = async (): Promise<boolean> =>
    !(await findQueue(connection, prefixOf(route))) && isPlainQueue(connection, source);
  if (names.queue !== undefined || !(await isQueue().catch(ifDenied(false)))) return route;
  return { ...route, names: { ...names, queue: source } };
}

/** Two groups on one queue would each get half of its messages. The broker refuses a second, different declaration. */
export async function claimSourceQueue(connection: Connection, route: Route): Promise<void> {
  const settings = { type: 'fanout', durable: true, internal: true, 'alternate-exchange': prefixOf(route) };
  await connection
    .withChannel((channel) => declareExchange(channel, ownerExchangeOf(route.source), settings))
    .catch((error: Error) => {
      const owner = differenceIn(error.message)?.[1];
      if (owner === undefined) throw error;
      const problem = `"${route.source}" is a queue, so it serves one group, and "${owner}" has it.`;
      const fix = `Publish to an exchange instead, or delete the exchange "${ownerExchangeOf(route.source)}" if that group is gone.`;
      throw new RedeliverError('SOURCE_TAKEN', `${problem} ${fix}`);
    });
}
