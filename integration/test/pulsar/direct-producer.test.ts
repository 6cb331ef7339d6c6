import { publish } from '@redeliver/core';
import { pulsar } from '@redeliver/pulsar';
import type { Message } from 'pulsar-client';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { Distance } from '../../src/bench/distance.ts';
import { numbered } from '../fixture.ts';
import { BarePulsar } from './bare.ts';
import { unique } from './fixture.ts';

const url = inject('brokers').pulsar;
const bare = new BarePulsar(url);
const direct = pulsar(url);
const throughClient = pulsar({ client: bare.client, admin: bare.adminUrl });
afterAll(async () => {
  await Promise.all([direct.close(), throughClient.close()]);
  await bare.close();
});

/** Publishes to a new topic, and reads it back with the bare client. */
async function stored(broker, messages, partitions = 0, perCall = messages.length): Promise<Message[]> {
  const topic = unique().source;
  await (partitions ? bare.admin('PUT', `${topic}/partitions`, partitions) : bare.admin('PUT', topic));
  const consumer = await bare.client.subscribe({ topic, subscription: 's' });
  const callAt = (at) => publish(broker, topic, messages.slice(at * perCall, (at + 1) * perCall));
  await Promise.all(Array.from({ length: messages.length / perCall }, (_, at) => callAt(at)));
  const received = [];
  while (received.length < messages.length) received.push(await consumer.receive());
  await consumer.close();
  return received;
}

const partitionOf = (message: Message) => message.getTopicName().split('-').at(-1);
const entryOf = (message: Message) => message.getMessageId().toString().split(',').slice(0, 2).join();
const text = (message: Message) => message.getData().toString();

describe.concurrent('our own producer', () => {
  it("stores each message as the client's does, alone or in a batch, and in the same partition", async () => {
    const keys = ['a', 'order-1042', 'clé/ключ', '☃😀', 'k'.repeat(300), ...numbered(20)];
    const messages = [...keys, ...keys.slice(0, 10)].map((key, index) => ({
      body: String(index),
      key,
      headers: index % 2 ? { 'naïve name': `two\nlines ${index}`, empty: '' } : {},
    }));
    const read = async (broker) =>
      Object.fromEntries(
        (await stored(broker, messages, 7)).map((each) => [
          text(each),
          [partitionOf(each), each.getPartitionKey(), { ...each.getProperties() }],
        ]),
      );
    expect(await read(direct)).toEqual(await read(throughClient));
  });

  it("keeps a key's order across batches and around a large message, and puts one key in a batch", async () => {
    const messages = numbered(3000).map((n, index) => ({
      body: n.padEnd(index === 1500 ? 200_000 : 500),
      key: `key-${index % 3}`,
    }));
    const received = await stored(direct, messages);
    for (const key of ['key-0', 'key-1', 'key-2']) {
      const bodies = received.filter((each) => each.getPartitionKey() === key).map(text);
      expect(bodies).toEqual(messages.filter((each) => each.key === key).map(({ body }) => body));
    }
    const entries = new Set(received.map(entryOf));
    expect(new Set(received.map((each) => `${entryOf(each)} ${each.getPartitionKey()}`)).size).toBe(entries.size);
    expect(entries.size).toBeLessThan(30);
  });

  it('keeps the order of calls that overlap, also where some have a large message', async () => {
    const messages = numbered(2000).map((n, index) => ({ body: n.padEnd(index % 900 === 10 ? 200_000 : 10) }));
    const received = await stored(direct, messages, 0, 100);
    expect(received.map((each) => text(each).trim())).toEqual(numbered(2000));
  });

  it('spreads messages without a key over the partitions', async () => {
    const messages = numbered(400).map((body) => ({ body }));
    expect(new Set((await stored(direct, messages, 4)).map(partitionOf)).size).toBe(4);
  });

  it('refuses a message whose key makes it too large, and stores the others', async () => {
    const messages = [{ body: 'before' }, { body: 'x', key: 'k'.repeat(6 * 2 ** 20) }, { body: 'after' }];
    await expect(stored(direct, messages)).rejects.toMatchObject({
      failed: [{ index: 1, error: { code: 'MESSAGE_TOO_LARGE' } }],
    });
  });

  it('goes on after the broker has unloaded the topic', async () => {
    const topic = unique().source;
    await bare.admin('PUT', topic);
    await bare.admin('PUT', `${topic}/subscription/s`);
    await publish(direct, topic, { body: 'before' });
    await bare.admin('PUT', `${topic}/unload`);
    await publish(direct, topic, { body: 'after' });
    expect(await bare.backlog(topic, 's')).toBe(2);
  });

  it('connects to a broker so slow that all the steps together take longer than one may', async () => {
    const port = await new Distance(1700).before(Number(new URL(url).port));
    await using far = pulsar({ url: `pulsar://127.0.0.1:${port}`, admin: bare.adminUrl });
    expect((await stored(far, [{ body: 'slow' }])).map(text)).toEqual(['slow']);
  });
});
