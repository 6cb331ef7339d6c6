import { fixed, type Plan, plan, type Subscription } from '@redeliver/core';
import { expect, it } from 'vitest';
import { sqs } from '../driver.ts';

const planFor = (subscription: Partial<Subscription>, mode?: 'native') =>
  plan(sqs({ url: 'sqs://key:secret@r?endpoint=http://127.0.0.1:1', mode }), {
    source: 'orders',
    group: 'billing',
    ...subscription,
  });
const namesFor = (source: string) => planFor({ source }).resources.map((resource) => resource.name);

it('names queues as they are stored', () => {
  expect(namesFor('orders')).toEqual(['orders-dlq', 'orders', 'orders-marks.fifo']);
  expect(namesFor('orders.fifo')).toEqual(['orders-dlq.fifo', 'orders.fifo', 'orders-fifo-marks.fifo']);
});

it('keeps the names of long sources apart, within 80 characters', () => {
  const names = ['a', 'b'].flatMap((last) => namesFor('x'.repeat(79) + last));
  expect(new Set(names).size).toBe(6);
  expect(names.map((name) => name.length)).toEqual(names.map(() => 80));
});

it.each<[Partial<Subscription>, string, 'native'?]>([
  [{ source: 'a.b' }, 'INVALID_NAME'],
  [{ source: 'x'.repeat(81) }, 'INVALID_NAME'],
  [{ group: 'a"b' }, 'INVALID_NAME'],
  [{ names: { deadLetters: 'dead.fifo' } }, 'INVALID_NAME'],
  [{ names: { deadLetters: 'https://sqs.example/000000000000/orders' } }, 'INVALID_NAME'],
  [{ ordering: 'key' }, 'UNSUPPORTED'],
  [{ source: 'orders.fifo', ordering: 'none' }, 'UNSUPPORTED'],
  [{ names: { retry: 'later' } }, 'UNSUPPORTED'],
  [{ policy: { attempts: 1001 } }, 'UNSUPPORTED', 'native'],
  [{ policy: { backoff: fixed('12h') } }, 'WAIT_TOO_LONG', 'native'],
  [{ policy: { backoff: fixed('15d') } }, 'WAIT_TOO_LONG'],
])('refuses %j', (subscription, code, mode) => {
  expect(() => planFor(subscription, mode)).toThrow(expect.objectContaining({ code }));
});

it('writes Terraform that refers to an adopted queue', () => {
  const { formats } = planFor({ names: { deadLetters: '1-dead' }, policy: { attempts: 3 } }, 'native');
  expect(formats?.terraform?.()).toBe(`variable "orders_kms_key" {
  description = "The KMS key of queue orders, if it has one. Its other queues get the same."
  type        = string
  default     = null
}

data "aws_sqs_queue" "_1-dead" {
  name = "1-dead"
}

resource "aws_sqs_queue" "orders" {
  name                       = "orders"
  message_retention_seconds  = 1209600
  max_message_size           = 1048576
  visibility_timeout_seconds = 900
  kms_master_key_id          = var.orders_kms_key

  redrive_policy = jsonencode({
    deadLetterTargetArn = data.aws_sqs_queue._1-dead.arn
    maxReceiveCount     = 3
  })

  tags = {
    "redeliver:group" = "billing"
    "redeliver:role"  = "queue"
  }
}
`);
});

const arnsOf = ({ formats }: Plan): string[] =>
  JSON.parse(formats?.iam?.() ?? '').Statement.map(({ Resource }: { Resource: string }) => Resource);

it("puts a source's queues in the account of its URL", () => {
  expect(arnsOf(planFor({ names: { queue: 'https://sqs.example/123456789012/theirs' } }))).toEqual(
    ['theirs-dlq', 'theirs', 'theirs-marks.fifo'].map((name) => `arn:aws:sqs:*:123456789012:${name}`),
  );
});

it.each([
  ['us-gov-west-1', 'aws-us-gov'],
  ['cn-north-1', 'aws-cn'],
  ['us-isob-east-1', 'aws-iso-b'],
  ['eu-west-1', 'aws'],
  [async () => 'cn-north-1', '*'],
])('writes ARNs for the partition of %s', (region, partition) => {
  const broker = sqs({ url: 'sqs://key:secret@r?endpoint=http://127.0.0.1:1', region: region as string });
  expect(arnsOf(plan(broker, { source: 'orders', group: 'billing' }))[1]).toBe(`arn:${partition}:sqs:*:*:orders`);
});

it("allows a minute for the counts of AWS, and none for an emulator's", () => {
  const subscription = { source: 'orders', group: 'billing' };
  expect([plan(sqs('sqs://key:secret@eu-west-1'), subscription).countLagMs, planFor({}).countLagMs]).toEqual([
    60_000,
    undefined,
  ]);
});
