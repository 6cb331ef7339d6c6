import { randomUUID } from 'node:crypto';
import { type Lock, type Route, systemClock } from '@redeliver/core/driver';
import type { Connection, ConsumerConfig } from '../connection.ts';
import { dropTemporary, takeTemporary } from '../protocol/temporary-subscription.ts';
import { topicsOf } from '../topology/names.ts';

/** Where consumers may not create subscriptions, the client keeps trying until the admin API has made it. */
const CREATE_AFTER_MS = 1000;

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
  const consumerName = randomUUID();
  const config: ConsumerConfig = {
    ...place,
    consumerName,
    receiverQueueSize: 0,
    subscriptionInitialPosition: 'Latest',
  };
  // Only after a wait, since creating a subscription through the admin API disconnects a process that has just taken it.
  let creating: Promise<void> | undefined;
  const cancel = systemClock.after(CREATE_AFTER_MS, () => {
    creating = admin.ensure(place, 'latest', signal).catch(() => {});
  });
  const consumer = await takeTemporary(connection, config, 0, signal).finally(cancel);
  await creating;
  if (!consumer) return undefined;

  const release = (within: AbortSignal): Promise<void> => dropTemporary(consumer, within);
  const heldSince = async (within: AbortSignal): Promise<string | undefined> => {
    const consumers = (await admin.stats(place, within))?.consumers;
    return consumers?.find((each) => each.consumerName === consumerName)?.connectedSince;
  };
  const since = await heldSince(signal).catch(async (error) => {
    await release(signal);
    throw error;
  });
  if (since === undefined) {
    await release(signal);
    return undefined;
  }
  // The client reconnects silently, and another process may have had the lock in between.
  return { renew: async (within) => (await heldSince(within)) === since, release };
}
