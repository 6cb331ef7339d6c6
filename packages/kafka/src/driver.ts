import {
  abortable,
  type Destination,
  type Driver,
  type Outgoing,
  type ReceiverHost,
  type Result,
  tierFor,
} from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { KafkaDelivery } from './consume/partition.ts';
import { openReceiver } from './consume/receiver.ts';
import { openDeadLetters } from './dead-letters/cursor.ts';
import type { Settings } from './options.ts';
import { Cluster } from './protocol/cluster.ts';
import { retrying } from './protocol/offsets.ts';
import { Sender } from './sender.ts';
import { count } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { checkTopic, topicsOf } from './topology/names.ts';
import { plan, tiersOf } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { COPY_RULES, encode, SOURCE_RULES } from './wire.ts';

/** Returns the function that says in which topic a message waits. */
function router(to: Destination): (message: Outgoing) => string {
  if (to.kind === 'source') return () => to.source;
  const { inbox, deadLetters, tier } = topicsOf(to.route);
  if (to.kind === 'dead-letters') return () => deadLetters;
  const dwells = tiersOf(to.route);
  const tiers = new Map<number | undefined, string>(dwells.map((dwell) => [dwell, tier(dwell)]));
  return ({ waitMs }) => tiers.get(tierFor(dwells, waitMs)) ?? inbox;
}

export function createDriver(settings: Settings): Driver {
  const cluster = new Cluster(settings);
  const sender = new Sender(cluster);
  const ask = <T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> => abortable(retrying(call, signal), signal);

  const send = async (to: Destination, messages: readonly Outgoing[]): Promise<Result[]> => {
    const topicOf = router(to);
    const now = Date.now();
    const results = new Array<Result>(messages.length);
    const byTopic = groupBy(messages.keys(), (index) => topicOf(messages[index] as Outgoing));
    const sends = Array.from(byTopic, async ([topic, indexes]) => {
      const records = indexes.map((index) => encode(messages[index] as Outgoing, now));
      const sent = await sender.send(topic, records, to.kind !== 'source');
      for (const [at, index] of indexes.entries()) results[index] = sent[at] as Result;
    });
    await Promise.all(sends);
    return results;
  };

  return {
    name: 'kafka',
    secrets: settings.secrets,
    server: settings.firstSeed,
    plan: (route) => plan(route, settings),
    provision: (route, signal) => abortable(provision(cluster, route, signal), signal),
    inspect: (route, signal) => ask(() => inspect(cluster, route), signal),
    count: (route, signal) => ask(() => count(cluster, route), signal),
    rules(to) {
      if (to.kind !== 'source') return COPY_RULES;
      checkTopic('source', to.source);
      return SOURCE_RULES;
    },
    send: (to, messages, signal) => abortable(send(to, messages), signal),
    open: (route, options, host, signal) =>
      openReceiver(cluster, route, options, host as ReceiverHost<KafkaDelivery>, signal),
    openDeadLetters: (route, purpose, signal) => ask(() => openDeadLetters(cluster, sender, route, purpose), signal),
    close: async () => cluster.close(),
  };
}
