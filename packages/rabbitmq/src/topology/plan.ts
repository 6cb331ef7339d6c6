import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import { formatMs, SHORTEST_TIER_MS } from '@redeliver/core/internal';
import { MAX_MARKERS } from '../consume/crash-markers.ts';
import { ORDERED_PREFETCH } from '../consume/receiver.ts';
import type { Config } from '../options.ts';
import type { Settings } from './describe.ts';
import { checkNames, dwellsOf, queuesOf } from './names.ts';

// A queue's arguments cannot be changed, so none of them depends on the policy.

const DAY_MS = 86_400_000;
/** Only crashes and restarts count, since each retry is a new message. */
const DELIVERY_LIMIT = 1000;
/** RabbitMQ 4 defaults to 20, and its word for "none", -1, makes RabbitMQ 3 drop a message at once. */
const NO_DELIVERY_LIMIT = 2 ** 31 - 1;

const QUORUM = { durable: true, 'x-queue-type': 'quorum', 'x-delivery-limit': NO_DELIVERY_LIMIT };
/** From RabbitMQ 3.12, a queue can lift the server's 30 minutes for a consumer that holds its messages for long. */
const PATIENT = { 'x-consumer-timeout': DAY_MS };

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
    queue(deadLetters, 'dead-letters', PATIENT),
    queue(main, 'queue', ordered ? { ...consumed, ...PATIENT, 'x-single-active-consumer': true } : consumed),
    ...(ordered || inbox === main ? [] : [queue(inbox, 'retry', consumed)]),
    ...dwellsOf(route).map((dwell) => queue(wait(dwell), 'retry', { 'x-message-ttl': dwell, ...deadLetterTo(inbox) })),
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
  } else if (route.filter.length > 0) {
    notes.push(`Provision removes no binding. After narrowing filter, unbind the old routing keys from "${main}".`);
  }
  if (route.names.deadLetters !== undefined) {
    notes.push(`If "${deadLetters}" has a delivery limit, letters that were listed often are stored anew, at its end.`);
  }
  return notes;
}

export function planFor(route: Route, config: Config): BrokerPlan {
  checkNames(route);
  const { main } = queuesOf(route);
  const queues = queueResources(route);
  const quoted = (resources: Resource[]): string => resources.map(({ name }) => `"${name}"`).join(', ');
  const bindings = bindingKeys(route).map((key): Resource => {
    return {
      kind: 'binding',
      name: `${route.source} -> ${main}`,
      role: 'queue',
      adopted: false,
      settings: { routingKey: key },
    };
  });
  const byName = 'write on "amq.default"';
  return {
    resources: [exchangeOf(route), ...queues, ...bindings],
    permissions: {
      consume: [`read on ${quoted(queues)}`, byName],
      provision: [
        `configure, write and read on ${quoted(queues.filter(({ adopted }) => !adopted))}`,
        ...(bindings.length > 0 ? [`read on "${route.source}", and configure if it does not exist`] : []),
        byName,
      ],
    },
    retry:
      route.ordering === 'key'
        ? { support: 'emulated', how: 'held by the active consumer' }
        : { support: 'native', how: 'TTL wait queues that dead-letter back to the group' },
    backoff: { support: 'emulated', how: `a ladder of TTLs, and the last ${formatMs(SHORTEST_TIER_MS)} in memory` },
    deadLetters: {
      support: 'native',
      how: 'a confirmed copy to a quorum queue, with the delivery limit and DLX behind it',
    },
    ordering: {
      support: 'native',
      how: 'single active consumer',
      blocks: `its own key, and the whole queue once ${ORDERED_PREFETCH} messages wait`,
    },
    crashIsolation: { support: 'emulated', how: 'the delivery count, and notes in a marks queue' },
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
