import { startProxy } from '@redeliver/conformance/proxy';
import { counts, deadLetters, fixed, provision, publish, retries } from '@redeliver/core';
import { pulsar } from '@redeliver/pulsar';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { listed, numbered, record, textOf, until } from '../fixture.ts';
import { BarePulsar } from './bare.ts';
import { bodies, dlqOf, retryOf, unique } from './fixture.ts';

const url = inject('brokers').pulsar;
const bare = new BarePulsar(url);
const broker = pulsar(url);
const [port, adminPort] = [url, bare.adminUrl].map((each) => Number(new URL(each).port));
afterAll(() => Promise.all([broker.close(), bare.close()]));

async function waitFor(subscription, waiting) {
  await until(async () => {
    const now = await counts(broker, subscription);
    return now.backlog === 0 && now.waiting === waiting;
  });
}

describe.concurrent('operations', () => {
  it('runs and cancels waiting retries in a partitioned topic, and leaves no subscription behind', async () => {
    const subscription = unique({ backoff: fixed('1h'), maxDelay: '1h' });
    await bare.admin('PUT', `${retryOf(subscription)}/partitions`, 2);
    await provision(broker, subscription);
    const { attemptsOf } = await record(broker, subscription);
    await bare.send(subscription.source, bodies('bad1', 'bad2', 'bad3', 'bad4'));
    await waitFor(subscription, 4);

    const waiting = retries(broker, subscription);
    expect(await waiting.runNow({ where: { text: 'bad1' } })).toMatchObject({ moved: 1, complete: true });
    await until(() => attemptsOf('bad1').length === 2);
    await waitFor(subscription, 4);
    expect(await waiting.cancel({ where: () => true })).toMatchObject({ moved: 4, complete: true });
    expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 4 });
    expect(await bare.subscriptions(retryOf(subscription))).toEqual(['billing']);
    expect(await bare.subscriptions(dlqOf(subscription))).toEqual(['redeliver']);
  });

  it('cancels a retry that has fallen due while no consumer runs', async () => {
    const subscription = unique({ attempts: 1000, backoff: fixed('4s') });
    await provision(broker, subscription);
    const { consumer } = await record(broker, subscription);
    await publish(broker, subscription.source, { body: 'bad' });
    await waitFor(subscription, 1);
    await consumer.stop();
    await until(async () => {
      for await (const { dueAt } of retries(broker, subscription).list()) return dueAt < Date.now();
      return true;
    });
    const { moved, unreachable } = await retries(broker, subscription).cancel({ where: () => true });
    expect({ moved, unreachable }).toEqual({ moved: 1, unreachable: 0 });
  });

  it('stops a redrive whose lock went with its connection, although the client reconnects', async () => {
    const subscription = unique();
    await provision(broker, subscription);
    await bare.send(dlqOf(subscription), bodies(...numbered(200)), { batchingEnabled: false });
    const proxy = await startProxy(port);
    const flaky = pulsar({ url: `pulsar://127.0.0.1:${proxy.port}`, admin: bare.adminUrl });
    try {
      const redrive = deadLetters(flaky, subscription)
        .redrive({ rate: 2 })
        .catch(() => ({ complete: false }));
      await until(async () => (await counts(broker, subscription)).waiting > 0);
      proxy.cut();
      expect(await redrive).toMatchObject({ complete: false });
      expect((await listed(broker, subscription)).map(textOf)).toContain('199');
    } finally {
      await flaky.close();
      await proxy.close();
    }
  });

  it('works where consumers may not create subscriptions', async () => {
    const namespace = `public/${unique().source}`;
    await bare.api('PUT', `namespaces/${namespace}`);
    await bare.api('POST', `namespaces/${namespace}/autoSubscriptionCreation`, {
      allowAutoSubscriptionCreation: false,
    });
    const subscription = unique({}, { source: `persistent://${namespace}/orders` });
    await provision(broker, subscription);
    await bare.send(dlqOf(subscription), bodies('a', 'b'), { batchingEnabled: false });
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 2, complete: true });
    expect(await retries(broker, subscription).runNow({ where: () => true })).toMatchObject({ complete: true });
  });

  it('works past a host that refuses and one that hangs', async () => {
    const proxies = await Promise.all([port, port, adminPort, adminPort].map((each) => startProxy(each)));
    for (const [index, proxy] of proxies.entries()) index % 2 ? proxy.stall() : proxy.refuse();
    const hosts = (some, last) => [...some.map((proxy) => proxy.port), last].map((each) => `127.0.0.1:${each}`).join();
    const cluster = pulsar(
      `pulsar://${hosts(proxies.slice(0, 2), port)}?admin=http://${hosts(proxies.slice(2), adminPort)}`,
    );
    try {
      const subscription = unique();
      await provision(cluster, subscription);
      await publish(cluster, subscription.source, { body: 'bad' });
      await record(cluster, subscription);
      await until(async () => (await counts(cluster, subscription)).deadLetters === 1);
    } finally {
      await cluster.close();
      await Promise.all(proxies.map((proxy) => proxy.close()));
    }
  });
});
