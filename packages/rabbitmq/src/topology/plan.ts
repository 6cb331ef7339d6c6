import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import { formatMs, SHORTEST_TIER_MS } from '@redeliver/core/internal';
import type { Config } from '../options.ts';
import type { Settings } from './describe.ts';
import { checkNames, ownerExchangeOf, prefixOf, queuesOf, tiersOf } from './names.ts';

// A queue's arguments cannot be changed, so none of them depends on the policy.

/**
 * The prefetch where order matters. It never changes, since only the first consumer of a queue is the active one. It is
 * the same for all, since a quorum queue keeps returned messages in order only if the next consumer takes them all.
 */
export const ORDERED_PREFETCH = 500;
/** The marks queue drops its oldest markers beyond this, so one consumer can always hold them all. */
export const MAX_MARKERS = 1000;

const DAY_MS = 86_400_000;
/** Only crashes and restarts count, since each retry is a new message. */
const DELIVERY_LIMIT = 1000;
/** RabbitMQ 4 defaults to 20, and -1, which means no limit there, makes RabbitMQ 3 drop a message at once. */
const NO_DELIVERY_LIMIT = 2 ** 31 - 1;

const QUORUM = { durable: true, 'x-queue-type': 'quorum', 'x-delivery-limit': NO_DELIVERY_LIMIT };
/** From RabbitMQ 3.12, a queue can lift the server's 30 minutes for a consumer that holds its messages for long. */
export const LONG_CONSUMER_TIMEOUT_MS = DAY_MS;
const LONG_TIMEOUT = { 'x-consumer-timeout': LONG_CONSUMER_TIMEOUT_MS };

/** Without both of the last two, a restart loses messages that were on their way. */
const deadLetterTo = (queue: string): Settings => ({
  'x-dead-letter-exchange': '',
  'x-dead-letter-routing-key': queue,
  'x-dead-letter-strategy': 'at-least-once',
  'x-overflow': 'reject-publish',
});

export function exchangeOf({ source, names }: Route): Resource {
  const adopted = names.queue !== undefined || source.startsWith('amq.');
  const settings: Settings = adopted ? {} : { type: 'topic', durable: true };
  return { kind: 'exchange', name: source, role: 'source', adopted, settings };
}

/** Each after the one that it dead-letters to. */
export function queueResources(route: Route): Resource[] {
  const { main, inbox, deadLetters, marks, wait } = queuesOf(route);
  const ordered = route.ordering === 'key';
  const queue = (name: string, role: Resource['role'], settings: Settings): Resource => {
    const adopted = Object.values(route.names).includes(name);
    return { kind: 'queue', name, role, adopted, settings: adopted ? {} : { ...QUORUM, ...settings } };
  };
  const consumed = { 'x-delivery-limit': DELIVERY_LIMIT, ...deadLetterTo(deadLetters) };
  return [
    queue(deadLetters, 'dead-letters', LONG_TIMEOUT),
    queue(main, 'queue', ordered ? { ...consumed, ...LONG_TIMEOUT, 'x-single-active-consumer': true } : consumed),
    ...(ordered || inbox === main ? [] : [queue(inbox, 'retry', consumed)]),
    ...tiersOf(route).map((tierMs) =>
      queue(wait(tierMs), 'retry', { 'x-message-ttl': tierMs, ...deadLetterTo(inbox) }),
    ),
    queue(marks, 'marks', {
      'x-single-active-consumer': true,
      'x-max-length': MAX_MARKERS,
      'x-message-ttl': 7 * DAY_MS,
    }),
  ];
}

/** An adopted queue keeps the bindings that it has. */
export function bindingKeys({ names, filter }: Route): readonly string[] {
  return names.queue !== undefined ? [] : filter.length > 0 ? filter : ['#'];
}

