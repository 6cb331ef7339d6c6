import { startBroker } from '@redeliver/brokers';
import { counts, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { expect, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { unique, watch } from './fixture.ts';

it('follows its partitions and its group as their leaders change', { timeout: 300_000 }, async () => {
  const replicated = { 'offsets.topic.replication.factor': 2, 'offsets.topic.num.partitions': 2 };
  await using first = await startBroker('kafka', { settings: replicated });
  await using second = await startBroker('kafka', {
    settings: ({ bind, ports }) => ({
      ...replicated,
      'process.roles': 'broker',
      'node.id': 2,
      'controller.quorum.voters': `1@127.0.0.1:${first.ports.controller}`,
      listeners: `PLAINTEXT://${bind}:${ports.plaintext}`,
    }),
  });
  await using broker = kafka({ url: second.url, partitions: 4, replicationFactor: 2 });
  // These two ids hash to different partitions of the offsets topic, so each broker coordinates one of them.
  const { source, policy } = unique();
  const subscriptions = ['a', 'b'].map((group) => ({ source, group, policy }));
  for (const subscription of subscriptions) await provision(broker, subscription);
  const watchers = await Promise.all(subscriptions.map((subscription) => watch(broker, subscription)));

  const send = async (round: string) => {
    const messages = [...numbered(40), 'bad'].map((text) => ({ body: `${text} ${round}`, key: text }));
    await publish(broker, source, messages);
    await until(() => watchers.every(({ texts }) => messages.every(({ body }) => texts().includes(body))));
  };
  await send('before');
  await Promise.all([second.stop(), send('during')]);
  await send('after');
  for (const subscription of subscriptions) {
    await until(async () => (await counts(broker, subscription)).backlog === 0);
    const letters = await listed(broker, subscription);
    expect(new Set(letters.map(({ body }) => String(Buffer.from(body))))).toEqual(
      new Set(['bad before', 'bad during', 'bad after']),
    );
  }
});
