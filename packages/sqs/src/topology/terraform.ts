import type { Resource } from '@redeliver/core/driver';
import { GROUP_TAG, ROLE_TAG } from './names.ts';

const ARGUMENTS: Readonly<Record<string, string>> = {
  FifoQueue: 'fifo_queue',
  DeduplicationScope: 'deduplication_scope',
  FifoThroughputLimit: 'fifo_throughput_limit',
  MaximumMessageSize: 'max_message_size',
  MessageRetentionPeriod: 'message_retention_seconds',
  VisibilityTimeout: 'visibility_timeout_seconds',
};

/** An argument's name, and its value in HCL. */
type Argument = readonly [name: string, expression: string];

const labelOf = (name: string): string => name.replace('.', '__').replace(/^[\d-]/, '_$&');
const quoted = (value: unknown): string => JSON.stringify(value);

/** Adopted queues become data sources. Names and groups have been checked to hold nothing that HCL would interpret. */
export function terraform(resources: readonly Resource[], group: string): string {
  // Terraform's data source does not tell an adopted queue's key, so the user gives it.
  const source = (resources.find(({ role }) => role === 'queue') as Resource).name;
  const key = `${labelOf(source)}_kms_key`;
  const variable = block(`variable "${key}"`, [
    ...aligned([
      ['description', quoted(`The KMS key of queue ${source}, if it has one. Its other queues get the same.`)],
      ['type', 'string'],
      ['default', 'null'],
    ]),
  ]);

  const queues = resources.map(({ name, role, adopted, settings }) => {
    if (adopted) return block(`data "aws_sqs_queue" "${labelOf(name)}"`, [`name = ${quoted(name)}`]);
    const { deadLetterQueue, maxReceiveCount, ...attributes } = settings;
    const target = resources.find((resource) => resource.name === deadLetterQueue);
    return block(`resource "aws_sqs_queue" "${labelOf(name)}"`, [
      ...aligned([
        ['name', quoted(name)],
        ...Object.entries(attributes).map(([name, value]): Argument => [ARGUMENTS[name] ?? name, quoted(value)]),
        ['kms_master_key_id', `var.${key}`],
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
        [`  "${GROUP_TAG}"`, quoted(group)],
        [`  "${ROLE_TAG}"`, quoted(role)],
      ]),
      '}',
    ]);
  });
  return [...(resources.every(({ adopted }) => adopted) ? [] : [variable]), ...queues].join('\n');
}

const block = (head: string, lines: readonly string[]): string =>
  `${head} {\n${lines.map((line) => line && `  ${line}`).join('\n')}\n}\n`;

/** As `terraform fmt` leaves them. */
function aligned(all: readonly Argument[]): string[] {
  const width = Math.max(...all.map(([name]) => name.length));
  return all.map(([name, expression]) => `${name.padEnd(width)} = ${expression}`);
}
