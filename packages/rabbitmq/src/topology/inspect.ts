import { type Finding, missing, notChecked, notProvisioned, type Resource, type Route } from '@redeliver/core/driver';
import { missingAdopted, missingMarks } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { ifDenied } from '../errors.ts';
import { describeExchange, describeQueue, findQueue, hasExchange, type Settings } from './describe.ts';
import { findingsOnBindings, findingsOnExchange, findingsOnQueue } from './findings.ts';
import type { Management } from './management.ts';
import { exchangeOf, queueResources } from './plan.ts';

const PLAIN_QUEUE = { durable: true, 'x-queue-type': 'classic' };

export async function inspect(
  connection: Connection,
  route: Route,
  management: Management | undefined,
): Promise<Finding[]> {
  const queues = queueResources(route).map((queue) =>
    inspectQueue(connection, queue, route, management).catch(denied(`Queue "${queue.name}"`)),
  );
  const exchange = inspectExchange(connection, route).catch(denied(`Exchange "${route.source}"`));
  const findings = (await Promise.all([exchange, inspectQueueNamedLikeSource(connection, route), ...queues])).flat();
  if (management) return findings;
  const why =
    'AMQP does not show them. A policy with expires, message-ttl or max-length would delete retries and dead letters';
  const unseen = notChecked('Policies and bindings', why, 'Give the management option or URL parameter.');
  return [...findings, { ...unseen, notConfigured: true }];
}

const denied = (what: string): ((error: unknown) => Finding[]) =>
  ifDenied([notChecked(what, 'this user has no permission on it', 'Run doctor as a user who has.')]);

/** Producers that send to a queue by its name bypass an exchange of the same name. */
async function inspectQueueNamedLikeSource(connection: Connection, { source, names }: Route): Promise<Finding[]> {
  if (names.queue !== undefined) return [];
  const queue = await findQueue(connection, source).catch(() => undefined);
  if (!queue || queue.consumerCount > 0 || !(await hasExchange(connection, source))) return [];
  const problem = `The group reads the exchange "${source}", and nobody reads the queue of that name, which holds ${queue.messageCount} messages.`;
  const fix = `If producers send to that queue, set names.queue to "${source}". For publish to reach it too, delete the exchange.`;
  return [{ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix }];
}

async function inspectExchange(connection: Connection, route: Route): Promise<Finding[]> {
  const { name, settings } = exchangeOf(route);
  const isFedOtherwise = route.names.queue !== undefined;
  if (!(await hasExchange(connection, name))) {
    if (route.names.queue === name) return [];
    const what = `Exchange "${name}"`;
    return [
      isFedOtherwise ? { ...missing(what, 'Create it before you publish to it.'), severity: 'warning' } : missing(what),
    ];
  }
  if (isFedOtherwise) return [];
  const live = await describeExchange(connection, name, { type: 'topic', durable: true, ...settings });
  if (live) return findingsOnExchange(live, route);
  return [
    notChecked(`The type of exchange "${name}"`, 'this user may not declare it', 'See that it is a topic exchange.'),
  ];
}

async function inspectQueue(
  connection: Connection,
  queue: Resource,
  route: Route,
  management: Management | undefined,
): Promise<Finding[]> {
  const { name, role, adopted } = queue;
  const what = `Queue "${name}"`;
  if (!(await findQueue(connection, name))) {
    // Earlier releases made no wait queue for a policy that needs none.
    if (role === 'retry' && Number(queue.settings['x-message-ttl']) > route.longestWaitMs) {
      return [{ ...missing(what), severity: 'warning' }];
    }
    return [role === 'marks' ? missingMarks(what) : adopted ? missingAdopted(what) : missing(what)];
  }

  const findings: Finding[] = [];
  const unseen = (error: Error): undefined => {
    findings.push(
      notChecked(`The policy and bindings of queue "${name}"`, error.message, 'Check the management option.'),
    );
    return undefined;
  };
  const live =
    (await management?.settings(name).catch(unseen)) ??
    (await describeQueue(connection, name, adopted ? PLAIN_QUEUE : queue.settings));
  if (role === 'queue' && findings.length === 0) {
    const keys = name === route.source ? undefined : await management?.bindingKeys(name, route.source).catch(unseen);
    if (keys) findings.push(...findingsOnBindings(queue, keys, route));
  }
  if (live) return [...findings, ...findingsOnQueue(queue, live, route, connection.majorVersion)];
  const fix = 'Give the management option, or run doctor as a user who may configure the queue.';
  return [...findings, notChecked(`The settings of queue "${name}"`, 'the broker would not tell them', fix)];
}

/** The dead-letter queue's settings. If they cannot be read, the plan's are assumed, or a quorum queue's defaults if it is adopted. */
export async function deadLetterSettings(
  connection: Connection,
  route: Route,
  management: Management | undefined,
): Promise<Settings> {
  const { name, adopted, settings } = queueResources(route).find(({ role }) => role === 'dead-letters') as Resource;
  const live = await management?.settings(name).catch(() => undefined);
  if (live || !adopted) return live ?? settings;
  // Describing a missing queue would create it.
  if (!(await findQueue(connection, name))) throw notProvisioned(`The queue "${name}"`);
  return (await describeQueue(connection, name, PLAIN_QUEUE)) ?? { 'x-queue-type': 'quorum' };
}
