import type { Resource } from '@redeliver/core/driver';
import { missingAdopted, pollUntil, refusal, refuseErrors } from '@redeliver/core/internal';
import { unlessMissing, unlessOutOfReach } from '../errors.ts';
import { redrivePolicyOf, retentionMsOf } from '../protocol/attributes.ts';
import { MAX_RETENTION_SECONDS } from '../protocol/limits.ts';
import type { Attributes, SqsQueue } from '../protocol/queue.ts';
import { GROUP_TAG } from './names.ts';
import { resourcesOf } from './plan.ts';
import { redrivesElsewhere, type Topology, tagsFor, taken } from './topology.ts';

const absent = ({ name }: SqsQueue): Error => refusal(missingAdopted(`Queue "${name}"`));

export async function provision(topology: Topology, signal: AbortSignal): Promise<void> {
  const { route, queue, deadLetters, marks } = topology;
  const resources = resourcesOf(route, topology.native);
  const [forDeadLetters, forQueue, forMarks] = resources as [Resource, Resource, Resource?];

  // Whatever is refused is refused before anything is made.
  const live = await queue.attributes(signal).catch(unlessMissing);
  const tags = (live && (await queue.tags(signal).catch(unlessOutOfReach))) ?? {};
  const policy = live && redrivePolicyOf(live);
  if (!live && forQueue.adopted) throw absent(queue);
  refuseErrors(taken(queue.name, tags, route, 'queue'));
  if (policy && policy.target !== deadLetters.name) throw refusal(redrivesElsewhere(topology, policy));

  const [{ QueueArn }] = await Promise.all([
    ensure(topology, deadLetters, forDeadLetters, {}, signal),
    marks && forMarks && ensure(topology, marks, forMarks, {}, signal),
  ]);
  // A queue that came with a dead-letter queue of its own is somebody else's to manage.
  if (forQueue.adopted || (live && forDeadLetters.adopted && !(GROUP_TAG in tags))) return;

  const maxReceiveCount = Number(forQueue.settings.maxReceiveCount);
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: QueueArn, maxReceiveCount });
  const attributes = await ensure(topology, queue, forQueue, { RedrivePolicy }, signal);
  if ((redrivePolicyOf(attributes)?.maxReceiveCount ?? 0) < maxReceiveCount) {
    await queue.setAttributes({ RedrivePolicy }, signal);
  }
}

/** Creates a queue or claims the one that is there, and returns its attributes. */
async function ensure(
  { route }: Topology,
  queue: SqsQueue,
  { role, adopted, settings }: Resource,
  more: Attributes,
  signal: AbortSignal,
): Promise<Attributes> {
  const look = (): Promise<Attributes | undefined> => queue.attributes(signal).catch(unlessMissing);
  let live = await look();
  if (adopted) return live ?? Promise.reject(absent(queue));

  const { deadLetterQueue: _, maxReceiveCount: __, ...own } = settings;
  const attributes = Object.fromEntries(Object.entries(own).map(([name, value]) => [name, String(value)]));
  if (!live) {
    await queue.create({ ...attributes, ...more }, tagsFor(route, role), signal).catch(unlessMadeMeanwhile);
    await pollUntil(async () => (await look()) !== undefined, signal);
    live = await queue.attributes(signal);
  }

  const tags = await queue.tags(signal);
  refuseErrors(taken(queue.name, tags, route, role));
  if (!(GROUP_TAG in tags)) await queue.tag(tagsFor(route, role), signal);
  const { MessageRetentionPeriod } = attributes;
  if (MessageRetentionPeriod && retentionMsOf(live) < MAX_RETENTION_SECONDS * 1000) {
    await queue.setAttributes({ MessageRetentionPeriod }, signal);
  }
  return live;
}

function unlessMadeMeanwhile(thrown: Error): void {
  if (!/QueueNameExists|QueueAlreadyExists/.test((thrown.cause as Error | undefined)?.name ?? '')) throw thrown;
}
