import type { Consumer } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { type Acknowledged, readAcknowledged } from './acknowledged.ts';
import { fetchSizeFor } from './backlog-scan.ts';
import { fetching } from './fetch.ts';
import { dropTemporary, takeTemporary } from './temporary-subscription.ts';

/**
 * Reads a group's retry topic beside its running consumers, through a temporary subscription. That is Exclusive, so the
 * broker ignores `deliverAt`. It also delivers what the group has finished with, which `acknowledged` tells apart.
 */
export interface RetryReader {
  readonly place: TopicSubscription;
  readonly consumer: Consumer;
  readonly acknowledged: Acknowledged;
}

/** `undefined` if another reader still has the subscription after `waitMs`. */
export async function openRetryReader(
  connection: Connection,
  retry: TopicSubscription,
  subscription: string,
  waitMs: number,
  signal: AbortSignal,
): Promise<RetryReader | undefined> {
  const { admin } = connection;
  const place = { topic: retry.topic, subscription };
  const size = fetchSizeFor(await admin.backlogs(retry, signal));
  const config = { ...connection.copyConsumer, ...fetching(size), ...place };
  const consumer = await takeTemporary(connection, config, waitMs, signal, async () => {
    // Starting where the group is skips what the topic only retains.
    for (const [topic, entry] of (await readAcknowledged(admin, retry, signal)).through) {
      await admin.ensure({ topic, subscription }, entry, signal);
    }
  });
  if (!consumer) return undefined;
  try {
    return { place, consumer, acknowledged: await readAcknowledged(admin, retry, signal) };
  } catch (error) {
    await dropTemporary(consumer, signal);
    throw error;
  }
}
