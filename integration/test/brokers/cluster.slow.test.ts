import { setTimeout as delay } from 'node:timers/promises';
import { isRunning, startBroker } from '@redeliver/brokers';
import { connect } from 'amqplib';
import { expect, it } from 'vitest';

async function onChannel({ url }, work) {
  const connection = await connect(url);
  return work(await connection.createConfirmChannel()).finally(() => connection.close());
}

it('forms one cluster, whose nodes fail and return one at a time', { timeout: 400_000 }, async () => {
  await using cluster = await startBroker('rabbitmq', { nodes: 3 });
  const [first, second, third] = cluster.nodes;
  await onChannel(first, (channel) => channel.assertQueue('shared', { arguments: { 'x-queue-type': 'quorum' } }));
  const seesQueue = (node) => onChannel(node, (channel) => channel.checkQueue('shared')).then(() => true);

  await second.freeze();
  const answer = seesQueue(second);
  expect(await Promise.race([answer, delay(1000, 'silent')])).toBe('silent');
  await second.thaw();
  expect(await answer).toBe(true);

  await third.kill();
  expect(await Promise.all(cluster.nodes.map(({ handle }) => isRunning(handle)))).toEqual([true, true, false]);
  await cluster.start();
  expect(await seesQueue(third)).toBe(true);

  await first.freeze();
  await cluster.stop();
  expect(await Promise.all(cluster.handle.parts.map(isRunning))).toEqual([false, false, false, false]);
  await expect(first.start()).rejects.toMatchObject({ code: 'STOPPED' });
});
