import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import { GROUP_TAG, isUrl, nameOf, queuesOf, ROLE_TAG } from './names.ts';

const LOOK = ['sqs:GetQueueUrl', 'sqs:GetQueueAttributes', 'sqs:ListQueueTags'];
const TAKE = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:ChangeMessageVisibility'];

/** The least that a consumer needs on one queue. A batch call takes the permission of its single form. */
function consumerActions({ role }: Resource, native: boolean): string[] {
  return [...LOOK, ...(role === 'dead-letters' ? [] : TAKE), ...(native ? [] : ['sqs:SendMessage'])];
}

export function permissionsOf(resources: readonly Resource[], native: boolean): BrokerPlan['permissions'] {
  return {
    consume: [...new Set(resources.flatMap((resource) => consumerActions(resource, native)))],
    provision: [...LOOK, 'sqs:CreateQueue', 'sqs:SetQueueAttributes', 'sqs:TagQueue'],
  };
}

/** The policy of a consumer's role. The region and the account are open, unless a queue's URL gives the account. */
export function iamPolicy(route: Route, resources: readonly Resource[], native: boolean): string {
  const urls = Object.values(queuesOf(route)).filter(isUrl);
  const accountOf = (name: string): string | undefined =>
    urls.find((url) => nameOf(url) === name)?.match(/\/(\d{12})\//)?.[1];
  const Statement = resources.map((resource) => ({
    Effect: 'Allow',
    Action: consumerActions(resource, native),
    Resource: `arn:aws:sqs:*:${accountOf(resource.name) ?? '*'}:${resource.name}`,
  }));
  return `${JSON.stringify({ Version: '2012-10-17', Statement }, null, 2)}\n`;
}

const ARGUMENTS: Readonly<Record<string, string>> = {
  FifoQueue: 'fifo_queue',
  DeduplicationScope: 'deduplication_scope',
  FifoThroughputLimit: 'fifo_throughput_limit',
  MessageRetentionPeriod: 'message_retention_seconds',
};

/** Adopted queues become data sources. Names and groups have been checked to hold nothing that HCL would interpret. */
export function terraform(resources: readonly Resource[], group: string): string {
  const labelOf = (name: string): string => name.replace('.', '__').replace(/^[\d-]/, '_$&');
  const blocks = resources.map(({ name, role, adopted, settings }) => {
    if (adopted) return `data "aws_sqs_queue" "${labelOf(name)}" {\n  name = "${name}"\n}\n`;
    const { deadLetterQueue, maxReceiveCount, ...attributes } = settings;
    const target = resources.find((resource) => resource.name === deadLetterQueue);
    const lines = [
      ...aligned([
        ['name', name],
        ...Object.entries(attributes).map(([key, value]): Pair => [ARGUMENTS[key] ?? key, value]),
      ]),
      ...(target
        ? [
            '',
            'redrive_policy = jsonencode({',
            `  deadLetterTargetArn = ${target.adopted ? 'data.' : ''}aws_sqs_queue.${labelOf(target.name)}.arn`,
            `  maxReceiveCount     = ${maxReceiveCount}`,
            '})',
          ]
        : []),
      '',
      'tags = {',
      ...aligned([
        [`  "${GROUP_TAG}"`, group],
        [`  "${ROLE_TAG}"`, role],
      ]),
      '}',
    ];
    return `resource "aws_sqs_queue" "${labelOf(name)}" {\n${lines.map((line) => line && `  ${line}`).join('\n')}\n}\n`;
  });
  return blocks.join('\n');
}

type Pair = readonly [name: string, value: unknown];

/** As `terraform fmt` leaves them. */
function aligned(pairs: readonly Pair[]): string[] {
  const width = Math.max(...pairs.map(([name]) => name.length));
  return pairs.map(([name, value]) => `${name.padEnd(width)} = ${JSON.stringify(value)}`);
}
