import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import { isPattern } from '@redeliver/core/internal';
import { LONGEST_HOLD_MS, MAX_BODY_BYTES, MAX_PROPERTIES, RETENTION_MS, REVIVE_MS } from '../protocol/limits.ts';
import type { TopicType } from '../protocol/proxies.ts';
import { isTag } from '../wire.ts';
import { checkNames, topicsOf } from './names.ts';
import { permissionsFor } from './permissions.ts';

/** The proxy adds one to `retryMaxTimes` in 32 bits, and dead-letters everything if that overflows. */
export const MOST_RETRIES = 2 ** 31 - 2;

/**
 * The `retryMaxTimes` of an ordered group, which is in effect no limit. Each stop raises the count of every message in
 * a FIFO batch, so under a lower limit the proxy could dead-letter those that have never run.
 */
export const ORDERED_RETRIES = 1_000_000;

export interface TopicResource extends Resource {
  readonly settings: { readonly 'message.type': TopicType; readonly queues: number };
}

export function topicResources(route: Route, sourceQueues?: number): TopicResource[] {
  const { source, inbox, deadLetters, notes } = topicsOf(route);
  const ordered = route.ordering === 'key';
  // A waiting key blocks its queue, so ordered topics have many.
  const queues = sourceQueues ?? (ordered ? 16 : 4);
  const topic = (role: Resource['role'], name: string, type: TopicType, count: number, adopted = false) => {
    return { kind: 'topic', role, name, adopted, settings: { 'message.type': type, queues: count } };
  };
  return [
    topic('source', source, ordered ? 'FIFO' : 'NORMAL', queues),
    topic('retry', inbox, ordered ? 'FIFO' : 'DELAY', ordered ? queues : 1, route.names.retry !== undefined),
    { ...topic('dead-letters', deadLetters, 'NORMAL', 1, route.names.deadLetters !== undefined), shared: true },
    topic('marks', notes, 'NORMAL', 1),
  ];
}

export function groupSettings(route: Route): { retryMaxTimes: number; consumeMessageOrderly: boolean } {
  const ordered = route.ordering === 'key';
  const retryMaxTimes = Math.min(Math.max(route.deliveryLimit - 1, ordered ? ORDERED_RETRIES : 0), MOST_RETRIES);
  return { retryMaxTimes, consumeMessageOrderly: ordered };
}

/** The broker filters by whole tags. Core applies any other pattern. */
export function areTags(patterns: readonly string[]): boolean {
  return patterns.every((pattern) => isTag(pattern) && !isPattern(pattern));
}

export function plan(route: Route, sourceQueues?: number): BrokerPlan {
  checkNames(route);
  const { deadLetters, brokerDeadLetters } = topicsOf(route);
  const { group } = route;
  const ordered = route.ordering === 'key';
  const remarks = [
    'The broker deletes every message, dead letters too, after its fileReservedTime (72 hours unless changed).',
    'Provisioning, counting and reading dead letters need the name server (?namesrv=) and the ports of the brokers.',
    'A broker that is killed delivers again what was consumed since it last saved its offsets. Lower its flushConsumerOffsetInterval (5 s) to repeat less.',
  ];
  if (!ordered)
    remarks.push(
      "The broker's popConsumerKVServiceEnable and popConsumerKVServiceInit make retries less than a second late.",
    );
  if (ordered)
    remarks.push(
      'Order holds while the set of brokers and queues stays the same. When a broker goes down or comes back, or queues are added, the proxy sends keys to other queues, so a later message can overtake one that is still in the old queue.',
    );
  if (deadLetters !== brokerDeadLetters)
    remarks.push(`The broker's own moves go to ${brokerDeadLetters}, which is listed too.`);

  return {
    resources: [
      ...topicResources(route, sourceQueues),
      { kind: 'consumer group', role: 'queue', name: group, adopted: false, settings: groupSettings(route) },
    ],
    permissions: permissionsFor(route),
    retry: ordered
      ? { support: 'emulated', how: 'in memory, while the message stays invisible' }
      : { support: 'native', how: 'ChangeInvisibleDuration, through %RETRY%' },
    backoff: ordered
      ? { support: 'emulated', how: 'a timer in the consumer' }
      : { support: 'native', how: 'invisibility, or a delayed copy in the inbox' },
    deadLetters: { support: 'native', how: 'a copy with the failure in %DLQ%<group>; retryMaxTimes as the backstop' },
    ordering: { support: 'native', how: 'a FIFO topic and an orderly group', blocks: 'every key in the same queue' },
    crashIsolation: { support: 'emulated', how: 'the delivery count, and crash markers in the notes topic' },
    latenessMs: ordered ? 100 : REVIVE_MS,
    limits: {
      waitMs: RETENTION_MS,
      holdMs: LONGEST_HOLD_MS,
      retentionMs: RETENTION_MS,
      messageBytes: MAX_BODY_BYTES,
      headers: MAX_PROPERTIES,
    },
    notes: remarks,
  };
}
