import { abortable, sleep, systemClock } from '@redeliver/core/driver';
import type { Consumer } from 'pulsar-client';
import type { Connection, ConsumerConfig } from '../connection.ts';
import { resultName } from './client-internals.ts';

const POLL_MS = 100;
const MOST_TIMEOUTS = 4;

/**
 * Takes a subscription that exists only while its one consumer needs it. `undefined` if another still has it after
 * `waitMs`. `create` makes it through the admin API, at the position that it should start from.
 */
export async function takeTemporary(
  connection: Connection,
  config: ConsumerConfig,
  waitMs: number,
  signal: AbortSignal,
  create?: () => Promise<void>,
): Promise<Consumer | undefined> {
  const { admin } = connection;
  const [topic] = (await admin.partitions(config.topic, signal)) as [string];
  const giveUpAt = performance.now() + waitMs;
  const attempt = async (): Promise<Consumer | undefined> => {
    const found = await admin.stats({ topic, subscription: config.subscription }, signal);
    if (found?.consumers.length) return undefined;
    if (!found) await create?.();
    return connection.tryExclusive(config, 0, signal);
  };
  for (let timeouts = 0; ; ) {
    try {
      const consumer = await attempt();
      if (consumer || performance.now() >= giveUpAt) return consumer;
    } catch (error) {
      // The broker never answers a consumer that arrives while another is making or deleting the subscription.
      if (resultName((error as Error).cause) !== 'TimeOut' || ++timeouts === MOST_TIMEOUTS) throw error;
    }
    await sleep(systemClock, POLL_MS * (0.5 + Math.random()), signal);
  }
}

/**
 * Closes the consumer and deletes its subscription, which would otherwise keep the topic's messages stored. One that a
 * kill leaves behind goes after its next use. It never rejects.
 */
export async function dropTemporary(consumer: Consumer, signal: AbortSignal): Promise<void> {
  await abortable(consumer.unsubscribe(), signal).catch(() => {});
  await abortable(consumer.close(), signal).catch(() => {});
}
