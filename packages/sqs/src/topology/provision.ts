import { missing, type Resource } from '@redeliver/core/driver';
import { missingAdopted, pollUntil, refusal, refuseErrors } from '@redeliver/core/internal';
import { isNamed, unlessMissing, unlessMissingOrDenied } from '../errors.ts';
import { type Attributes, redrivePolicyOf } from '../protocol/attributes.ts';
import { LAG_MS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { GROUP_TAG } from './names.ts';
import { resourcesOf } from './plan.ts';
import { redrivesElsewhere, type Topology, tagsFor, taken } from './topology.ts';

/** On a queue that exists, these are raised to the plan's. Its other settings stay. */
const RAISED = ['MessageRetentionPeriod', 'MaximumMessageSize'] as const;

const absent = ({ name }: SqsQueue): Error => refusal(missingAdopted(`Queue "${name}"`));

/** SQS lets nobody create or change a queue in another account, so with `inOtherAccount` this only checks. */
export async function provision(topology: Topology, inOtherAccount: boolean, signal: AbortSignal): Promise<void> {
  const { route, queue, deadLetters, records } = topology;
  const resources = resourcesOf(route, topology.native);
  const [forDeadLetters, forQueue, forRecords] = resources as [Resource, Resource, Resource?];

  // Whatever is refused is refused before anything is made.
  const live = await queue.attributes(signal).catch(unlessMissing);
  const tags = (live && (await queue.tags(signal).catch(unlessMissingOrDenied))) ?? {};
  const policy = live && redrivePolicyOf(live);
  if (!live && forQueue.adopted) throw absent(queue);
  refuseErrors(taken(queue.name, tags, route, 'queue'));
  if (policy && policy.target !== deadLetters.name) throw refusal(redrivesElsewhere(topology, policy));
  if (inOtherAccount) {
    if (await deadLetters.attributes(signal).catch(unlessMissing)) return;
    const fix = `It belongs in the account of "${queue.name}". Run "redeliver provision" with credentials of that account.`;
    throw refusal(missing(`Queue "${deadLetters.name}"`, fix));
  }

  const encryption = encryptionOf(live ?? {});
  const [{ QueueArn }] = await Promise.all([
    ensure(topology, deadLetters, forDeadLetters, encryption, signal),
    records && forRecords && ensure(topology, records, forRecords, encryption, signal),
  ]);
  // A queue that came with a dead-letter queue of its own is somebody else's to manage.
  if (forQueue.adopted || (live && forDeadLetters.adopted && !(GROUP_TAG in tags))) return;

  const maxReceiveCount = Number(forQueue.settings.maxReceiveCount);
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: QueueArn, maxReceiveCount });
  await ensure(topology, queue, forQueue, { RedrivePolicy }, signal);
}

/** Dead letters and records hold what the source's messages hold, so they get its key. */
function encryptionOf({ KmsMasterKeyId, KmsDataKeyReusePeriodSeconds }: Attributes): Attributes {
  if (!KmsMasterKeyId) return {};
  return { KmsMasterKeyId, ...(KmsDataKeyReusePeriodSeconds && { KmsDataKeyReusePeriodSeconds }) };
}

/** Creates a queue or claims the one that is there, and returns its attributes. */
async function ensure(
  { route }: Topology,
  queue: SqsQueue,
  { role, adopted, settings }: Resource,
  more: Attributes,
  signal: AbortSignal,
): Promise<Attributes> {
  const found = await queue.attributes(signal).catch(unlessMissing);
  if (adopted) return found ?? Promise.reject(absent(queue));

  const { deadLetterQueue: _, maxReceiveCount: __, ...own } = settings;
  const wanted = { ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, String(value)])), ...more };
  const live = found ?? (await create(queue, wanted, tagsFor(route, role), signal));

  const tags = await queue.tags(signal);
  refuseErrors(taken(queue.name, tags, route, role));
  if (!(GROUP_TAG in tags)) await queue.tag(tagsFor(route, role), signal);
  const changes = shortfall(live, wanted);
  if (Object.keys(changes).length > 0) {
    await queue.setAttributes(live, changes, signal);
    // A consumer that starts next, in another process, would refuse the old settings.
    const giveUpAt = performance.now() + LAG_MS;
    await pollUntil(async () => (await queue.showsChanges(signal)) || performance.now() > giveUpAt, signal);
  }
  return live;
}

/** A new queue may take a moment to show, and the name of a deleted one a minute to be free. */
async function create(
  queue: SqsQueue,
  attributes: Attributes,
  tags: Record<string, string>,
  signal: AbortSignal,
): Promise<Attributes> {
  const created = (): Promise<boolean> =>
    queue.create(attributes, tags, signal).then(
      () => true,
      (thrown) => {
        if (isNamed(thrown, /QueueDeletedRecently/)) return false;
        return isNamed(thrown, /QueueNameExists|QueueAlreadyExists/) || Promise.reject(thrown);
      },
    );
  await pollUntil(created, signal);
  await pollUntil(async () => (await queue.attributes(signal).catch(unlessMissing)) !== undefined, signal);
  return queue.attributes(signal);
}

/** What `live` lacks of `wanted`. It lowers no limit, and replaces no key. */
function shortfall(live: Attributes, wanted: Attributes): Attributes {
  const changes: Attributes =
    live.KmsMasterKeyId || !wanted.KmsMasterKeyId ? {} : { KmsMasterKeyId: wanted.KmsMasterKeyId };
  // An emulator that does not report a limit has none.
  for (const name of RAISED) if (Number(live[name]) < Number(wanted[name])) changes[name] = wanted[name];
  const receives = (attributes: Attributes): number => redrivePolicyOf(attributes)?.maxReceiveCount ?? 0;
  if (receives(live) < receives(wanted)) changes.RedrivePolicy = wanted.RedrivePolicy;
  return changes;
}
