import { abortable, RedeliverError, type Route } from '@redeliver/core/driver';
import type { Cluster } from './cluster.ts';
import { check, isPassing, topicNamed, typeOf, typeOfCode } from './errors.ts';
import { isExpelled, isRebalancing, Member } from './group/member.ts';
import { commit, commitsOf, extentsOf, patiently } from './offsets.ts';
import { configOf, groupTopics, type TopicPlan } from './plan.ts';
import { describeTopic, TOPIC_RESOURCE } from './topic-config.ts';

const TIMEOUT_MS = 25_000;
const BROKER_DEFAULT = -1;
/** Within the bounds that brokers have by default. */
const PIN_SESSION_MS = 10_000;

const entriesOf = (config: Record<string, string>) => Object.entries(config).map(([name, value]) => ({ name, value }));
/** A new topic takes a moment to reach every broker. */
const isSpreading = (error: unknown): boolean => isPassing(error) || typeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION';

export async function provision(cluster: Cluster, route: Route, signal: AbortSignal): Promise<void> {
  const settled = <T>(call: () => Promise<T>): Promise<T> => patiently(call, signal, isSpreading);
  const { source } = route;
  if (!(await settled(() => cluster.topics([source]))).has(source)) {
    await create(cluster, [{ name: source, partitions: cluster.settings.partitions ?? BROKER_DEFAULT, config: {} }]);
  }
  const [{ length: partitions }, config] = await settled(() =>
    Promise.all([cluster.partitions(source), describeTopic(cluster, source)]),
  );

  const topics = groupTopics(route, { ...config, partitions });
  const existing = await settled(() => cluster.topics(topics.map(({ name }) => name)));
  const absent = topics.filter(({ name }) => !existing.has(name));
  const unadoptable = absent.find(({ adopted }) => adopted);
  if (unadoptable)
    throw new RedeliverError('NOT_PROVISIONED', `${topicNamed(unadoptable.name)} does not exist. ${ADOPT_FIX}`);
  await create(
    cluster,
    absent.map((topic) => ({ ...topic, config: configOf(topic) })),
  );
  for (const topic of topics) {
    const has = existing.get(topic.name)?.length;
    if (has && !topic.adopted) await settled(() => raise(cluster, topic, has));
  }
  await settled(async () => {
    const all = await Promise.all(absent.map(({ name }) => cluster.partitions(name)));
    await extentsOf(cluster, all.flat(), 'last');
  });
  await patiently(
    () => pin(cluster, route, signal),
    signal,
    (error) => isSpreading(error) || isExpelled(error) || isRebalancing(error),
  );
}

export const ADOPT_FIX = 'Create it, or leave it out of names: provision never creates a topic that is named there.';

async function create(
  cluster: Cluster,
  wanted: readonly { name: string; partitions: number; config: Record<string, string> }[],
): Promise<void> {
  if (!wanted[0]) return;
  const topics = wanted.map(({ name, partitions, config }) => ({
    topic: name,
    numPartitions: partitions,
    replicationFactor: cluster.settings.replicationFactor ?? BROKER_DEFAULT,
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

/** Commits where a new group starts. A group with any commit on the source is not new. */
async function pin(cluster: Cluster, { source, group: groupId, startFrom }: Route, signal: AbortSignal): Promise<void> {
  // Read before the check, so that a slower provision cannot pin a later position over a faster one's.
  const extents = await extentsOf(cluster, await cluster.partitions(source), 'stable');
  const commits = extents.map((each) => ({
    ...each,
    offset: startFrom === 'latest' ? each.end : each.start,
    metadata: '',
  }));
  const isNew = async (): Promise<boolean> => (await commitsOf(cluster, groupId, extents)).size === 0;
  if (!(await isNew())) return;
  try {
    const coordinator = cluster.shared(await cluster.coordinator(groupId));
    return await commit(coordinator, { groupId, memberId: '', groupGenerationId: -1 }, commits);
  } catch (cause) {
    if (!isExpelled(cause) && !isRebalancing(cause)) throw cause;
  }
  // The group has members, which read another source, and Kafka then takes commits only from a member.
  const member = new Member(cluster, {
    groupId,
    sessionMs: PIN_SESSION_MS,
    rebalanceMs: PIN_SESSION_MS,
    sweeps: false,
  });
  try {
    const seat = await abortable(member.join([], signal), signal);
    if (await isNew()) await member.commit(seat, commits);
  } finally {
    await member.leave();
  }
}
