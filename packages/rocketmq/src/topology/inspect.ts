import { type Finding, missing, notChecked, RedeliverError, type Route } from '@redeliver/core/driver';
import { checkRetention, missingAdopted, missingMarks, PROVISION } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import { readGroup } from '../consume/registration.ts';
import { findStranded } from '../consume/stranded.ts';
import { retentionOf } from '../dead-letters/queues.ts';
import { ifDenied } from '../errors.ts';
import { type Admin, mastersOf } from '../protocol/admin.ts';
import { LONGEST_DELAY_MS } from '../protocol/limits.ts';
import type { Proxies, TopicInfo } from '../protocol/proxies.ts';
import { checkGroup, checkGroupOnBrokers, clusterOf } from './group.ts';
import { incompleteError, type Layout, readLayout } from './layout.ts';
import { withoutOffset } from './offsets.ts';
import { type TopicResource, topicResources } from './plan.ts';

const warning = (code: Finding['code'], problem: string, fix: string): Finding[] => [
  { severity: 'warning', code, problem, fix },
];
const hasError = (findings: readonly Finding[]): boolean => findings.some(({ severity }) => severity === 'error');
const error = (code: Finding['code'], problem: string, fix: string): Finding[] => [
  { severity: 'error', code, problem, fix },
];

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

async function checkOffsets(admin: Admin, route: Route, { queues }: Layout, signal: AbortSignal): Promise<Finding[]> {
  const { group, source } = route;
  const unset = await withoutOffset(admin, queues.source, group, signal);
  if (unset.length === 0) return [];
  if (unset.length === queues.source.length) {
    return error(
      'NOT_PROVISIONED',
      `Group "${group}" has no position in topic "${source}", so it could skip messages.`,
      PROVISION,
    );
  }
  const problem = `Group "${group}" has no position in ${unset.length} new queues of topic "${source}", so a consumer without ?namesrv= could skip their messages.`;
  return warning('NOT_PROVISIONED', problem, PROVISION);
}

async function checkClassic(admin: Admin, route: Route, { queues }: Layout, signal: AbortSignal): Promise<Finding[]> {
  const [stranded] = await findStranded(admin, route, queues.classicRetries, signal);
  if (!stranded) return [];
  const problem = `A classic consumer has left retries in topic "${stranded.queue.topic}", which a poll does not read.`;
  return warning('TOPOLOGY_DIFFERS', problem, 'Run a consumer whose URL has ?namesrv=. It moves them to the inbox.');
}

async function checkRetentions(
  admin: Admin,
  route: Route,
  { queues }: Layout,
  signal: AbortSignal,
): Promise<Finding[]> {
  const waitMs = Math.min(route.longestWaitMs, LONGEST_DELAY_MS);
  const checks = mastersOf(queues.source).map(async (master) => {
    const retentionMs = (await retentionOf(admin, master, signal)) ?? Number.POSITIVE_INFINITY;
    return checkRetention(`Broker "${master.name}"`, retentionMs, waitMs, "Raise the broker's fileReservedTime.");
  });
  return (await Promise.all(checks)).flat();
}

/** For `catch`: a check that needs the admin ports and cannot be made becomes a warning. */
function unchecked(what: string, signal: AbortSignal): (thrown: unknown) => Finding[] {
  return (thrown) => {
    if (signal.aborted || !(thrown instanceof RedeliverError)) throw thrown;
    const why = thrown.code === 'ACCESS_DENIED' ? 'access was denied' : 'the admin ports were closed to us';
    return [
      { ...notChecked(what, why, thrown.message), ...(thrown.code === 'INVALID_URL' && { notConfigured: true }) },
    ];
  };
}

/** What only the admin ports can tell. Each check needs other permissions, so each can fail alone. */
async function checkBrokers(admin: Admin, route: Route, layout: Layout, signal: AbortSignal): Promise<Finding[]> {
  const copies = async () =>
    checkGroupOnBrokers(admin, route, await clusterOf(admin, route.source, layout.queues.source, signal), signal);
  const checks = await Promise.all([
    checkOffsets(admin, route, layout, signal).catch(unchecked("The group's position", signal)),
    copies().catch(unchecked("The group's settings on each broker", signal)),
    checkClassic(admin, route, layout, signal).catch(unchecked("A classic consumer's retries", signal)),
    checkRetentions(admin, route, layout, signal).catch(unchecked('The retention', signal)),
    checkRetryTopic(admin, route, signal).catch(unchecked('Whether another group shares the retry topic', signal)),
  ]);
  return checks.flat();
}

async function checkTopics(proxies: Proxies, route: Route, signal: AbortSignal): Promise<Finding[]> {
  const checks = topicResources(route).map((topic) => {
    const check = checkTopic(proxies, route, topic, signal);
    const denied = notChecked(
      `Topic "${topic.name}", for crash markers,`,
      'access was denied',
      'Allow Pub and Sub on it.',
    );
    return topic.role === 'marks' ? check.catch(ifDenied([denied])) : check;
  });
  return (await Promise.all(checks)).flat();
}

export async function inspect({ admin, proxies }: Clients, route: Route, signal: AbortSignal): Promise<Finding[]> {
  const everything = "The group's position, the retention, and whether a classic consumer has left retries";
  let findings = await checkTopics(proxies, route, signal);
  const layout = await readLayout(admin, route, signal).catch(unchecked(everything, signal));
  if (!Array.isArray(layout) && layout.incomplete) {
    // A topic that seems to be missing may be on the broker that is down, and provisioning would not bring it back.
    const isMissing = ({ code }: Finding): boolean => code === 'NOT_PROVISIONED';
    if (hasError(findings.filter(isMissing))) throw incompleteError(layout.incomplete);
    const meanwhile = 'Start that broker. Until then its messages wait, and counts and listings are partial.';
    findings = [
      ...findings.filter((each) => !isMissing(each)),
      ...warning('BROKER_UNREACHABLE', layout.incomplete, meanwhile),
    ];
  }
  // Asking the proxy about a group creates it, so that waits until the rest has been provisioned.
  if (hasError(findings)) return findings;
  findings.push(...(Array.isArray(layout) ? layout : await checkBrokers(admin, route, layout, signal)));
  if (hasError(findings)) return findings;

  const group = await readGroup(proxies, route, signal);
  const unread = notChecked(`Group "${route.group}"`, 'the proxy could not read it', 'Check that every broker is up.');
  return [...findings, ...(group ? checkGroup(route, group) : [unread])];
}
