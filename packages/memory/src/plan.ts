import { type BrokerPlan, RedeliverError, type Resource, type Route } from '@redeliver/core/driver';

export function planFor(
  { source, group, names, ordering }: Route,
  messageBytes: number,
  retentionMs: number,
): BrokerPlan {
  if (Object.values(names).some((name) => name !== undefined)) {
    throw new RedeliverError('UNSUPPORTED', 'The memory broker has no queues to adopt. Leave out "names".');
  }
  const resource = (kind: string, name: string, role: Resource['role']): Resource => ({
    kind,
    name,
    role,
    adopted: false,
    settings: {},
  });
  const ordered = ordering === 'key';
  const never = Number.POSITIVE_INFINITY;
  return {
    resources: [
      resource('topic', source, 'source'),
      resource('queue', `${source}/${group}`, 'queue'),
      resource('queue', `${source}/${group}/dead-letters`, 'dead-letters'),
    ],
    permissions: { consume: [], provision: [] },
    retry: {
      support: ordered ? 'emulated' : 'native',
      how: ordered ? 'the consumer keeps the message' : `back to the group's queue`,
    },
    backoff: { support: ordered ? 'emulated' : 'native', how: ordered ? 'a timer in the consumer' : 'a timer' },
    deadLetters: { support: 'native', how: 'a list for each group' },
    ordering: {
      support: 'native',
      how: 'one active consumer',
      blocks: 'its own key, and every key of its consumer once 1,000 messages wait behind others',
    },
    crashIsolation: { support: 'native', how: 'a delivery count and crash markers' },
    latenessMs: 20,
    limits: { waitMs: never, holdMs: never, retentionMs, messageBytes, headers: never },
    notes: [
      'Messages live in this process, and end with it.',
      'A group gets only what is published after it is provisioned.',
    ],
  };
}
