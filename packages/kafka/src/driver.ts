import {
  abortable,
  type Destination,
  type Driver,
  type Outgoing,
  type ReceiverHost,
  type Result,
  tierFor,
} from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { KafkaDelivery } from './consume/partition.ts';
import { openReceiver } from './consume/receiver.ts';
import { expiry, openDeadLetters } from './dead-letters/cursor.ts';
import { locker } from './dead-letters/lock.ts';
import { replies } from './dead-letters/replies.ts';
import { openRetries } from './dead-letters/retries.ts';
import type { Settings } from './options.ts';
import { Cluster } from './protocol/cluster.ts';
import { retrying } from './protocol/retrying.ts';
import { type Client, Sender } from './sender.ts';
import { count, countConsumers } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { checkTopic, topicsOf } from './topology/names.ts';
import { isOptionalTier, plan, tiersOf } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { COPY_RULES, encode, INBOX_RULES, SOURCE_RULES } from './wire.ts';

/** Returns the function that picks the topic for each message. */
function router(to: Destination, settings: Settings): (message: Outgoing) => string {
  if (to.kind === 'source') return () => to.source;
  const { inbox, deadLetters, tier } = topicsOf(to.route, settings);
  if (to.kind === 'dead-letters') return () => deadLetters;
  const delays = tiersOf(to.route);
  const tiers = new Map<number | undefined, string>(delays.map((delay) => [delay, tier(delay)]));
  return ({ waitMs }) => tiers.get(tierFor(delays, waitMs)) ?? inbox;
}

async function send({ cluster, sender }: Client, to: Destination, messages: readonly Outgoing[], signal: AbortSignal) {
  const topicOf = router(to, cluster.settings);
  const now = Date.now();
  const records = messages.map((message) => encode(message, topicOf(message), now));
  const results = await sender.send(records, signal, to.kind === 'source' ? { inOrder: true } : { mayCompress: true });
  if (to.kind !== 'inbox') return results;
  // If an optional tier is missing or forbidden, `refused` makes core keep the message in memory for its wait.
  return results.map((result, index): Result => {
    if (result.status !== 'failed') return result;
    const { cause } = result;
    const delayMs = tierFor(tiersOf(to.route), (messages[index] as Outgoing).waitMs) ?? 0;
    const lacking = hasCode(cause, 'NOT_PROVISIONED') || hasCode(cause, 'ACCESS_DENIED');
    return lacking && isOptionalTier(to.route, delayMs) ? { status: 'refused', cause } : result;
  });
}

export function createDriver(settings: Settings): Driver {
  const cluster = new Cluster(settings);
  const client = { cluster, sender: new Sender(cluster) };
  const ask = <T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> => abortable(retrying(call, signal), signal);

  return {
    name: 'kafka',
    secrets: settings.secrets,
    server: settings.firstSeed,
    plan: (route) => plan(route, settings),
    provision: (route, signal) => abortable(provision(client, route, signal), signal),
    inspect: (route, signal) => ask(() => inspect(cluster, route), signal),
    count: (route, signal) => ask(() => count(cluster, route), signal),
    consumers: (route, signal) => ask(() => countConsumers(cluster, route), signal),
    expiry: (route, signal) => ask(() => expiry(cluster, route), signal),
    rules(to) {
      if (to.kind !== 'source') return to.kind === 'inbox' ? INBOX_RULES : COPY_RULES;
      checkTopic('source', to.source);
      return SOURCE_RULES;
    },
    send: (to, messages, signal) => send(client, to, messages, signal),
    open: (route, options, host, signal) =>
      openReceiver(client, route, options, host as ReceiverHost<KafkaDelivery>, signal),
    openDeadLetters: (route, _purpose, signal) => ask(() => openDeadLetters(client, route), signal),
    openRetries: (route, purpose, signal) => abortable(openRetries(client, route, purpose, signal), signal),
    lock: locker(client),
    replies: replies(client),
    close: async () => cluster.close(),
  };
}
