import { consume, deadLetters, doctor, fixed, provision } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { afterAll, describe, expect, it } from 'vitest';
import { listed, record, until } from '../fixture.ts';
import { bareSqs } from './bare.ts';
import { query, startMoto } from './moto.ts';

const moto = await startMoto();
const bare = bareSqs(moto.url);
const broker = sqs(moto.url);
afterAll(() => broker.close().then(moto.stop));

const policy = { attempts: 3, backoff: fixed(0), jitter: 0, otherwise: 'retry' } as const;
const sns = (Action: string, parameters: Record<string, string>) =>
  query(moto.endpoint, 'sns', { Action, ...parameters });
const attribute = (key: string, value: string) => ({
  'Attributes.entry.1.key': key,
  'Attributes.entry.1.value': value,
});

describe.concurrent('behind an SNS topic', () => {
  for (const suffix of ['', '.fifo']) {
    it(`gives each group the message, and its retries and redrive to one alone: orders${suffix}`, async () => {
      const topic = await sns('CreateTopic', {
        Name: `orders${suffix}`,
        ...(suffix && attribute('FifoTopic', 'true')),
      });
      const TopicArn = topic('TopicArn');
      async function subscribe(group: string, raw: boolean) {
        const subscription = {
          source: `orders-${group}${suffix}`,
          group,
          policy,
          ordering: suffix ? 'key' : 'none',
        } as const;
        await provision(broker, subscription);
        const { QueueArn: Endpoint = '' } = await bare.attributes(subscription.source);
        await sns('Subscribe', {
          TopicArn,
          Protocol: 'sqs',
          Endpoint,
          ...attribute('RawMessageDelivery', String(raw)),
        });
        return subscription;
      }
      const publish = (Message: string) =>
        sns('Publish', {
          TopicArn,
          Message,
          'MessageAttributes.entry.1.Name': 'tenant',
          'MessageAttributes.entry.1.Value.DataType': 'String',
          'MessageAttributes.entry.1.Value.StringValue': 'acme',
          ...(suffix && { MessageGroupId: 'k', MessageDeduplicationId: Message }),
        });
      const [billing, shipping] = [await subscribe('billing', false), await subscribe('shipping', true)];
      const failing = await record(broker, billing, { unwrap: 'sns' });
      const shipped: unknown[] = [];
      await consume(broker, {
        ...shipping,
        unwrap: 'sns',
        handle: (each) => void shipped.push([each.text(), each.headers]),
      });

      await publish('bad');
      const dead = async (runs: number) => failing.runs.length === runs && (await bare.depth(billing.source)) === 0;
      await until(() => dead(3));
      expect(await deadLetters(broker, billing).redrive()).toMatchObject({ moved: 1, complete: true });
      await until(() => dead(6));
      await publish('last');
      await until(() => shipped.length >= 2 && failing.runs.length >= 7);

      expect(failing.attemptsOf('bad')).toEqual([1, 2, 3, 1, 2, 3]);
      expect(failing.runs.map(({ headers }) => headers)).toEqual(Array(7).fill({ tenant: 'acme' }));
      expect(shipped).toEqual(['bad', 'last'].map((text) => [text, { tenant: 'acme' }]));
      expect(await listed(broker, shipping)).toEqual([]);
    });
  }
});

describe.concurrent('settings that ElasticMQ lacks', () => {
  const problems = async (source: string) =>
    (await doctor(broker, { source, group: 'g' })).map(({ problem }) => problem);
  const keysOf = (source: string) =>
    Promise.all(['-dlq', '-marks.fifo'].map(async (end) => (await bare.attributes(source + end)).KmsMasterKeyId));
  const set = async (name: string, Attributes: Record<string, string>) =>
    bare.client.setQueueAttributes({ QueueUrl: await bare.urlOf(name), Attributes });

  it("gives an encrypted source's key to the queues that it creates", async () => {
    await bare.client.createQueue({ QueueName: 'secret', Attributes: { KmsMasterKeyId: 'alias/orders' } });
    await provision(broker, { source: 'secret', group: 'g' });
    expect([await keysOf('secret'), await problems('secret')]).toEqual([['alias/orders', 'alias/orders'], []]);
  });

  it('finds a missing key and a low size limit, and provision corrects both', async () => {
    await provision(broker, { source: 'later', group: 'g' });
    await set('later', { KmsMasterKeyId: 'alias/orders' });
    for (const name of ['later', 'later-dlq']) await set(name, { MaximumMessageSize: '262144' });
    expect(await problems('later')).toEqual([
      expect.stringContaining('takes 262144 bytes'),
      expect.stringContaining('"later-dlq" is not'),
      expect.stringContaining('"later-marks.fifo" is not'),
    ]);
    await provision(broker, { source: 'later', group: 'g' });
    expect(await problems('later')).toEqual([]);
    expect(await bare.attributes('later-dlq')).toMatchObject({
      KmsMasterKeyId: 'alias/orders',
      MaximumMessageSize: '1048576',
    });
  });
});
