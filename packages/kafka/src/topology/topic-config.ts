import { check, topicNamed } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';

export interface TopicConfig {
  readonly compacted: boolean;
  /** `Infinity` is no limit. */
  readonly retentionMs: number;
  readonly retentionBytes: number;
  readonly messageBytes: number;
  /** What is set on the topic itself, and not inherited from the broker. */
  readonly overrides: Readonly<Record<string, string>>;
}

export const TOPIC_RESOURCE = 2;
const SET_ON_TOPIC = 1;

export async function describeTopic(cluster: Cluster, name: string): Promise<TopicConfig> {
  const request = { resources: [{ type: TOPIC_RESOURCE, name } as const] };
  const [resource] = (await cluster.any((broker) => broker.request('DescribeConfigs', request))).resources;
  check(resource?.errorCode ?? -1, topicNamed(name), resource?.errorMessage);
  const entries = resource?.configEntries ?? [];
  const text = (key: string): string => entries.find(({ configName }) => configName === key)?.configValue ?? '-1';
  const limit = (key: string): number => (Number(text(key)) < 0 ? Number.POSITIVE_INFINITY : Number(text(key)));
  const own = entries.filter(({ configSource }) => configSource === SET_ON_TOPIC);
  return {
    compacted: text('cleanup.policy').includes('compact'),
    retentionMs: limit('retention.ms'),
    retentionBytes: limit('retention.bytes'),
    messageBytes: limit('max.message.bytes'),
    overrides: Object.fromEntries(own.map(({ configName, configValue }) => [configName, configValue])),
  };
}
