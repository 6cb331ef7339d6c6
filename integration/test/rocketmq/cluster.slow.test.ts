// Two brokers behind one proxy. The first has the notes topics.
import { setTimeout as sleep } from 'node:timers/promises';
import { startBroker } from '@redeliver/brokers';
import { counts, deadLetters, doctor, plan, provision, publish, type Subscription } from '@redeliver/core';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, afterEach, expect, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { bareRocketMq, reconnecting } from './bare.ts';
import { nameOf, unique, watch } from './fixture.ts';

// Without this setting, a test's messages are always in memory, where the broker never skips them.
const cluster = await startBroker('rocketmq', { nodes: 2, settings: { initPopOffsetByCheckMsgInMem: false } });
const [first, second] = cluster.nodes;
const bare = await bareRocketMq(cluster.url);
const nameServer = reconnecting(`127.0.0.1:${first.ports.namesrv}`);
const broker = rocketmq(cluster.url);
afterAll(async () => {
  bare.close();
  nameServer.close();
  await broker.close().finally(() => cluster.stop());
});

const isListed = async ({ name }) => (await nameServer.ask(106, {})).body.toString().includes(name);
const kill = (node) => node.kill().then(() => until(async () => !(await isListed(node))));
const start = (node) => node.start().then(() => until(() => isListed(node)));
// A test that fails must not leave a broker down for the next.
afterEach(() => Promise.all(cluster.nodes.map(start)), 180_000);
const brokerDown = { code: 'BROKER_UNREACHABLE', message: expect.stringMatching(/down/) };

/** 50 letters on each broker, of which the first broker's first 20 and the second's first 20 are purged. */
async function withLetters(subscription: Subscription) {
  await provision(broker, subscription);
  for (const [index, node] of bare.brokers.entries()) {
    for (const n of numbered(50)) await node.store(nameOf(subscription, 'dead-letters'), `${index} ${n}`);
  }
  const where = (letter) => Number(letter.text().split(' ')[1]) < 20;
  expect(await deadLetters(broker, subscription).purge({ where })).toMatchObject({ purged: 40, complete: true });
  return subscription;
}

it('starts at the first message of queues and brokers that were added while no consumer ran', async () => {
  const subscription = unique();
  const { source, group } = subscription;
  await bare.brokers[0].createTopic(source, 'NORMAL', 1);
  await provision(broker, subscription);
  // As on a broker that has only just joined.
  await bare.brokers[1].ask(207, { groupName: group, cleanOffset: true });
  await bare.createTopic(source, 'NORMAL', 2);
  for (const [index, node] of bare.brokers.entries()) {
    for (const n of numbered(20)) await node.store(source, `${index} ${n}`, { queueId: Number(n) % 2 });
  }
  await until(async () => (await doctor(broker, subscription)).some(({ problem }) => problem.includes('3 new queues')));
  const { runs, consumer } = await watch(broker, subscription);
  await until(() => new Set(runs).size === 40);
  await consumer.stop();
  expect(await doctor(broker, subscription)).toEqual([]);
});

it('neither brings back purged letters nor calls a listing whole while the broker with the notes is down', async () => {
  const subscription = await withLetters(unique());
  const letters = deadLetters(broker, subscription);
  await kill(first);
  expect(await letters.summary()).toMatchObject({ total: 0, partial: expect.stringMatching(/down/) });
  expect((await counts(broker, subscription)).partial?.deadLetters).toMatch(/down/);
  await expect(letters.redrive()).rejects.toMatchObject(brokerDown);
  await expect(provision(broker, subscription)).rejects.toMatchObject(brokerDown);
  await until(async () =>
    (await doctor(broker, subscription).catch(() => [])).some(({ code }) => code === 'BROKER_UNREACHABLE'),
  );

  await start(first);
  expect(await listed(broker, subscription)).toHaveLength(60);
  // The proxy takes a moment to see the broker again.
  expect(await until(() => letters.redrive().catch(() => false))).toMatchObject({ moved: 60, complete: true });
});

it('says what it misses while the other broker is down, and keeps order in a group that was provisioned then', async () => {
  const subscription = await withLetters(unique());
  const retired = await withLetters(unique());
  const ordered = unique({}, { ordering: 'key' });
  expect(plan(broker, ordered).notes.join()).toMatch(/broker goes down.*overtake/);
  await kill(second);
  const letters = deadLetters(broker, subscription);
  expect(await letters.summary()).toMatchObject({ total: 30, partial: expect.stringMatching(/down/) });
  expect(await letters.purge({ includeUnowned: true })).toMatchObject({
    purged: 30,
    complete: false,
    partial: expect.stringMatching(/down/),
  });

  await using declared = rocketmq(`${cluster.url}&brokers=${first.name},${second.name}`);
  await expect(provision(declared, ordered)).rejects.toMatchObject(brokerDown);
  await using smaller = rocketmq(`${cluster.url}&brokers=${first.name}`);
  await until(() => provision(smaller, retired).catch(() => false));
  expect(await deadLetters(broker, retired).count()).toBe(30);

  await until(() => provision(broker, ordered).catch(() => false));
  const runs: string[] = [];
  const { consumer, errors } = await watch(broker, ordered, {
    async handle(message) {
      await sleep((Number(message.text()) * 7) % 20);
      runs.push(message.text());
    },
  });
  const bodies = numbered(400);
  const keyOf = (body: string) => `key-${Number(body) % 4}`;
  await start(second);
  await until(() => errors.some((error) => error.includes('out of order')));
  // Polls that were open by then end first. What they may bring is the order guard's part, which has its own test.
  await consumer.pause();
  await consumer.resume();
  await publish(
    broker,
    ordered.source,
    bodies.map((body) => ({ body, key: keyOf(body) })),
  );
  expect(await doctor(broker, ordered)).toMatchObject([
    { severity: 'error', problem: expect.stringContaining(second.name) },
  ]);
  await expect(watch(broker, ordered)).rejects.toMatchObject({ code: 'TOPOLOGY_DIFFERS' });
  expect(runs).toEqual([]);
  await provision(broker, ordered);
  expect(await doctor(broker, ordered)).toEqual([]);
  await until(() => new Set(runs).size === 400);
  await consumer.stop();
  const byKey = (all: string[]) => [...new Set(all)].sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  expect(byKey(runs)).toEqual(byKey(bodies));
  expect(await letters.count()).toBe(30);
});
