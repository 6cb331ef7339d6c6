import { randomUUID } from 'node:crypto';
import type { Lock, Route } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { topicsOf } from '../topology/names.ts';

/**
 * The lock is a temporary Exclusive subscription on the dead-letter topic, which the broker frees when its holder's
 * connection closes.
 */
export async function lock(connection: Connection, route: Route, signal: AbortSignal): Promise<Lock | undefined> {
  const { admin } = connection;
  const { deadLetters } = topicsOf(route);
  // Subscribing would create a topic that is missing.
  await admin.require(deadLetters, signal);
  // One partition, or two contenders could each get some.
  const [topic] = (await admin.partitions(deadLetters.topic, signal)) as [string];
  const place = { topic, subscription: `redeliver-lock-${route.group}` };
  await admin.ensure(place, 'latest', signal);
  const consumerName = randomUUID();
  const consumer = await connection.tryExclusive({ ...place, consumerName, receiverQueueSize: 0 }, 0, signal);
  if (!consumer) return undefined;

  const release = (within: AbortSignal): Promise<void> => connection.unsubscribe(consumer, within);
  const heldSince = async (within: AbortSignal): Promise<string | undefined> => {
    const consumers = (await admin.stats(place, within))?.consumers;
    return consumers?.find((each) => each.consumerName === consumerName)?.connectedSince;
  };
  const since = await heldSince(signal).catch(async (error) => {
    await release(signal);
    throw error;
  });
  // The client reconnects in silence, and another may have had the lock in between.
  return { renew: async (within) => since !== undefined && (await heldSince(within)) === since, release };
}
