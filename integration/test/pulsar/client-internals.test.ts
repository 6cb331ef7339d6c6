import { afterAll, expect, inject, it } from 'vitest';
import {
  batchIdOf,
  batchSizeOf,
  checkVersion,
  lengthProperty,
  loadClient,
  parsePosition,
  readProperties,
  resultName,
} from '../../../packages/pulsar/src/protocol/client-internals.ts';
import { BarePulsar } from './bare.ts';
import { bodies, unique } from './fixture.ts';

const bare = new BarePulsar(inject('brokers').pulsar);
afterAll(() => bare.close());

async function subscribed() {
  const topic = unique().source;
  return { topic, consumer: await bare.client.subscribe({ topic, subscription: 's', batchIndexAckEnabled: true }) };
}

it('loads the installed client, and refuses a version that has not been tested', async () => {
  expect(await loadClient()).toHaveProperty('Client');
  expect(() => checkVersion('1.18.0')).toThrow(
    expect.objectContaining({ code: 'UNSUPPORTED', message: expect.stringContaining('pulsar-client@1.17.0') }),
  );
});

it("reads a message's place and its batch from its id, and acknowledges the batch with one id", async () => {
  const { topic, consumer } = await subscribed();
  await bare.send(topic, bodies('a', 'b', 'c'));
  await bare.send(topic, [{ data: Buffer.alloc(6 * 2 ** 20) }], { chunkingEnabled: true });
  const ids = [];
  while (ids.length < 4) ids.push((await consumer.receive()).getMessageId());

  expect(ids.map((id) => parsePosition(id.toString()))).toMatchObject([
    ...[0, 1, 2].map((index) => ({ entry: 0, partition: -1, index, chunked: false })),
    { entry: 2, index: -1, chunked: true },
  ]);
  expect(ids.map(batchSizeOf)).toEqual([3, 3, 3, 1]);
  await consumer.acknowledgeId(batchIdOf(ids[1]));
  await consumer.close();
  expect(await bare.backlog(topic, 's')).toBe(2);
});

it('reads the name of a result from an error', async () => {
  const { topic } = await subscribed();
  expect(await bare.client.subscribe({ topic, subscription: 's' }).catch(resultName)).toBe('ConsumerBusy');
  expect(await bare.send(topic, [{ data: Buffer.alloc(6 * 2 ** 20) }]).catch(resultName)).toBe('MessageTooBig');
});

it('knows what becomes of a property named "length"', async () => {
  const { topic, consumer } = await subscribed();
  const sent = [{ length: '12' }, { 0: 'numbered' }, { length: 'long' }];
  await bare.send(
    topic,
    sent.map((properties) => ({ data: Buffer.alloc(1), properties })),
  );
  const read = async () => readProperties(await consumer.receive());
  expect([lengthProperty(await read()), lengthProperty(await read()), await read()]).toEqual([
    '12',
    undefined,
    undefined,
  ]);
});
