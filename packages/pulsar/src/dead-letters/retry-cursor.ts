import { DONE, LOST, type Result, type RetryCursor, type Route, resultOf, unreachable } from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { join } from '../consume/subscribe.ts';
import { HOLD_MS } from '../consume/timing.ts';
import { anotherReader } from '../errors.ts';
import { readAcknowledged } from '../protocol/acknowledged.ts';
import { BacklogScan, SCAN_WAIT_MS } from '../protocol/backlog-scan.ts';
import { openRetryReader } from '../protocol/retry-reader.ts';
import { dropTemporary } from '../protocol/temporary-subscription.ts';
import { type TopicSubscription, topicsOf } from '../topology/names.ts';
import { Received } from '../wire.ts';

const SUBSCRIPTION = 'redeliver-scan';
/** Time for core to copy a retry and for us to acknowledge it, before the broker may give it to a consumer. */
const MOVE_MS = 2000;
const NACKS_UNSEEN = 'In native mode most retries wait inside their consumers, where they cannot be seen.';

const isHeldByBroker = ({ delayedUntil }: Received, forMs: number): boolean =>
  delayedUntil > Date.now() + HOLD_MS + forMs;

async function hasConsumers({ admin }: Connection, retry: TopicSubscription, signal: AbortSignal): Promise<boolean> {
  return (await admin.backlogs(retry, signal)).some(({ consumers }) => consumers > 0);
}

export async function openRetries(
  connection: Connection,
  route: Route,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
): Promise<RetryCursor<Received>> {
  const { retry } = topicsOf(route);
  const consumed = await hasConsumers(connection, retry, signal);
  const reader = await openRetryReader(connection, retry, SUBSCRIPTION, SCAN_WAIT_MS, signal);
  if (!reader) throw anotherReader(retry.topic, SCAN_WAIT_MS);
  const { place, consumer, acknowledged } = reader;
  const close = (within: AbortSignal): Promise<void> => dropTemporary(consumer, within);
  const backlogs = await connection.admin.backlogs(place, signal).catch(async (error) => {
    await close(signal);
    throw error;
  });

  let hidden = 0;
  const scan = new BacklogScan(connection, place, consumer, backlogs, {
    wrap: (raw) => new Received(raw),
    admit(message, isNew) {
      if (!isNew || acknowledged.has(message.position)) return false;
      // A Java client's retry has no envelope. One with a very short wait may share a batch, whose acks the broker does not show.
      const readable = message.envelope !== undefined && message.position.index < 0;
      // One that is nearly due may be in a consumer already.
      if (readable && (purpose === 'read' || !consumed || isHeldByBroker(message, MOVE_MS))) return true;
      if (message.delayedUntil > (consumed ? Date.now() : 0)) hidden++;
      return false;
    },
  });
  return {
    next: (max, within) => scan.next(max, within),
    remove: (retries, within) => remove(connection, retry, retries, within),
    keep: async () => {},
    close,
    get hidden() {
      return hidden;
    },
    get partial() {
      return scan.partial ?? (connection.settings.native ? NACKS_UNSEEN : undefined);
    },
  };
}

/** Acknowledges retries in the group's name, through consumers that ask for no messages. */
async function remove(
  connection: Connection,
  retry: TopicSubscription,
  retries: readonly Received[],
  signal: AbortSignal,
): Promise<Result[]> {
  const before = await readAcknowledged(connection.admin, retry, signal);
  // The client allows a consumer without a queue only on a single partition.
  for (const [topic, some] of groupBy(retries, ({ raw }) => raw.getTopicName())) {
    const config = { ...retry, topic, receiverQueueSize: 0 };
    const consumer = await join(connection, config, ['Shared', 'KeyShared'], signal);
    const acks = Promise.all(some.map(({ messageId }) => consumer.acknowledgeId(messageId)));
    // Closing sends the acks.
    await connection.call(
      topic,
      acks.finally(() => consumer.close()),
      signal,
    );
  }
  const after = await readAcknowledged(connection.admin, retry, signal);
  const consumed = await hasConsumers(connection, retry, signal);
  return retries.map((each) => {
    if (!isHeldByBroker(each, 0) && (consumed || before.has(each.position))) return LOST;
    return after.has(each.position) ? DONE : resultOf(unreachable(connection.name));
  });
}
