// Group membership and record batches are the driver's own, so it goes through the same faults as Kafka's own client.
import { stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startBroker } from '@redeliver/brokers';
import { startProxy } from '@redeliver/conformance/proxy';
import { counts, deadLetters, type PublishError, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { afterAll, describe, expect, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { Bare } from './bare.ts';
import { bodies, topicOf, unique, values, via, watch } from './fixture.ts';
import { startJava } from './java.ts';

const server = await startBroker('kafka');
const [broker, bare, java] = [kafka(server.url), await Bare.connect(server.url), await startJava(server.url)];
afterAll(async () => {
  await Promise.all([broker.close(), bare.close(), java[Symbol.asyncDispose]()]);
  await server.stop();
});

async function on(partitions = 1) {
  const subscription = unique();
  await bare.create(subscription.source, partitions);
  await provision(broker, subscription);
  return subscription;
}

const named = (name: string, count: number) => numbered(count).map((text) => `${name} ${text}`);

/** Stores `kept` and `lost`, and returns what makes a killed broker lose the latter. */
async function storeToLose(topic: string, kept: string[], lost: string[]) {
  const segment = join(server.handle.dir, 'data', `${topic}-0`, `${'0'.repeat(20)}.log`);
  await bare.send(topic, values(kept));
  const { size } = await stat(segment);
  await bare.send(topic, values(lost));
  return () => truncate(segment, size);
}

it('goes on where Java does after the broker has lost the end of a log', async () => {
  await using proxy = await startProxy(server.ports.plaintext);
  await using proxied = via(server.url, proxy.port);
  const cases = await Promise.all(
    [1, 15].flatMap((more) =>
      [true, false].map(async (running) => {
        const subscription = await on();
        const lose = await storeToLose(subscription.source, numbered(990), named('lost', 10));
        const start = async () => ({
          ours: await watch(proxied, subscription, { lease: '2m' }),
          theirs: java.consume(`java-${subscription.group}`, subscription.source),
        });
        const { ours, theirs } = await start();
        await until(() => ours.texts().length === 1000 && theirs.texts().length === 1000);
        if (!running) await Promise.all([ours.consumer.stop(), theirs.stop()]);
        const resume = async () => (running ? { ours, theirs, seen: 1000 } : { ...(await start()), seen: 0 });
        return { subscription, lose, resume, fresh: named('new', more) };
      }),
    ),
  );
  const purged = await on();
  const loseLetter = await storeToLose(topicOf(purged, 'dlt'), ['kept'], ['lost']);
  await deadLetters(broker, purged).purge({ where: ({ body }) => String(Buffer.from(body)) === 'lost' });

  // Our running consumers see the log only once it has grown again.
  proxy.refuse();
  await server.kill();
  await Promise.all([loseLetter(), ...cases.map(({ lose }) => lose())]);
  await server.start();
  for (const { subscription, fresh } of cases) await publish(broker, subscription.source, bodies(fresh));
  proxy.restore();

  for (const { subscription, resume, fresh } of cases) {
    const { ours, theirs, seen } = await resume();
    await until(() => [ours, theirs].every(({ texts }) => texts().includes(fresh.at(-1))));
    await Promise.all([ours.consumer.stop(), theirs.stop()]);
    expect(theirs.texts().slice(seen)).toEqual(fresh);
    expect(ours.texts().slice(seen)).toEqual(fresh);
    expect(ours.errors.filter(({ code }) => code === 'MESSAGES_LOST')).toMatchObject([
      { message: expect.stringContaining(`offsets 990 to 999 of ${subscription.source}-0`) },
    ]);
  }
  await publish(broker, topicOf(purged, 'dlt'), { body: 'in the place of a purged one' });
  expect(await listed(broker, purged)).toHaveLength(2);
});

describe.concurrent('on a broker that stays up', () => {
  it.each([
    ['RangeAssignor', 'Java'],
    ['RoundRobinAssignor', 'Java'],
    ['StickyAssignor', 'Java'],
    ['CooperativeStickyAssignor', 'Java'],
    ['CooperativeStickyAssignor', 'Redeliver'],
  ])('shares a group with a consumer on the %s, when %s leads', async (strategy, leader) => {
    const subscription = await on(4);
    const { source, group } = subscription;
    let ours = leader === 'Redeliver' ? await watch(broker, subscription) : undefined;
    if (ours) await until(async () => (await bare.admin.describeGroups([group])).groups[0]?.state === 'Stable');
    const theirs = java.consume(group, source, strategy);
    await until(() => theirs.held() > 0);
    ours ??= await watch(broker, subscription);
    // A sticky leader may even the shares out with the retry topics, and keep all of the source.
    await until(() => theirs.held() < 4 || strategy.includes('Sticky'));

    const texts = named('bad', 4);
    const send = (all: string[]) =>
      bare.send(
        source,
        all.map((value, partition) => ({ value, partition })),
      );
    await send(texts);
    await until(() => theirs.texts().length + ours.texts().length / 2 >= 4);
    await theirs.stop();
    await send(named('last', 4));
    await until(() => named('last', 4).every((text) => ours.texts().includes(text)));
    await until(async () => (await counts(broker, subscription)).backlog === 0);
    await ours.consumer.stop();
    const letters = (await listed(broker, subscription)).map(({ body }) => String(Buffer.from(body)));
    expect([...theirs.texts(), ...letters].sort()).toEqual(texts);
  });

  it('dead-letters each failure once under a produce quota', async () => {
    const subscription = { ...(await on()), policy: { attempts: 1 } };
    await provision(broker, subscription);
    await java.limit('slow-consumer', 50_000);
    await using limited = kafka(`${server.url}?clientId=slow-consumer`);
    await publish(broker, subscription.source, bodies(named('bad', 400).map((text) => text.padEnd(4000))));
    const { consumer } = await watch(limited, subscription, { concurrency: 50 });
    await until(async () => (await counts(broker, subscription)).backlog === 0);
    await consumer.stop();
    expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 400 });
  });

  it('stores exactly what a publish reports when a quota makes it give up', async () => {
    const { source } = await on();
    await java.limit('slow-publisher', 10_000);
    await using limited = kafka(`${server.url}?clientId=slow-publisher`);
    // The quota takes a moment to reach the broker, and the first request then uses up more than a minute of it.
    await delay(1000);
    const messages = bodies(numbered(1000).map((text) => text.padEnd(4000)));
    const error: PublishError = await publish(limited, source, messages).catch((thrown) => thrown);
    expect(error.message).toContain('producer_byte_rate');
    expect(error.failed.length).toBeLessThan(1000);
    expect(await bare.offsets(source, -1)).toEqual([1000 - error.failed.length]);
  });
});
