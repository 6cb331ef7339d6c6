import type { Route } from '@redeliver/core/driver';
import { hasCode, missingAdopted, refusal } from '@redeliver/core/internal';
import { check, isExpelled, isRebalancing, isRetriable, topicNamed, typeOf, typeOfCode } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { offsetRangesOf } from '../protocol/offsets.ts';
import { retrying } from '../protocol/retrying.ts';
import type { Client } from '../sender.ts';
import { topicsOf } from './names.ts';
import { configOf, groupTopics, type TopicPlan } from './plan.ts';
import { commitStartPosition, makeFirstBackup } from './start-position.ts';
import { describeTopic, TOPIC_RESOURCE } from './topic-config.ts';

const TIMEOUT_MS = 15_000;
const BROKER_DEFAULT = -1;
const IN_SYNC = 'min.insync.replicas';

const entriesOf = (config: Record<string, string>) => Object.entries(config).map(([name, value]) => ({ name, value }));
/** A new topic takes a moment to reach every broker, and a group to settle. */
const isSettling = (error: unknown): boolean =>
  isRetriable(error) || isExpelled(error) || isRebalancing(error) || typeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION';

interface NewTopic {
  readonly name: string;
  readonly partitions: number;
  readonly config: Record<string, string>;
}

export async function provision(client: Client, route: Route, signal: AbortSignal): Promise<void> {
  const { cluster } = client;
  const settled = <T>(call: () => Promise<T>): Promise<T> => retrying(call, signal, isSettling);
  const { source, removals } = topicsOf(route, cluster.settings);
  const { partitions: wanted = BROKER_DEFAULT, replicationFactor } = cluster.settings;
  await cluster.checkVersion();
  if (!(await settled(() => cluster.topics([source]))).has(source)) {
    await settled(() => create(cluster, [{ name: source, partitions: wanted, config: {} }], replicationFactor));
  }
  const [partitions, config] = await settled(() =>
    Promise.all([cluster.partitions(source), describeTopic(cluster, source)]),
  );
  const topics = groupTopics(route, { ...config, partitions: partitions.length }, cluster.settings);
  const required = topics.filter(({ optional }) => !optional);
  const existing = await settled(() => cluster.topics(required.map(({ name }) => name)));
  const lacking = required.find(({ name, adopted }) => adopted && !existing.has(name));
  if (lacking) throw refusal(missingAdopted(topicNamed(lacking.name)));

  // Commit before creating the topics, so that topics without a commit always mean that the commit has expired.
  await settled(() => commitStartPosition(cluster, route, existing.has(removals), signal));

  // A copy must be as safe as its original was.
  const inSync = config.overrides[IN_SYNC];
  const replicas = Math.max(replicationFactor ?? 1, partitions[0]?.replicas ?? 1);
  const ensure = async (some: readonly TopicPlan[]): Promise<void> => {
    const names = some.map(({ name }) => name);
    const found = await settled(() => cluster.topics(names));
    const absent = some.filter(({ name }) => !found.has(name));
    const fresh = absent.map((topic) => ({
      ...topic,
      config: { ...configOf(topic), ...(inSync && { [IN_SYNC]: inSync }) },
    }));
    await settled(() => create(cluster, fresh, replicas));
    for (const topic of some) {
      const has = found.get(topic.name)?.length;
      if (has) await settled(() => raise(cluster, topic, has));
    }
    await settled(async () => {
      const all = await Promise.all(absent.map(({ name }) => cluster.partitions(name)));
      await offsetRangesOf(cluster, all.flat(), 'last');
    });
  };
  // Managed services cap a record's size, which the source may have reached, and allow only some settings.
  const ensureAllowed = (some: readonly TopicPlan[]): Promise<void> =>
    ensure(some).catch((cause) => {
      if (!/^(POLICY_VIOLATION|INVALID_CONFIG)$/.test(typeOf(cause))) throw cause;
      return ensure(some.map(({ segmentMs, ...topic }) => ({ ...topic, messageBytes: config.messageBytes })));
    });
  // Permissions that were granted for an earlier release do not cover the optional topics. `inspect` warns of that.
  const unlessDenied = (cause: unknown): void => {
    if (!hasCode(cause, 'ACCESS_DENIED')) throw cause;
  };
  await ensureAllowed(required.filter(({ adopted }) => !adopted));
  await Promise.all(topics.filter(({ optional }) => optional).map((each) => ensureAllowed([each]).catch(unlessDenied)));
  await settled(() => makeFirstBackup(client, route, signal)).catch(unlessDenied);
}

async function create(
  cluster: Cluster,
  wanted: readonly NewTopic[],
  replicationFactor = BROKER_DEFAULT,
): Promise<void> {
  if (!wanted[0]) return;
  const topics = wanted.map(({ name, partitions, config }) => ({
    topic: name,
    numPartitions: partitions,
    replicationFactor,
    configEntries: entriesOf(config),
  }));
  const controller = await cluster.controller(wanted[0].name);
  const { topicErrors } = await controller.request('CreateTopics', { topics, timeout: TIMEOUT_MS });
  for (const { topic, errorCode, errorMessage } of topicErrors) {
    if (typeOfCode(errorCode) !== 'TOPIC_ALREADY_EXISTS') check(errorCode, topicNamed(topic), errorMessage);
  }
}

/** Brings one of the group's topics up to the plan, as after the source has grown. */
async function raise(cluster: Cluster, topic: TopicPlan, partitions: number): Promise<void> {
  const { name } = topic;
  const live = await describeTopic(cluster, name);
  const retentionMs = Math.max(live.retentionMs, topic.retentionMs);
  const config = configOf({ ...topic, retentionMs, messageBytes: Math.max(live.messageBytes, topic.messageBytes) });
  if (Object.entries(config).some(([key, value]) => live.overrides[key] !== value)) {
    // The request replaces every setting of the topic, so it repeats those that are not ours.
    const resource = {
      type: TOPIC_RESOURCE,
      name,
      configEntries: entriesOf({ ...live.overrides, ...config }),
    } as const;
    const { resources } = await (await cluster.controller(name)).request('AlterConfigs', { resources: [resource] });
    for (const { errorCode, errorMessage } of resources) check(errorCode, topicNamed(name), errorMessage);
  }
  if (partitions >= topic.partitions) return;
  const request = { topicPartitions: [{ topic: name, count: topic.partitions }], timeout: TIMEOUT_MS };
  const { topicErrors } = await (await cluster.controller(name)).request('CreatePartitions', request);
  for (const { errorCode, errorMessage } of topicErrors) {
    // Another provision got there first.
    if (typeOfCode(errorCode) !== 'INVALID_PARTITIONS') check(errorCode, topicNamed(name), errorMessage);
  }
}
