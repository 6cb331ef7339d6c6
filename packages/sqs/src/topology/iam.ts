import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import type { Settings } from '../options.ts';
import { accountOf, isUrl, nameOf, queuesOf } from './names.ts';

const INSPECT = ['sqs:GetQueueUrl', 'sqs:GetQueueAttributes', 'sqs:ListQueueTags'];
const RECEIVE = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:ChangeMessageVisibility'];

/** The first part of an ARN, by the start of a region's name. */
const PARTITIONS = Object.entries({
  'cn-': 'aws-cn',
  'us-gov-': 'aws-us-gov',
  'us-iso-': 'aws-iso',
  'us-isob-': 'aws-iso-b',
  'eu-isoe-': 'aws-iso-e',
  'us-isof-': 'aws-iso-f',
  'eusc-': 'aws-eusc',
});

/** Any partition, where only the SDK can tell the region. */
export function partitionOf({ client, config }: Settings): string {
  const region = client ? undefined : (config.region ?? process.env.AWS_REGION);
  if (typeof region !== 'string') return '*';
  return PARTITIONS.find(([start]) => region.startsWith(start))?.[1] ?? 'aws';
}

/** The least that a consumer needs on one queue. A batch call takes the permission of its single form. */
function consumerActions({ role, adopted }: Resource, native: boolean): string[] {
  // A consumer receives dead letters only to renew them, which it does in a queue of ours.
  const takes = role !== 'dead-letters' || !(adopted || native);
  return [...INSPECT, ...(takes ? RECEIVE : []), ...(native ? [] : ['sqs:SendMessage'])];
}

export function permissionsOf(resources: readonly Resource[], native: boolean): BrokerPlan['permissions'] {
  return {
    consume: [...new Set(resources.flatMap((resource) => consumerActions(resource, native)))],
    provision: [...INSPECT, 'sqs:CreateQueue', 'sqs:SetQueueAttributes', 'sqs:TagQueue'],
  };
}

/** The policy of a consumer's role. The region is open, and so is the account unless a queue's URL gives it. */
export function iamPolicy(route: Route, resources: readonly Resource[], native: boolean, partition: string): string {
  const queues = queuesOf(route);
  const arnOf = (name: string): string => {
    const url = [...Object.values(queues).filter((queue) => nameOf(queue) === name), queues.queue].find(isUrl);
    return `arn:${partition}:sqs:*:${(url && accountOf(url)?.match(/^\d{12}$/)?.[0]) ?? '*'}:${name}`;
  };
  const Statement = resources.map((resource) => ({
    Effect: 'Allow',
    Action: consumerActions(resource, native),
    Resource: arnOf(resource.name),
  }));
  return `${JSON.stringify({ Version: '2012-10-17', Statement }, null, 2)}\n`;
}
