import { RedeliverError, type Route } from '@redeliver/core/driver';
import { missingAdopted, pollUntil, refusal, refuseErrors } from '@redeliver/core/internal';
import type { Admin, Master, TopicQueue } from '../protocol/admin.ts';
import type { Proxies } from '../protocol/proxies.ts';
import { checkOrderly, checkRetryTopic, checkType, readGroup } from './inspect.ts';
import { groupSettings, MOST_RETRIES, type TopicResource } from './plan.ts';

/** The masters of the source's cluster. A name server may serve several. */
function mastersFor(masters: Master[], sourceQueues: TopicQueue[], source: string): Master[] {
  const clusters = new Set(
    (sourceQueues.length > 0 ? sourceQueues.map(({ master }) => master) : masters).map((each) => each.cluster),
  );
  if (clusters.size === 0)
    throw new RedeliverError('BROKER_UNREACHABLE', 'The RocketMQ name server knows no broker. Start one.');
  if (clusters.size > 1 && sourceQueues.length === 0) {
    const problem = `The name server has several clusters (${[...clusters].join(', ')}).`;
    throw new RedeliverError(
      'UNSUPPORTED',
      `${problem} Create topic "${source}" in one, and the rest is made beside it.`,
    );
  }
  return masters.filter(({ cluster }) => clusters.has(cluster));
}

async function provisionGroup(admin: Admin, master: Master, route: Route, signal: AbortSignal): Promise<void> {
  const wanted = groupSettings(route);
  const group = await admin.group(master, route.group, signal);
  // Other subscriptions of the group may rely on how it is.
  if (group) refuseErrors(checkOrderly(route, group.consumeMessageOrderly));
  if (group && group.retryMaxTimes >= wanted.retryMaxTimes && group.retryMaxTimes <= MOST_RETRIES) return;
  await admin.writeGroup(master, { ...group, groupName: route.group, ...wanted }, signal);
}

/** Without an offset, the broker starts a group at the last message, or at the first if that happens to be in memory. */
async function pin(admin: Admin, queue: TopicQueue, route: Route, atEnd: boolean, signal: AbortSignal): Promise<void> {
  const offset = await admin.offset(queue, atEnd ? 'end' : 'first', signal);
  if ((await admin.committed(queue, route.group, signal)) === undefined)
    await admin.commit(queue, route.group, offset, signal);
}

export async function provision(
  { admin, proxies }: { admin: Admin; proxies: Proxies },
  route: Route,
  topics: readonly TopicResource[],
  signal: AbortSignal,
): Promise<void> {
  const sourceQueues = await admin.queues(route.source, signal);
  const masters = mastersFor(await admin.masters(signal), sourceQueues, route.source);

  // The proxy remembers for a while that a topic is missing, so it is asked only about those that exist.
  const checkExisting = async (topic: TopicResource): Promise<void> => {
    const exists = topic.adopted || (await admin.queues(topic.name, signal)).length > 0;
    const info = exists ? await proxies.find(topic.name, signal) : undefined;
    if (info) refuseErrors(checkType(route, topic, info));
    else if (topic.adopted) throw refusal(missingAdopted(`Topic "${topic.name}"`));
  };
  await Promise.all(topics.map(checkExisting));
  refuseErrors(await checkRetryTopic(admin, route, signal));

  // The group comes first: a consumer that finds the topics would have the broker create it with stock settings.
  await Promise.all(masters.map((master) => provisionGroup(admin, master, route, signal)));

  const provisionTopic = async ({ name, role, settings }: TopicResource): Promise<void> => {
    let queues = await admin.queues(name, signal);
    if (queues.length === 0) {
      const homes = role === 'marks' ? masters.slice(0, 1) : masters;
      await Promise.all(
        homes.map((home) => admin.createTopic(home, name, settings['message.type'], settings.queues, signal)),
      );
      await pollUntil(async () => {
        queues = await admin.queues(name, signal);
        return queues.length >= homes.length * settings.queues;
      }, signal);
    }
    if (role === 'source' || role === 'retry') {
      // A group that has read any queue is not new, and must not skip what waits in the others.
      const offsets = await Promise.all(queues.map((queue) => admin.committed(queue, route.group, signal)));
      const atEnd =
        role === 'source' && route.startFrom === 'latest' && offsets.every((offset) => offset === undefined);
      const unpinned = queues.filter((_, index) => offsets[index] === undefined);
      await Promise.all(unpinned.map((queue) => pin(admin, queue, route, atEnd, signal)));
    }
    await pollUntil(async () => {
      const info = await proxies.find(name, signal);
      return info !== undefined && (info.types.length > 0 || role === 'source' || role === 'dead-letters');
    }, signal);
  };
  await Promise.all(topics.map(provisionTopic));

  const { retryMaxTimes, consumeMessageOrderly } = groupSettings(route);
  await pollUntil(async () => {
    const seen = await readGroup(proxies, route, signal).catch((error: Error) => {
      // The group exists by now, so the proxy has not managed to read it yet.
      if (!error.message.includes('group not found')) throw error;
    });
    return seen ? seen.deliveries > retryMaxTimes && seen.orderly === consumeMessageOrderly : false;
  }, signal);
}
