import { type BrokerPlan, RedeliverError, type Resource, type Route } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import { NACK_LATENESS_MS, usesNacks } from '../consume/nacks.ts';
import { HOLD_MS } from '../consume/timing.ts';
import type { Settings } from '../options.ts';
import { type TopicSubscription, topicsOf } from './names.ts';

const UNLIMITED = Number.POSITIVE_INFINITY;

const NATIVE_NOTES = [
  'A nacked message waits in its consumer. If that stops or loses its connection, the retry comes early, and if it was the last consumer, or the broker restarts, the attempts start again.',
  'The broker stops delivering to a consumer that has 50,000 retries waiting.',
  'A message that kills the process is never dead-lettered, because Pulsar counts no crashes.',
  'A dead letter that the client moves has no failure on it, and is listed with the reason "broker".',
  'A message is copied, as in the default mode, if it shares a producer batch, is over 512 KiB, or is dead-lettered before its last attempt, with an event time or from a source with a schema.',
];

type Retrying = Pick<BrokerPlan, 'retry' | 'backoff'>;

const BY_COPY: Retrying = {
  retry: { support: 'emulated', how: 'a copy to the -RETRY topic' },
  backoff: { support: 'native', how: `deliverAt, then at most ${formatMs(HOLD_MS)} in memory` },
};
const BY_NACK: Retrying = {
  retry: { support: 'native', how: 'negative acknowledgement' },
  backoff: { support: 'emulated', how: 'the nack is held in the consumer' },
};
const IN_MEMORY: Retrying = {
  retry: { support: 'emulated', how: 'the consumer keeps the message unacknowledged' },
  backoff: { support: 'emulated', how: 'in memory' },
};

export function plan(settings: Settings, route: Route): BrokerPlan {
  refuseUnsupported(route);
  const { source, retry, deadLetters, marks } = topicsOf(route);
  const nacks = usesNacks(settings, route);
  const type = route.ordering === 'key' ? 'KeyShared' : 'Shared';
  const own = [retry, deadLetters, marks];
  return {
    resources: [
      ...resources(source, 'source', false, { type, startFrom: route.startFrom }),
      ...resources(retry, 'retry', route.names.retry !== undefined, { type }),
      ...resources(deadLetters, 'dead-letters', route.names.deadLetters !== undefined, { type: 'Exclusive' }),
      ...resources(marks, 'marks', false, { type: 'Exclusive' }),
    ],
    permissions: {
      consume: [`consume on ${source.topic}`, ...own.map(({ topic }) => `produce and consume on ${topic}`)],
      provision: ['admin of the tenant'],
    },
    ...(route.ordering === 'key' ? IN_MEMORY : nacks ? BY_NACK : BY_COPY),
    deadLetters: nacks
      ? { support: 'emulated', how: "the client's deadLetterPolicy" }
      : { support: 'emulated', how: 'a copy to the -DLQ topic' },
    ordering: {
      support: 'native',
      how: 'a KeyShared subscription',
      blocks: 'its own key, and every key of its consumer once 1,000 messages wait behind others',
    },
    crashIsolation: nacks
      ? { support: 'none', how: 'Pulsar counts no crashes' }
      : { support: 'emulated', how: 'a journal on the -MARKS topic' },
    latenessMs: nacks ? NACK_LATENESS_MS : 100,
    limits: {
      waitMs: UNLIMITED,
      holdMs: UNLIMITED,
      retentionMs: UNLIMITED,
      messageBytes: 5 * 1024 * 1024,
      headers: UNLIMITED,
    },
    notes: [
      ...(nacks ? NATIVE_NOTES : []),
      ...(settings.admin.length > 0
        ? []
        : ['Without an admin address, nothing is checked, and the broker may create a missing or misspelt topic.']),
    ],
  };
}

function refuseUnsupported({ names }: Route): void {
  if (names.queue !== undefined) {
    const message = `On Pulsar a group reads the source itself, so names.queue ("${names.queue}") has no meaning. To adopt a subscription, use its name as the group.`;
    throw new RedeliverError('UNSUPPORTED', message);
  }
}

function resources(
  place: TopicSubscription,
  role: Resource['role'],
  adopted: boolean,
  settings: Resource['settings'],
): Resource[] {
  const { topic, subscription } = place;
  return [
    { kind: 'topic', name: topic, role, adopted, settings: {} },
    {
      kind: 'subscription',
      name: subscription,
      role: role === 'source' ? 'queue' : role,
      adopted: false,
      settings: { topic, ...settings },
    },
  ];
}
