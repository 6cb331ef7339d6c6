import { type Finding, missing, notChecked, type Route } from '@redeliver/core/driver';
import {
  checkRetention,
  formatMs,
  hasCode,
  missingAdopted,
  PROVISION,
  SHORTEST_TIER_MS,
} from '@redeliver/core/internal';
import { groupNamed, topicNamed } from '../errors.ts';
import type { Cluster, PartitionInfo } from '../protocol/cluster.ts';
import { commitsOf } from '../protocol/offsets.ts';
import { DEFAULT_SOURCE, groupTopics, type TopicPlan } from './plan.ts';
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

  const partitions = (await cluster.topics([route.source])).get(route.source);
  if (!partitions) return [missing(topicNamed(route.source))];
  const source = await describe(route.source);
  if (source) findings.push(...checkSource(route, source));
  findings.push(...(await checkStart(cluster, route, partitions)));

  const checkTopic = async (topic: TopicPlan): Promise<Finding[]> => {
    const { name, role, adopted } = topic;
    // Consumers never touch the notes on removed letters, so they need no rights there.
    const found =
      role === 'marks' ? await unlessDenied(name, cluster.topics([name]), 'Describe') : await cluster.topics([name]);
    if (!found) return [];
    const count = found.get(name)?.length;
    if (!count && role !== 'marks') return [(adopted ? missingAdopted : missing)(topicNamed(name))];
    if (!count) {
      const problem = `${topicNamed(name)} does not exist, so dead letters cannot be redriven or purged.`;
      return [{ severity: 'warning', code: 'NOT_PROVISIONED', problem, fix: PROVISION }];
    }
    const config = await describe(name);
    return config ? checkGroupTopic(route, topic, count, config, source) : [];
  };
  const topics = groupTopics(route, { ...(source ?? DEFAULT_SOURCE), partitions: partitions.length });
  const each = await Promise.all(topics.map(checkTopic));
  return [...findings, ...each.flat()];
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
async function checkStart(cluster: Cluster, route: Route, partitions: readonly PartitionInfo[]): Promise<Finding[]> {
  if (route.startFrom !== 'latest' || (await commitsOf(cluster, route.group, partitions)).size > 0) return [];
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
  if (live.compacted) {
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
    findings.push(...checkRetention(what, live.retentionMs, topic.dwellMs + SHORTEST_TIER_MS, fix));
  } else if (Number.isFinite(live.retentionMs)) {
    add('warning', 'RETENTION_TOO_SHORT', `drops records after ${formatMs(live.retentionMs)}`, 'retention.ms to -1');
  }
  if (source && topic.role !== 'marks' && live.messageBytes <= source.messageBytes) {
    const problem = `takes ${live.messageBytes} bytes, so the source's largest records may not fit with their envelope`;
    add('warning', 'TOPOLOGY_DIFFERS', problem, `max.message.bytes to ${topic.messageBytes}`);
  }
  if (route.ordering === 'key' && topic.role === 'retry' && partitions !== topic.partitions) {
    const problem = `has ${partitions} partitions and the source ${topic.partitions}, so a redriven message may run beside another of its key`;
    add('warning', 'TOPOLOGY_DIFFERS', problem, `partitions to ${topic.partitions}`);
  }
  return findings;
}
