import type { Route } from '@redeliver/core/driver';
import { missingAdopted, pollUntil, refusal, refuseErrors } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import { readGroup } from '../consume/registration.ts';
import { clusterOf, provisionGroup } from './group.ts';
import { checkRetryTopic, checkType } from './inspect.ts';
import { incompleteError, readLayout, recordBrokers } from './layout.ts';
import { initOffsets } from './offsets.ts';
import { groupSettings, type TopicResource } from './plan.ts';

export async function provision(
  { admin, proxies, indexing }: Clients,
  route: Route,
  topics: readonly TopicResource[],
  signal: AbortSignal,
): Promise<void> {
  const layout = await readLayout(admin, route, signal);
  const masters = await clusterOf(admin, route.source, layout.queues.source, signal);
  if (route.startFrom === 'latest') await indexing.catchUp(layout.masters, signal);

  const checkExisting = async (topic: TopicResource): Promise<void> => {
    const exists = Object.values(layout.queues).some((queues) => queues[0]?.topic === topic.name);
    // It may be on the broker that is down, and a second one would hide what the first holds.
    if (!exists && layout.incomplete)
      throw incompleteError(`Topic "${topic.name}" was not created. ${layout.incomplete}`);
    // The proxy remembers for a while that a topic is missing, so it is asked only about those that exist.
    const info = exists || topic.adopted ? await proxies.find(topic.name, signal) : undefined;
    if (info) refuseErrors(checkType(route, topic, info));
    else if (topic.adopted) throw refusal(missingAdopted(`Topic "${topic.name}"`));
  };
  await Promise.all(topics.map(checkExisting));
  refuseErrors(await checkRetryTopic(admin, route, signal));

  // The group comes first: a consumer that finds the topics would have the broker create it with stock settings.
  await provisionGroup(admin, route, masters, signal);

  const createTopic = async ({ name, role, settings }: TopicResource): Promise<void> => {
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
    if (role === 'source') await initOffsets(admin, queues, route, signal);
    if (role === 'retry') await initOffsets(admin, queues, { group: route.group, startFrom: 'earliest' }, signal);
  };
  // The notes topic before the inbox, since an inbox without one is taken as a sign that a broker is down.
  await Promise.all(topics.filter(({ role }) => role !== 'retry').map(createTopic));
  await Promise.all(topics.filter(({ role }) => role === 'retry').map(createTopic));
  const created = await readLayout(admin, route, signal);
  await recordBrokers(admin, route, created, signal, admin.declaredBrokers !== undefined && !created.incomplete);

  const seenByProxy = ({ name, role }: TopicResource): Promise<void> =>
    pollUntil(async () => {
      const info = await proxies.find(name, signal);
      return info !== undefined && (info.types.length > 0 || role === 'source' || role === 'dead-letters');
    }, signal);
  await Promise.all(topics.map(seenByProxy));

  const { retryMaxTimes, consumeMessageOrderly } = groupSettings(route);
  await pollUntil(async () => {
    const seen = await readGroup(proxies, route, signal).catch((error: Error) => {
      // The group exists by now, so the proxy has not managed to read it yet.
      if (!error.message.includes('group not found')) throw error;
    });
    return seen ? seen.deliveries > retryMaxTimes && seen.orderly === consumeMessageOrderly : false;
  }, signal);
}
