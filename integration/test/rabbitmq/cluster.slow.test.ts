import { setTimeout as sleep } from 'node:timers/promises';
import { startBroker } from '@redeliver/brokers';
import { startProxy } from '@redeliver/conformance/proxy';
import { consume, deadLetters, provision } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { expect, it } from 'vitest';
import { numbered, until } from '../fixture.ts';
import { BareRabbit } from './bare.ts';
import { unique } from './fixture.ts';
import { deadOf, queueOf } from './harness.ts';

it('gets back what consumers and operations held when their node dies', async () => {
  await using cluster = await startBroker('rabbitmq', { nodes: 3 });
  // The first node leads the queues, since they are declared there. It stays up, so no election frees anything.
  const [leader, victim] = cluster.nodes;
  await using admin = rabbitmq(leader.url);
  const bare = await BareRabbit.connect(leader.url);
  const [grown, paused, crossing, listing, redriving] = numbered(5).map(() => unique());
  for (const subscription of [grown, paused, crossing, listing, redriving]) await provision(admin, subscription);
  const fill = (queue, count) =>
    bare.send(
      '',
      numbered(count).map((body) => ({ body, routingKey: queue })),
    );
  await Promise.all([
    fill(queueOf(grown), 3000),
    fill(queueOf(paused), 50),
    fill(deadOf(listing), 3000),
    fill(deadOf(redriving), 3000),
  ]);

  const doomed = rabbitmq(victim.url);
  const hung = new Set();
  const start = (subscription) =>
    consume(doomed, {
      ...subscription,
      handle: (message) => (message.text() === '0' ? new Promise(() => hung.add(subscription)) : undefined),
    }).then((consumer) => consumer.on('error', () => {}) && consumer);
  const consumers = [await start(grown), await start(paused)];
  await until(async () => hung.size === 2 && (await bare.ready(queueOf(grown))) === 0);
  consumers[1].pause();

  const letters = deadLetters(doomed, listing).list()[Symbol.asyncIterator]();
  for (const _ of numbered(1500)) await letters.next();
  // It holds the letters that stay, and is too slow to get to the end of the others.
  const where = (letter) => Number(letter.text()) >= 2500;
  const redrive = deadLetters(doomed, redriving)
    .redrive({ where, rate: 1 })
    .catch(() => {});
  await until(async () => (await bare.ready(queueOf(redriving))) > 0);

  // This one pauses while it holds nothing, but deliveries are on their way to it.
  const { port } = new URL(victim.url);
  await using proxy = await startProxy(Number(port));
  const distant = rabbitmq(victim.url.replace(`:${port}`, `:${proxy.port}`));
  const unaware = (await consume(distant, { ...crossing, concurrency: 10, handle() {} })).on('error', () => {});
  proxy.stall('answers');
  await fill(queueOf(crossing), 5);
  await until(async () => (await bare.ready(queueOf(crossing))) === 0);
  unaware.pause();
  // Time for a cancel to reach the queue, which no count shows.
  await sleep(1000);

  await victim.kill();
  await until(async () => (await bare.ready(queueOf(crossing))) === 5);
  const hasFirst = async (queue) => (await bare.peek(queue)).some(({ content }) => String(content) === '0');
  await until(async () => (await hasFirst(queueOf(grown))) && hasFirst(queueOf(paused)));
  await until(async () => (await bare.ready(deadOf(listing))) === 3000);
  await until(async () => (await bare.ready(deadOf(redriving))) + (await bare.ready(queueOf(redriving))) >= 3000);
  expect(await deadLetters(admin, listing).summary()).toMatchObject({ total: 3000 });

  await Promise.all([...[...consumers, unaware].map((consumer) => consumer.stop({ drain: 0 })), bare.close()]);
  await Promise.all([doomed.close(), distant.close(), redrive]);
});
