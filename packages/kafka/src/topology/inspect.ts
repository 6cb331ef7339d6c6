import { type Finding, missing, notChecked, type Route } from '@redeliver/core/driver';
import {
  checkRetention,
  formatMs,
  groupBy,
  hasCode,
  missingAdopted,
  PROVISION,
  SHORTEST_TIER_MS,
} from '@redeliver/core/internal';
import { checkPositions } from '../consume/position.ts';
import { groupNamed, topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { commitsOf } from '../protocol/commits.ts';
import type { PartitionInfo } from '../protocol/metadata.ts';
import { topicsOf } from './names.ts';
import { checkOtherReaders } from './other-readers.ts';
import { DEFAULT_SOURCE, groupTopics, type TopicPlan } from './plan.ts';
import { hasPosition } from './start-position.ts';
import { describeTopic, type TopicConfig } from './topic-config.ts';

export async function inspect(cluster: Cluster, route: Route): Promise<Finding[]> {
  const findings: Finding[] = [];
  const unlessDenied = <T>(name: string, call: Promise<T>, right: string): Promise<T | undefined> =>
    call.catch((cause) => {
      if (!hasCode(cause, 'ACCESS_DENIED')) throw cause;
      findings.push(notChecked(topicNamed(name), 'access was denied', `Grant ${right} on it.`));
      return undefined;
    });
  const describe = (name: string) => unlessDenied(name, describeTopic(cluster, name), 'DescribeConfigs');

  await cluster.checkVersion();
  const partitions = (await cluster.topics([route.source])).get(route.source);
  if (!partitions) return [missing(topicNamed(route.source))];
  const source = await describe(route.source);
  if (source) findings.push(...checkSource(route, source));

  const existing = new Map([[route.source, partitions]]);
  const absent = new Set<TopicPlan>();
  const checkTopic = async (topic: TopicPlan): Promise<Finding[]> => {
    const { name, adopted } = topic;
    const loss = lossWithout(topic);
    const looking = cluster.topics([name]);
    const found = await (loss ? unlessDenied(name, looking, 'the permissions that plan() lists') : looking);
    if (!found) return [];
    const live = found.get(name);
    if (!live && !loss) return [(adopted ? missingAdopted : missing)(topicNamed(name))];
    if (!live) {
      absent.add(topic);
      return [];
    }
    existing.set(name, live);
    const config = await describe(name);
    return config ? checkGroupTopic(route, topic, live.length, config, source) : [];
  };
  const topics = groupTopics(route, { ...(source ?? DEFAULT_SOURCE), partitions: partitions.length }, cluster.settings);
  const each = await Promise.all(topics.map(checkTopic));
  for (const [loss, [first, ...more]] of groupBy(
    topics.filter((topic) => absent.has(topic)),
    lossWithout,
  )) {
    const subject = more.length > 0 ? `and ${more.length} more tiers do` : 'does';
    const problem = `${topicNamed(first?.name as string)} ${subject} not exist, so ${loss}.`;
    findings.push({ severity: 'warning', code: 'NOT_PROVISIONED', problem, fix: PROVISION });
  }
  const copies = topics.filter(({ name, role, adopted }) => existing.has(name) && role !== 'marks' && !adopted);
  const others = await Promise.all([
    checkStart(cluster, route, existing),
    checkOtherReaders(
      cluster,
      route,
      copies.map(({ name }) => name),
    ),
    checkPrefix(cluster, route),
  ]);
  return [...findings, ...each.flat(), ...others.flat()];
}

/** For a topic that consumers can run without: what is lost while it is missing. */
function lossWithout({ role, optional }: TopicPlan): string | undefined {
  if (role === 'retry') return optional ? 'delayed and postponed messages wait in memory' : undefined;
  if (role !== 'marks') return undefined;
  return optional
    ? "the group's position is lost once it has been idle for a week"
    : 'dead letters cannot be redriven or purged';
}

async function checkPrefix(cluster: Cluster, route: Route): Promise<Finding[]> {
  if (!cluster.settings.topicPrefix) return [];
  const { removals } = topicsOf(route, { topicPrefix: '' });
  if (!(await cluster.topics('all')).has(removals)) return [];
  const problem = `The subscription also has topics without the prefix, such as "${removals}". Their retries and dead letters are not read.`;
  const fix = 'Empty them through a broker object without topicPrefix, and then delete them.';
  return [{ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix }];
}

function checkSource(route: Route, { compacted, retentionMs }: TopicConfig): Finding[] {
  const what = topicNamed(route.source);
  if (compacted && route.ordering === undefined) {
    const problem = `${what} is compacted, so each key has a latest value, and a retried update could overtake it.`;
    const fix = `Set ordering to 'key', or to 'none' if the handler copes with that.`;
    return [{ severity: 'error', code: 'UNSAFE_TOPOLOGY', problem, fix }];
  }
  // With ordering the source holds the only stored copy of a record that waits.
  if (route.ordering !== 'key' || compacted) return [];
  return checkRetention(what, retentionMs, route.longestWaitMs, 'Raise its retention.ms, or shorten the waits.');
}

/** A consumer reads a partition that has no commit from its start, since that loses nothing. */
async function checkStart(cluster: Cluster, route: Route, existing: Map<string, PartitionInfo[]>): Promise<Finding[]> {
  const { isRead } = topicsOf(route, cluster.settings);
  const commits = await commitsOf(cluster, route.group);
  const lost = await checkPositions(cluster, route, new Map([...existing].filter(([topic]) => isRead(topic))), commits);
  if (lost.length > 0 || route.startFrom !== 'latest') return lost;
  if (await hasPosition(cluster, route, existing.get(route.source) ?? [], commits)) return [];
  const problem = `${groupNamed(route.group)} has no position on "${route.source}", so it is not known where 'latest' is.`;
  return [{ severity: 'error', code: 'NOT_PROVISIONED', problem, fix: PROVISION }];
}

function checkGroupTopic(
  route: Route,
  topic: TopicPlan,
  partitions: number,
  live: TopicConfig,
  source: TopicConfig | undefined,
): Finding[] {
  const what = topicNamed(topic.name);
  const fixBy = (setting: string): string => (topic.adopted ? `Set its ${setting}.` : PROVISION);
  const findings: Finding[] = [];
  const add = (severity: Finding['severity'], code: Finding['code'], problem: string, setting: string): void => {
    findings.push({ severity, code, problem: `${what} ${problem}.`, fix: fixBy(setting) });
  };
  if (live.compacted && !topic.compacted) {
    add(
      'error',
      'UNSAFE_TOPOLOGY',
      'is compacted, so a record would erase others with its key',
      'cleanup.policy to delete',
    );
  }
  if (Number.isFinite(live.retentionBytes)) {
    add('warning', 'RETENTION_TOO_SHORT', `drops records beyond ${live.retentionBytes} bytes`, 'retention.bytes to -1');
  }
  if (topic.role === 'retry') {
    const fix = fixBy(`retention.ms to ${topic.retentionMs}`);
    findings.push(...checkRetention(what, live.retentionMs, topic.delayMs + SHORTEST_TIER_MS, fix));
  } else if (Number.isFinite(live.retentionMs)) {
    add('warning', 'RETENTION_TOO_SHORT', `drops records after ${formatMs(live.retentionMs)}`, 'retention.ms to -1');
  }
  if (source && topic.role !== 'marks' && live.messageBytes <= source.messageBytes) {
    const problem = `takes ${live.messageBytes} bytes, so the source's largest records may not fit with their envelope`;
    const fix = `${fixBy(`max.message.bytes to ${topic.messageBytes}`)} If the service allows no more, lower the source's limit.`;
    findings.push({ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem: `${what} ${problem}.`, fix });
  }
  if (route.ordering === 'key' && topic.role === 'retry' && partitions !== topic.partitions) {
    const problem = `has ${partitions} partitions and the source ${topic.partitions}, so a redriven message may run beside another of its key`;
    add('warning', 'TOPOLOGY_DIFFERS', problem, `partitions to ${topic.partitions}`);
  }
  return findings;
}
