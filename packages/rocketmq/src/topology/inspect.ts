import {
  checkDeliveryLimit,
  type Finding,
  missing,
  notChecked,
  RedeliverError,
  type Route,
} from '@redeliver/core/driver';
import { checkRetention, hasCode, missingAdopted, missingMarks, PROVISION } from '@redeliver/core/internal';
import { type GroupSettings, Registration } from '../consume/registration.ts';
import type { Admin } from '../protocol/admin.ts';
import { LONGEST_PARK_MS } from '../protocol/limits.ts';
import type { Proxies, TopicInfo } from '../protocol/proxies.ts';
import { type TopicResource, topicResources } from './plan.ts';

const error = (code: Finding['code'], problem: string, fix: string): Finding[] => [
  { severity: 'error', code, problem, fix },
];

export function checkOrderly({ group, ordering }: Route, orderly: boolean): Finding[] {
  if (orderly === (ordering === 'key')) return [];
  const problem = orderly
    ? `Group "${group}" is orderly, so a waiting retry would block its queue. Set ordering: 'key'.`
    : `Group "${group}" is not orderly, which ordering: 'key' needs.`;
  const fix = `Use another group, or change this one with "mqadmin updateSubGroup -g ${group} -o ${!orderly}".`;
  return error('TOPOLOGY_DIFFERS', problem, fix);
}

export function checkGroup(route: Route, { deliveries, orderly }: GroupSettings): Finding[] {
  return [...checkOrderly(route, orderly), ...checkDeliveryLimit(`Group "${route.group}"`, deliveries, route)];
}

export function checkType(route: Route, { name, role, settings }: TopicResource, { types }: TopicInfo): Finding[] {
  const wanted = settings['message.type'];
  const anyWillDo =
    role === 'source'
      ? route.ordering !== 'key'
      : role === 'dead-letters' && (name.startsWith('%DLQ%') || types[0] === 'FIFO');
  if (anyWillDo || types.includes(wanted)) return [];
  const problem = `Topic "${name}" takes ${types.join(', ') || 'untyped'} messages, but this subscription needs ${wanted}.`;
  return error('TOPOLOGY_DIFFERS', problem, `Use a topic with the attribute message.type=${wanted}.`);
}

export async function readGroup(proxies: Proxies, route: Route, signal: AbortSignal): Promise<GroupSettings> {
  const registration = new Registration(proxies, route);
  return registration.get(signal).finally(() => registration.close());
}

async function checkTopic(
  proxies: Proxies,
  route: Route,
  topic: TopicResource,
  signal: AbortSignal,
): Promise<Finding[]> {
  const what = `Topic "${topic.name}"`;
  const info = await proxies.find(topic.name, signal);
  if (!info && topic.role === 'marks') return [missingMarks(what)];
  if (!info) return [(topic.adopted ? missingAdopted : missing)(what)];
  if (info.scattered) {
    const problem = `${what} is on several brokers, each with a proxy in LOCAL mode that reaches only its own.`;
    return error('UNSUPPORTED', problem, 'Connect through a proxy in CLUSTER mode.');
  }
  const usable =
    (topic.role === 'source' || info.writable) && (topic.role === 'dead-letters' || info.brokers.length > 0);
  if (!usable) return error('UNSAFE_TOPOLOGY', `${what} is closed to reads or writes.`, 'Set its perm to 6.');
  return checkType(route, topic, info);
}

/** The broker joins group and topic with "_", so group `a_b` of topic `c` would get the retries of group `a` of `b_c`. */
export async function checkRetryTopic(admin: Admin, { group, source }: Route, signal: AbortSignal): Promise<Finding[]> {
  const joined = `${group}_${source}`;
  for (const { index } of joined.matchAll(/(?<=.)_(?=.)/g)) {
    const [otherGroup, otherTopic] = [joined.slice(0, index), joined.slice(index + 1)];
    const [queue] = otherGroup === group ? [] : await admin.queues(otherTopic, signal);
    if (!queue || (await admin.committed(queue, otherGroup, signal)) === undefined) continue;
    if ((await admin.setting(queue.master, 'enableRetryTopicV2', signal)) === 'true') continue;
    const problem = `Group "${otherGroup}" of topic "${otherTopic}" also retries through %RETRY%${joined}.`;
    return error('UNSAFE_TOPOLOGY', problem, "Use another group, or set the broker's enableRetryTopicV2.");
  }
  return [];
}

/** What only the admin ports can tell. */
async function checkBrokers(admin: Admin, route: Route, signal: AbortSignal): Promise<Finding[]> {
  const queues = await admin.queues(route.source, signal);
  const offsets = await Promise.all(queues.map((queue) => admin.committed(queue, route.group, signal)));
  if (queues.length > 0 && offsets.every((offset) => offset === undefined)) {
    const problem = `Group "${route.group}" has no position in topic "${route.source}", so it could skip messages.`;
    return error('NOT_PROVISIONED', problem, PROVISION);
  }
  const checks = [...new Set(queues.map(({ master }) => master))].map(async (master) => {
    const waitMs = Math.min(route.longestWaitMs, LONGEST_PARK_MS);
    const fix = "Raise the broker's fileReservedTime.";
    const hours = Number((await admin.setting(master, 'fileReservedTime', signal)) ?? Number.POSITIVE_INFINITY);
    return checkRetention(`Broker "${master.name}"`, hours * 3_600_000, waitMs, fix);
  });
  return (await Promise.all([...checks, checkRetryTopic(admin, route, signal)])).flat();
}

export async function inspect(
  { admin, proxies }: { admin: Admin; proxies: Proxies },
  route: Route,
  signal: AbortSignal,
): Promise<Finding[]> {
  const checks = topicResources(route).map((topic) =>
    checkTopic(proxies, route, topic, signal).catch((thrown) => {
      if (topic.role !== 'marks' || !hasCode(thrown, 'ACCESS_DENIED')) throw thrown;
      return [notChecked(`Topic "${topic.name}", for crash marks,`, 'access was denied', 'Allow Pub and Sub on it.')];
    }),
  );
  const topics = (await Promise.all(checks)).flat();
  // Asking the proxy about a group creates it, so that waits until the rest has been provisioned.
  if (topics.some(({ severity }) => severity === 'error')) return topics;

  const brokers = await checkBrokers(admin, route, signal).catch((thrown) => {
    if (signal.aborted || !(thrown instanceof RedeliverError)) throw thrown;
    const fix = `${thrown.message} A group without a position may start at the newest message.`;
    return [notChecked("The group's position and the retention", 'the admin ports were closed to us', fix)];
  });
  if (brokers.some(({ code }) => code === 'NOT_PROVISIONED')) return [...topics, ...brokers];
  return [...topics, ...checkGroup(route, await readGroup(proxies, route, signal)), ...brokers];
}
