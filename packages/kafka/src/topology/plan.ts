import { type BrokerPlan, RedeliverError, type Resource, type Route } from '@redeliver/core/driver';
import { invalid, show } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { topicsOf } from './names.ts';
import { permissionsFor } from './permissions.ts';

/** The source's settings that the group's topics are derived from. `Infinity` is no limit. */
export interface SourceShape {
  readonly partitions: number;
  readonly messageBytes: number;
  readonly retentionMs: number;
}

export interface TopicPlan {
  readonly name: string;
  readonly role: Resource['role'];
  readonly adopted: boolean;
  /** A subscription that an earlier release provisioned lacks it, and works without it. */
  readonly optional: boolean;
  readonly compacted?: boolean;
  readonly segmentMs?: number;
  /** The longest that a record waits here by design. */
  readonly delayMs: number;
  readonly partitions: number;
  readonly retentionMs: number;
  readonly messageBytes: number;
}

const DAY_MS = 86_400_000;
export const DEFAULT_SOURCE: SourceShape = { partitions: 1, messageBytes: 1_048_588, retentionMs: 7 * DAY_MS };
/** Room for the envelope and the failure on a record that filled the source's limit. */
const HEADROOM_BYTES = 2 ** 17;
const LEAST_RETENTION_MS = 14 * DAY_MS;
const MOST_TIER_PARTITIONS = 6;
const FOR_EVER = Number.POSITIVE_INFINITY;

/** The group's own topics. A retry outlives its wait by as long as the source keeps a record. */
export function groupTopics(route: Route, source: SourceShape, settings: Settings): TopicPlan[] {
  const topics = topicsOf(route, settings);
  const messageBytes = Math.min(source.messageBytes + HEADROOM_BYTES, 2 ** 31 - 1);
  const retry = (name: string, delayMs: number, partitions: number): TopicPlan => {
    const retentionMs = Math.max(source.retentionMs, LEAST_RETENTION_MS) + delayMs;
    const adopted = name === route.names.retry;
    return {
      name,
      role: 'retry',
      adopted,
      optional: isOptionalTier(route, delayMs),
      delayMs,
      partitions,
      retentionMs,
      messageBytes,
    };
  };
  const kept = { adopted: false, optional: false, delayMs: 0, partitions: 1, retentionMs: FOR_EVER, messageBytes };
  return [
    retry(topics.inbox, 0, source.partitions),
    ...tiersOf(route).map((delay) =>
      retry(topics.tier(delay), delay, Math.min(source.partitions, MOST_TIER_PARTITIONS)),
    ),
    { ...kept, name: topics.deadLetters, role: 'dead-letters', adopted: route.names.deadLetters !== undefined },
    { ...kept, name: topics.removals, role: 'marks' },
    // Kafka compacts a segment only once it is closed.
    { ...kept, name: topics.positions, role: 'marks', optional: true, compacted: true, segmentMs: DAY_MS },
  ];
}

/** With ordering, a retry waits in memory. */
export function tiersOf(route: Route): readonly number[] {
  return route.ordering === 'key' ? [] : route.tiersMs;
}

/** Such a tier is only for delayed and postponed messages. */
export function isOptionalTier(route: Route, delayMs: number): boolean {
  return delayMs > route.longestWaitMs;
}

export function configOf({ retentionMs, messageBytes, compacted, segmentMs }: TopicPlan): Record<string, string> {
  return {
    'cleanup.policy': compacted ? 'compact' : 'delete',
    ...(segmentMs && { 'segment.ms': String(segmentMs) }),
    'retention.ms': String(retentionMs > Number.MAX_SAFE_INTEGER ? -1 : retentionMs),
    'retention.bytes': '-1',
    'max.message.bytes': String(messageBytes),
    'message.timestamp.type': 'CreateTime',
  };
}

function refuseUnsupported({ source, names }: Route, own: readonly TopicPlan[]): void {
  if (names.queue !== undefined && names.queue !== source) {
    const problem = `On Kafka a group reads the source itself, so names.queue cannot be ${show(names.queue)}`;
    throw new RedeliverError('UNSUPPORTED', `${problem}. Make that topic the source.`);
  }
  const all = [source, ...own.map(({ name }) => name)];
  const twice = all.find((name, index) => all.indexOf(name) < index);
  if (twice) invalid('A topic in names', 'different from the source and from the other topics', twice, 'INVALID_NAME');
}

export function plan(route: Route, settings: Settings): BrokerPlan {
  const own = groupTopics(route, { ...DEFAULT_SOURCE, partitions: settings.partitions ?? 1 }, settings);
  refuseUnsupported(route, own);
  const { source, group } = route;
  const ordered = route.ordering === 'key';
  const { deadLetters, removals } = topicsOf(route, settings);
  const partitions = (count: number, follows: boolean): Resource['settings'] =>
    follows && !settings.partitions ? {} : { partitions: count };
  return {
    resources: [
      {
        kind: 'topic',
        name: source,
        role: 'source',
        adopted: false,
        settings: partitions(settings.partitions ?? 1, true),
      },
      { kind: 'consumer group', name: group, role: 'queue', adopted: false, settings: { startFrom: route.startFrom } },
      ...own.map((topic) => ({
        kind: 'topic',
        name: topic.name,
        role: topic.role,
        adopted: topic.adopted,
        settings: topic.adopted ? {} : { ...partitions(topic.partitions, topic.role === 'retry'), ...configOf(topic) },
      })),
    ],
    permissions: permissionsFor(route, topicsOf(route, settings), own),
    retry: {
      support: 'emulated',
      how: ordered ? 'in memory, while the record stays uncommitted' : "a copy in the group's own retry topics",
    },
    backoff: {
      support: 'emulated',
      how: ordered ? 'a timer' : 'retry topics of fixed delays, each record withheld until it is due',
    },
    deadLetters: { support: 'emulated', how: "a copy in the group's dead-letter topic, then the commit" },
    ordering: {
      support: 'native',
      how: 'partitions, with retries waiting in memory',
      blocks:
        'its own key, until 2,000 messages wait in the consumer, or 400 in a partition whose oldest is 20,000 offsets behind',
    },
    crashIsolation: { support: 'emulated', how: 'crash counts and crash markers in the metadata of offset commits' },
    latenessMs: 100,
    limits: {
      waitMs: FOR_EVER,
      holdMs: FOR_EVER,
      retentionMs: FOR_EVER,
      messageBytes: DEFAULT_SOURCE.messageBytes,
      headers: FOR_EVER,
    },
    notes: [
      'The settings shown are for a source with the defaults of Kafka. Provisioning follows the real one in its partitions, its largest message and a longer retention.',
      ...(route.names.deadLetters === undefined
        ? []
        : [
            `Nothing is deleted from "${deadLetters}": redriven and purged letters are recorded in "${removals}", and its own retention applies.`,
          ]),
    ],
  };
}
