// What the users' projects run.

/** Beside the app that `nest new` writes. */
export const nestSpec = (url: string, source: string) => `
import { Injectable } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { deadLetters, fixed, type Message, NonRetryableError, provision } from 'redeliver';
import { brokerNames } from 'redeliver/brokers';
import { Consume, RedeliverModule, RedeliverService } from 'redeliver/nestjs';
import { rabbitmq } from 'redeliver/rabbitmq';

const rules = [{ when: { code: 'ENOENT' }, action: 'retry' as const }];
const billing = { source: '${source}', group: 'billing', policy: { backoff: fixed('1s'), rules } };
const attempts: number[] = [];

@Injectable()
class Billing {
  @Consume(billing)
  async bill(message: Message): Promise<void> {
    attempts.push(message.attempt);
    // Under Jest, an error of Node's own is no instance of the test's Error.
    const cause = await readFile('missing').catch((error) => error);
    throw message.attempt === 1 ? cause : new NonRetryableError('card declined', { cause });
  }
}

it('retries, then dead-letters', async () => {
  expect(brokerNames).toContain('rabbitmq');
  const broker = rabbitmq('${url}');
  const imports = [RedeliverModule.forRoot({ broker, provision: true })];
  const app = await (await Test.createTestingModule({ imports, providers: [Billing] }).compile()).init();
  await app.get(RedeliverService).publish(billing.source, { body: new TextEncoder().encode('order') });

  const letters = [];
  while (letters.length === 0) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    for await (const letter of deadLetters(broker, billing).list()) letters.push(letter);
  }
  await app.close();
  await broker.close();
  expect(attempts).toEqual([1, 2]);
  expect(letters[0].failure.error).toMatchObject({ message: 'card declined', causes: [{ code: 'ENOENT' }] });
}, 120_000);

it('understands the errors of Node', async () => {
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const broker = rabbitmq('amqp://127.0.0.1:' + (closed.address() as AddressInfo).port);
  await once(closed.close(), 'close');
  await expect(provision(broker, billing)).rejects.toMatchObject({ code: 'BROKER_UNREACHABLE' });
  await broker.close();
}, 120_000);
`;

/** The first attempt fails and the second times out, so the letter has a name that minifying could change. */
const SUBSCRIPTION = `
  const subscription = { source: process.env.SOURCE, group: process.env.SOURCE, policy: { attempts: 2, backoff: fixed('1s') } };
  const handling = {
    ...subscription,
    timeout: 200,
    handle: ({ attempt }) => (attempt === 1 ? Promise.reject(new RetryableError('gateway down')) : new Promise(() => {})),
  };`;

export const lambda = `
  import { fixed, RetryableError } from 'redeliver';
  import { lambdaHandler, sqs } from 'redeliver/sqs';
  ${SUBSCRIPTION}
  export const handler = lambdaHandler(sqs(process.env.URL), handling);`;

/** Does what an event source mapping does, with the bundle and the bare SDK, until the message is a dead letter. */
export const lambdaRuntime = `
  import { SQS } from '@aws-sdk/client-sqs';
  import { deadLetters, fixed, provision, publish } from 'redeliver';
  import { sqs } from 'redeliver/sqs';
  import { handler } from './dist/handler.mjs';
  ${SUBSCRIPTION}
  const broker = sqs(process.env.URL);
  await provision(broker, subscription);
  await publish(broker, subscription.source, { body: 'order' });

  const endpoint = new URL(process.env.URL).searchParams.get('endpoint');
  const client = new SQS({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } });
  const { QueueUrl } = await client.getQueueUrl({ QueueName: subscription.source });
  const all = { QueueUrl, WaitTimeSeconds: 1, MessageAttributeNames: ['All'], MessageSystemAttributeNames: ['All'] };
  for (;;) {
    for (const { MessageId, ReceiptHandle, Body, Attributes, MessageAttributes } of (await client.receiveMessage(all)).Messages ?? []) {
      const attributes = Object.entries(MessageAttributes ?? {});
      const record = {
        messageId: MessageId,
        receiptHandle: ReceiptHandle,
        body: Body,
        attributes: Attributes,
        messageAttributes: Object.fromEntries(attributes.map(([name, each]) => [name, { dataType: each.DataType, stringValue: each.StringValue }])),
        eventSourceARN: 'arn:aws:sqs:us-east-1:000000000000:' + subscription.source,
      };
      await handler({ Records: [record] }, { getRemainingTimeInMillis: () => 60_000 });
    }
    for await (const { failure } of deadLetters(broker, subscription).list()) {
      console.log(failure.attempts, failure.error.name);
      process.exit();
    }
  }`;

export const consumer = (name: string) => `
  import { consume, fixed, provision, publish, RetryableError } from 'redeliver';
  import { ${name} } from 'redeliver/${name}';
  ${SUBSCRIPTION}
  const broker = ${name}(process.env.URL);
  provision(broker, subscription).then(async () => {
    (await consume(broker, handling)).on('dead-letter', ({ failure }) => {
      console.log(failure.attempts, failure.error.name);
      return broker.close();
    });
    await publish(broker, subscription.source, { body: 'order' });
  });`;
