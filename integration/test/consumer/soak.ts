import { setTimeout as delay } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startProxy } from '@redeliver/conformance/proxy';
import { consume, provision, publish } from '@redeliver/core';
import { expect, inject, it, onTestFinished } from 'vitest';
import { numbered, until } from '../fixture.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Less than one kept body in every five starts, or one kept connection in every reconnect. */
const FLAT_BYTES = 4 * 2 ** 20;
const BODY = 'x'.repeat(20_000);
const policy = { attempts: 1 };

/** The least of several readings, since a poll or a closing socket holds memory for a moment. */
async function retainedBytes() {
  const readings = [];
  while (readings.length < 4) {
    await delay(500);
    collect();
    const { heapUsed, external } = process.memoryUsage();
    readings.push(heapUsed + external);
  }
  return Math.min(...readings);
}

/** One file for each broker calls this, so that each is measured in a process of its own. */
export function soak(name) {
  async function setUp(count) {
    const harness = await harnessFor(name, inject('brokers')[name]);
    const proxy = await startProxy(harness.network.port);
    const [direct, broker] = [harness.connect(), harness.network.connectVia(proxy.port)];
    onTestFinished(() =>
      Promise.all([direct.close(), broker.close()]).then(() => Promise.all([proxy.close(), harness.close()])),
    );
    const subscriptions = numbered(count).map(() => ({
      source: harness.sourceName(uniqueName('soak'), 'none'),
      group: uniqueName('g'),
      policy,
    }));
    for (const subscription of subscriptions) await provision(direct, subscription, { onWarning() {} });
    const unhandled = new Set();
    let sent = 0;
    const lease = Math.max(6000, harness.shortestLeaseMs);
    return {
      proxy,
      direct,
      broker,
      subscriptions,
      async start(on, subscription) {
        const consumer = await consume(on, { ...subscription, lease, handle: ({ id }) => unhandled.delete(id) });
        return consumer.on('error', () => {}).on('warning', () => {});
      },
      /** Resolves once a few messages have gone through each subscription. */
      async work() {
        const messages = () => numbered(5).map(() => ({ id: `m-${++sent}`, body: BODY }));
        const batches = subscriptions.map(messages);
        for (const { id } of batches.flat()) unhandled.add(id);
        await Promise.all(subscriptions.map(({ source }, index) => publish(direct, source, batches[index])));
        await until(() => unhandled.size === 0);
      },
    };
  }

  /** The first rounds fill caches and compile code. */
  async function growthOver(rounds, round) {
    await round();
    await round();
    const before = await retainedBytes();
    for (let each = 0; each < rounds; each++) await round();
    return (await retainedBytes()) - before;
  }

  it(`leaves memory flat through 1,000 starts and stops on ${name}`, { timeout: 900_000 }, async () => {
    const { direct, subscriptions, start, work } = await setUp(10);
    // A consumer that stays sees the others come and go, which on Kafka is a rebalance each time.
    await start(direct, subscriptions[0]);
    const growth = await growthOver(10, async () => {
      const consumers = await Promise.all(subscriptions.flatMap((each) => numbered(10).map(() => start(direct, each))));
      await work();
      await Promise.all(consumers.map((consumer) => consumer.stop()));
    });
    expect(growth).toBeLessThan(FLAT_BYTES);
  });

  it(`leaves memory flat through 100 reconnects on ${name}`, { timeout: 900_000 }, async () => {
    const { broker, proxy, subscriptions, start, work } = await setUp(25);
    await Promise.all(subscriptions.map((subscription) => start(broker, subscription)));
    const growth = await growthOver(4, async () => {
      const { connections } = proxy;
      proxy.cut();
      await work();
      expect(proxy.connections).toBeGreaterThan(connections);
    });
    expect(growth).toBeLessThan(FLAT_BYTES);
  });
}
