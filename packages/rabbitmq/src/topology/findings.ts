import type { Finding, Resource, Route } from '@redeliver/core/driver';
import { formatMs, PROVISION, show } from '@redeliver/core/internal';
import { returnLimit, type Settings } from './describe.ts';
import { bindingKeys } from './plan.ts';

// Compares live settings with the plan. An adopted queue is the user's to run, so what it risks by itself is only a warning.

const finding = (severity: Finding['severity'], code: Finding['code'], problem: string, fix: string): Finding => ({
  severity,
  code,
  problem,
  fix,
});

const RECREATE = `A queue's arguments are fixed: remove the policy that sets this, or drain and delete the queue. ${PROVISION}`;
const LIMITS = ['x-message-ttl', 'x-expires', 'x-max-length', 'x-max-length-bytes'];

/** With any of these changed, a wait queue loses or misplaces retries. */
const WAIT_QUEUE_SETTINGS = [
  'durable',
  'x-queue-type',
  'x-dead-letter-exchange',
  'x-dead-letter-routing-key',
  'x-dead-letter-strategy',
  'x-overflow',
];

export function findingsOnQueue(queue: Resource, live: Settings, route: Route, majorVersion: number): Finding[] {
  const what = `Queue "${queue.name}"`;
  const findings = queue.adopted ? [] : differences(queue, live);
  const isWait = queue.role === 'retry' && 'x-message-ttl' in queue.settings;
  const delays = live['x-delayed-retry-type'];
  if (delays !== undefined && delays !== 'disabled') {
    const problem = `${what} has delayed-retry-type ${show(delays)}, so it hides and reorders the messages that come back to it.`;
    const severity = queue.role === 'queue' && route.ordering === 'key' ? 'error' : 'warning';
    findings.push(finding(severity, 'UNSAFE_TOPOLOGY', problem, 'Set it to "disabled" by policy.'));
  }
  if (queue.role === 'marks' || isWait) return findings;

  const isDeadLetters = queue.role === 'dead-letters';
  if (live['x-queue-type'] === 'stream') {
    return [
      finding('error', 'UNSUPPORTED', `${what} is a stream, where an ack removes nothing.`, 'Use a quorum queue.'),
    ];
  }
  if (live.durable !== true || live.auto_delete === true) {
    const problem = `${what} is ${live.durable ? 'auto-delete' : 'not durable'}, so it can vanish with its messages.`;
    findings.push(finding('error', 'UNSAFE_TOPOLOGY', problem, 'Use a durable queue that is not auto-delete.'));
  }
  if (queue.role === 'queue' && route.ordering === 'key' && live['x-single-active-consumer'] !== true) {
    const problem = `${what} has no single active consumer, so it cannot keep keys in order.`;
    const fix = queue.adopted
      ? 'Declare it with x-single-active-consumer.'
      : `Drain and delete it, or use a new group. ${PROVISION}`;
    findings.push(finding('error', 'UNSUPPORTED', problem, fix));
  }

  const drops = live['x-dead-letter-exchange'] === undefined;
  const refuses = String(live['x-overflow']).startsWith('reject-publish');
  for (const name of LIMITS) {
    const value = live[name];
    if (value === undefined || (refuses && name.startsWith('x-max')) || !(drops || name === 'x-expires')) continue;
    const shown = name.startsWith('x-max') ? value : formatMs(Number(value));
    const code = name.startsWith('x-max') ? 'UNSAFE_TOPOLOGY' : 'RETENTION_TOO_SHORT';
    const fix =
      name === 'x-expires' || isDeadLetters
        ? 'Remove that limit.'
        : 'Remove that limit, or set a dead-letter-exchange by policy.';
    findings.push(finding('warning', code, `${what} drops messages at its ${name} of ${shown}.`, fix));
  }

  const limit = returnLimit(live, majorVersion);
  if (Number.isFinite(limit) && drops && (queue.adopted || limit < Number(queue.settings['x-delivery-limit']))) {
    const problem = `${what} has no dead-letter exchange, so it drops a message that has come back more than ${limit} times.`;
    const fix = isDeadLetters ? 'Set a very high delivery-limit by policy.' : 'Set a dead-letter-exchange by policy.';
    if (limit < 1_000_000) findings.push(finding('warning', 'UNSAFE_TOPOLOGY', problem, fix));
  }
  // Each retry is a new message, so the limit need not cover the attempts.
  if (!isDeadLetters && limit + 1 < route.leastDeliveries) {
    const problem = `${what} gives up after ${limit + 1} deliveries, but isolating a crash needs ${route.leastDeliveries}.`;
    findings.push(
      finding('warning', 'RECEIVE_LIMIT_TOO_LOW', problem, 'Raise its delivery limit, or lower maxCrashes.'),
    );
  }
  return findings;
}

function differences({ name: queue, role, settings }: Resource, live: Settings): Finding[] {
  const isWait = role === 'retry' && 'x-message-ttl' in settings;
  return [...new Set([...Object.keys(settings), ...LIMITS, 'x-single-active-consumer'])]
    .filter((name) => live[name] !== settings[name] && name !== 'x-consumer-timeout')
    .map((name) => {
      const problem = `Queue "${queue}" has ${name} ${show(live[name])}, but the plan has ${show(settings[name])}.`;
      const vital = isWait && (WAIT_QUEUE_SETTINGS.includes(name) || name === 'x-expires');
      return finding(vital ? 'error' : 'warning', vital ? 'UNSAFE_TOPOLOGY' : 'TOPOLOGY_DIFFERS', problem, RECREATE);
    });
}

export function findingsOnExchange({ type, durable }: Settings, route: Route): Finding[] {
  const what = `Exchange "${route.source}"`;
  const findings: Finding[] = [];
  if (type === 'direct' && bindingKeys(route).some((key) => /(^|\.)[#*](\.|$)/.test(key))) {
    const problem = `${what} is direct, so it routes only to exact routing keys.`;
    findings.push(finding('error', 'UNSUPPORTED', problem, 'List each routing key in filter.'));
  }
  if ((type === 'fanout' || type === 'headers') && route.filter.length > 0) {
    const problem = `${what} is of type ${type}, which ignores routing keys.`;
    findings.push(finding('error', 'UNSUPPORTED', problem, 'Remove filter, or use a topic exchange.'));
  }
  if (durable !== true) {
    const problem = `${what} is not durable, so a restart of the broker unbinds the group.`;
    findings.push(finding('warning', 'UNSAFE_TOPOLOGY', problem, 'Declare it as durable.'));
  }
  return findings;
}

export function findingsOnBindings(queue: Resource, live: readonly string[], route: Route): Finding[] {
  const what = `Queue "${queue.name}"`;
  const wanted = queue.adopted ? route.filter : bindingKeys(route);
  if (queue.adopted && wanted.length === 0) {
    const problem = `${what} is not bound to "${route.source}".`;
    return live.length > 0
      ? []
      : [finding('warning', 'TOPOLOGY_DIFFERS', problem, 'Bind it, unless it is fed in another way.')];
  }
  const to = (key: string): string => `to "${route.source}" with ${show(key)}`;
  return [
    ...wanted
      .filter((key) => !live.includes(key))
      .map((key) =>
        finding('error', 'NOT_PROVISIONED', `${what} is not bound ${to(key)}.`, queue.adopted ? 'Bind it.' : PROVISION),
      ),
    ...live
      .filter((key) => !wanted.includes(key))
      .map((key) =>
        finding(
          'warning',
          'TOPOLOGY_DIFFERS',
          `${what} is also bound ${to(key)}.`,
          'Unbind that, or add it to filter.',
        ),
      ),
  ];
}
