import { type Finding, missing, notChecked, type Resource, type Route } from '@redeliver/core/driver';
import { missingAdopted, missingMarks } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { ACCESS_REFUSED, replyCode } from '../errors.ts';
import { describeExchange, describeQueue, findQueue, hasExchange } from './describe.ts';
import { judgeBindings, judgeExchange, judgeQueue } from './findings.ts';
import type { Management } from './management.ts';
import { exchangeOf, queueResources } from './plan.ts';

export async function inspect(
  connection: Connection,
  route: Route,
  management: Management | undefined,
): Promise<Finding[]> {
  const queues = queueResources(route).map((queue) =>
    inspectQueue(connection, queue, route, management).catch(denied(`Queue "${queue.name}"`)),
  );
  const exchange = inspectExchange(connection, route).catch(denied(`Exchange "${route.source}"`));
  return (await Promise.all([exchange, ...queues])).flat();
}

const denied =
  (what: string) =>
  (error: unknown): Finding[] => {
    if (replyCode(error) !== ACCESS_REFUSED) throw error;
    return [notChecked(what, 'this user has no permission on it', 'Run doctor as a user who has.')];
  };

async function inspectExchange(connection: Connection, route: Route): Promise<Finding[]> {
  const { name, settings } = exchangeOf(route);
  const isFedOtherwise = route.names.queue !== undefined;
  if (!(await hasExchange(connection, name))) {
    const what = `Exchange "${name}"`;
    return [
      isFedOtherwise ? { ...missing(what, 'Create it before you publish to it.'), severity: 'warning' } : missing(what),
    ];
  }
  if (isFedOtherwise) return [];
  const live = await describeExchange(connection, name, { type: 'topic', durable: true, ...settings });
  if (live) return judgeExchange(live, route);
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
    (await describeQueue(connection, name, adopted ? { durable: true, 'x-queue-type': 'classic' } : queue.settings));
  if (role === 'queue' && findings.length === 0) {
    const keys = await management?.bindingKeys(name, route.source).catch(unseen);
    if (keys) findings.push(...judgeBindings(queue, keys, route));
  }
  if (live) return [...findings, ...judgeQueue(queue, live, route, connection.majorVersion)];
  const fix = 'Give the management option, or run doctor as a user who may configure the queue.';
  return [...findings, notChecked(`The settings of queue "${name}"`, 'the broker would not tell them', fix)];
}