/** For `rabbitmqctl import_definitions`. */
function definitions(route: Route, vhost: string): string {
  const own = (resources: Resource[]): object[] =>
    resources
      .filter(({ adopted }) => !adopted)
      .map(({ name, settings: { type, durable, ...rest } }) => ({
        name,
        vhost,
        type,
        durable,
        auto_delete: false,
        arguments: rest,
      }));
  const binding = { source: route.source, vhost, destination: queuesOf(route).main, destination_type: 'queue' };
  const bindings = bindingKeys(route).map((key) => ({ ...binding, routing_key: key, arguments: {} }));
  return `${JSON.stringify({ exchanges: own([exchangeOf(route)]), queues: own(queueResources(route)), bindings }, null, 2)}\n`;
}

function notesOn(route: Route): string[] {
  const { main, deadLetters } = queuesOf(route);
  const notes = [
    'An exchange keeps nothing, so a new group starts with what is published after it is provisioned, whatever startFrom says.',
  ];
  if (route.names.queue !== undefined) {
    notes.push(`The bindings that "${main}" has decide what reaches it: provision adds none, also not for filter.`);
  } else {
    notes.push(
      `If "${route.source}" is a queue and no exchange has that name, the group reads it in place of "${main}".`,
    );
  }
  if (route.names.deadLetters !== undefined) {
    notes.push(`If "${deadLetters}" has a delivery limit, each listing counts against it, so listings may be partial.`);
  }
  return notes;
}

/** From RabbitMQ 4.2.6 even a passive declare needs a permission, so these cover every name that the driver checks. */
function permissionsFor(route: Route): BrokerPlan['permissions'] {
  const quoted = (names: string[]): string => [...new Set(names)].map((name) => `"${name}"`).join(', ');
  const own = [prefixOf(route), `${prefixOf(route)}:*`];
  const read = `read on ${quoted([...own, route.source, ...Object.values(route.names).filter(Boolean)])}`;
  const both = [read, 'write on "amq.default"', 'on RabbitMQ 4.2.6 and 4.3.0 only, configure on all that it may read'];
  const source = `configure and read on ${quoted([route.source, ownerExchangeOf(route.source)])}, unless the source's exchange exists`;
  return {
    consume: [...both, `configure on "${queuesOf(route).lock}"`],
    provision: [...both, `configure and write on ${quoted(own)}`, ...(route.names.queue === undefined ? [source] : [])],
  };
}

export function planFor(route: Route, config: Config): BrokerPlan {
  checkNames(route);
  const { main } = queuesOf(route);
  const queues = queueResources(route);
  const bindings = bindingKeys(route).map((key): Resource => {
    return {
      kind: 'binding',
      name: `${route.source} -> ${main}`,
      role: 'queue',
      adopted: false,
      settings: { routingKey: key },
    };
  });
  return {
    resources: [exchangeOf(route), ...queues, ...bindings],
    permissions: permissionsFor(route),
    retry:
      route.ordering === 'key'
        ? { support: 'emulated', how: 'held by the active consumer' }
        : { support: 'emulated', how: 'a copy to a TTL wait queue, which dead-letters it back to the group' },
    backoff: {
      support: 'emulated',
      how:
        route.ordering === 'key'
          ? 'a timer in the consumer'
          : `wait queues with fixed TTLs, and the last ${formatMs(SHORTEST_TIER_MS)} in memory`,
    },
    deadLetters: {
      support: 'native',
      how: 'a confirmed copy to a quorum queue, with the delivery limit and DLX behind it',
    },
    ordering: {
      support: 'native',
      how: 'single active consumer',
      blocks: `its own key, and the whole queue once ${ORDERED_PREFETCH} messages wait`,
    },
    crashIsolation: { support: 'emulated', how: 'the delivery count, and markers in a queue' },
    latenessMs: 100,
    limits: {
      waitMs: Number.POSITIVE_INFINITY,
      holdMs: config.consumerTimeoutMs,
      retentionMs: Number.POSITIVE_INFINITY,
      messageBytes: 16 * 2 ** 20,
      headers: Number.POSITIVE_INFINITY,
    },
    notes: notesOn(route),
    formats: { definitions: () => definitions(route, config.vhost) },
  };
}
