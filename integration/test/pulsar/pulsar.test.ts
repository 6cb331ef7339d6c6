import { setTimeout as delay } from 'node:timers/promises';
import { startProxy } from '@redeliver/conformance/proxy';
import { counts, deadLetters, doctor, fixed, migrate, provision, publish } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { pulsar } from '@redeliver/pulsar';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { listed, record, textOf, until } from '../fixture.ts';
import { BarePulsar, DLQ_SUBSCRIPTION } from './bare.ts';
import { bodies, dlqOf, retryOf, unique } from './fixture.ts';

const url = inject('brokers').pulsar;
const bare = new BarePulsar(url);
const broker = pulsar(url);
const native = pulsar({ url, mode: 'native' });
afterAll(() => Promise.all([broker.close(), native.close(), bare.close()]));

const hasDeadLetters = (topic: string, count: number) =>
  until(async () => (await bare.backlog(topic, DLQ_SUBSCRIPTION)) >= count);

describe.concurrent('the default mode', () => {
  it("delays in the broker with Java's properties, and hides them from the handler", async () => {
    const subscription = unique({ attempts: 2, backoff: fixed('5s') });
    await provision(broker, subscription);
    const observer = await bare.client.subscribe({ topic: retryOf(subscription), subscription: 'observer' });
    await publish(broker, subscription.source, { body: 'bad', headers: { tenant: 'acme', DELAY_TIME: 'mine' } });
    const { runs } = await record(broker, subscription);
    const retry = await observer.receive();
    await hasDeadLetters(dlqOf(subscription), 1);

    expect({ ...retry.getProperties() }).toMatchObject({
      REAL_TOPIC: `persistent://public/default/${subscription.source}`,
      REAL_SUBSCRIPTION: 'billing',
      ORIGIN_MESSAGE_ID: runs[0]?.id,
      RECONSUMETIMES: '1',
      DELAY_TIME: expect.stringMatching(/^\d+$/),
    });
    expect(runs.map(({ headers }) => ({ ...headers }))).toEqual(Array(2).fill({ tenant: 'acme', DELAY_TIME: 'mine' }));
    expect(Number(runs[1]?.at) - Number(runs[0]?.at)).toBeGreaterThanOrEqual(5000);
  });

  it('works on partitioned topics that it adopts, batched dead letters included', async () => {
    const { source } = unique();
    const names = { retry: `${source}-again`, deadLetters: `${source}-dead` };
    const subscription = unique({}, { source, names });
    await expect(provision(broker, subscription)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    expect(await bare.subscriptions(names.retry)).toBeUndefined();
    for (const topic of [source, names.retry, names.deadLetters]) await bare.admin('PUT', `${topic}/partitions`, 2);
    await provision(broker, subscription);

    const texts = ['bad1', 'good1', 'bad2', 'good2', 'bad3', 'good3'];
    await publish(
      broker,
      source,
      texts.map((body) => ({ body, key: body })),
    );
    const { consumer, attemptsOf } = await record(broker, subscription);
    await until(async () => (await counts(broker, subscription)).deadLetters === 3);
    await consumer.stop();
    expect(texts.map(attemptsOf)).toEqual(texts.map((text) => (text.startsWith('bad') ? [1, 2, 3] : [1])));

    await bare.send(names.deadLetters, bodies('x1', 'x2', 'x3', 'x4'));
    const letters = deadLetters(broker, subscription);
    await letters.purge({ where: (letter) => textOf(letter).endsWith('2') });
    expect((await listed(broker, subscription)).map(textOf).sort()).toEqual(['bad1', 'bad3', 'x1', 'x3', 'x4']);
    expect(await letters.count()).toBe(5);
  });

  it('starts a new group at the end if asked, and never moves one that exists', async () => {
    const early = unique();
    const late = { ...early, group: 'late', startFrom: 'latest' as const };
    await provision(broker, early);
    await publish(broker, early.source, [{ body: 'one' }, { body: 'two' }]);
    await provision(broker, late);
    await provision(broker, { ...early, startFrom: 'latest' });
    expect([(await counts(broker, early)).backlog, (await counts(broker, late)).backlog]).toEqual([2, 0]);
  });

  it('refuses a group whose topics would be those of another, and consumers that disagree on ordering', async () => {
    const { source, policy } = unique();
    const first = { source: `${source}-eu`, group: 'billing', policy };
    await provision(broker, first);
    await expect(provision(broker, { source, group: 'eu-billing', policy })).rejects.toMatchObject({
      code: 'INVALID_NAME',
    });
    await record(broker, first);
    await expect(record(broker, { ...first, ordering: 'key' })).rejects.toMatchObject({ code: 'TOPOLOGY_DIFFERS' });
  });

  it('finds settings that would lose retries or dead letters', async () => {
    const subscription = unique({ backoff: fixed('1m') });
    await provision(broker, subscription);
    expect(await doctor(broker, subscription)).toEqual([]);
    await bare.admin('POST', `${retryOf(subscription)}/messageTTL?messageTTL=30`);
    await bare.admin('POST', `${retryOf(subscription)}/delayedDelivery`, { active: false, tickTime: 1000 });
    await bare.admin('POST', `${dlqOf(subscription)}/messageTTL?messageTTL=3600`);
    await until(async () => (await doctor(broker, subscription)).length === 3);
    expect(await doctor(broker, subscription)).toMatchObject([
      { severity: 'error', code: 'RETENTION_TOO_SHORT' },
      { severity: 'error', code: 'WAIT_TOO_LONG' },
      { severity: 'warning', code: 'RETENTION_TOO_SHORT' },
    ]);
  });

  it("consumes on the user's client without the admin API, and subscribes before it writes a dead letter", async () => {
    const subscription = unique({ attempts: 1 });
    await provision(broker, subscription);
    await bare.admin('DELETE', `${dlqOf(subscription)}/subscription/${DLQ_SUBSCRIPTION}`);
    const blind = pulsar({ client: bare.client });
    expect(await doctor(blind, subscription)).toMatchObject([{ severity: 'warning', code: 'NOT_CHECKED' }]);
    await expect(provision(blind, subscription)).rejects.toThrow('admin=');
    await publish(blind, subscription.source, { body: 'bad' });
    await record(blind, subscription);
    await hasDeadLetters(dlqOf(subscription), 1);
    await blind.close();
    expect(await bare.deadLetters(dlqOf(subscription))).toHaveLength(1);
  });

  it('keeps the headers beside one named "length", and an ordering key that stands alone', async () => {
    const subscription = unique({ attempts: 2 });
    await bare.admin('PUT', `${subscription.source}/partitions`, 2);
    await provision(broker, subscription);
    const headers = {
      'bad alone': { length: 'long', tenant: 'café' },
      'bad batched': { a: '', length: 'very long', tenant: '日本' },
      'bad foreign letter': { length: '1.5', tenant: 'acme' },
      'bad number': { length: '12' },
    };
    const message = (text: string) => ({ data: Buffer.from(text), properties: headers[text] });
    await bare.send(subscription.source, [message('bad alone')]);
    await bare.send(subscription.source, [{ ...message('bad number'), orderingKey: 'only' }, message('bad batched')], {
      compressionType: 'LZ4',
      messageRoutingMode: 'UseSinglePartition',
    });
    const { runs, errors } = await record(broker, subscription);
    await hasDeadLetters(dlqOf(subscription), 3);
    expect(runs.map((run) => ({ ...run.headers }))).toEqual(runs.map(({ text }) => headers[text]));
    const keys = (await bare.deadLetters(dlqOf(subscription))).map((each) => [
      each.getPartitionKey(),
      each.getOrderingKey(),
    ]);
    expect(keys).toContainEqual(['', 'only']);

    await bare.send(dlqOf(subscription), [message('bad foreign letter')]);
    const letters = await listed(broker, subscription);
    expect(Object.fromEntries(letters.map((letter) => [textOf(letter), { ...letter.headers }]))).toEqual(headers);
    expect(errors).toEqual([]);
  });

  it('leaves a message where it is rather than copy it without its headers', async () => {
    const subscription = unique({ attempts: 2 });
    const properties = { length: 'long', tenant: '日本' };
    await provision(broker, subscription);
    await bare.send(subscription.source, [{ data: Buffer.from('bad unreadable'), properties }]);
    const { consumer, errors, attemptsOf } = await record(broker, subscription);
    await bare.send(subscription.source, bodies('bad plain'));
    await hasDeadLetters(dlqOf(subscription), 1);
    await until(() => attemptsOf('bad unreadable').length === 2 && errors[0]?.code === 'INVALID_MESSAGE');
    await consumer.stop({ drain: 0 });
    await until(async () => (await counts(broker, subscription)).waiting === 0);
    expect(await counts(broker, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 1 });

    await bare.send(dlqOf(subscription), [{ data: Buffer.from('letter'), properties }]);
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1, complete: false });
    await until(async () => (await counts(broker, subscription)).deadLetters === 1);
  });

  it('does not run a message again whose ack was lost with the connection', async () => {
    const subscription = unique();
    await provision(broker, subscription);
    await using proxy = await startProxy(Number(new URL(url).port));
    await using flaky = pulsar({ url: `pulsar://127.0.0.1:${proxy.port}`, admin: bare.adminUrl });
    const ran = [];
    const { consumer, errors } = await record(flaky, subscription, {
      handle(message) {
        proxy.stall();
        ran.push(message.text());
      },
    });
    let handled = 0;
    consumer.on('handled', () => handled++);
    await bare.send(subscription.source, bodies('only'));
    await until(() => handled === 1);
    proxy.refuse();
    await until(() => errors.length > 0);
    expect(await bare.backlog(subscription.source, 'billing')).toBe(1);
    proxy.restore();
    await until(async () => ran.length > 1 || (await bare.backlog(subscription.source, 'billing')) === 0);
    expect(ran).toEqual(['only']);
  });

  it('runs messages again that an operator replays by resetting the cursor', async () => {
    const subscription = unique();
    const { source } = subscription;
    await provision(broker, subscription);
    await bare.admin('PUT', `${source}/subscription/keeps-messages`);
    const { attemptsOf } = await record(broker, subscription);
    await bare.send(source, bodies('replayed'));
    await until(async () => (await bare.backlog(source, 'billing')) === 0);
    // For this long the consumer may take it for a duplicate.
    await delay(4500);
    await bare.admin('POST', `${source}/subscription/billing/resetcursor/0`);
    await until(async () => (await bare.backlog(source, 'billing')) === 0);
    expect(attemptsOf('replayed')).toEqual([1, 1]);
  });

  it('takes no clean stop for a crash, and trims the journal', async () => {
    const subscription = unique();
    const journal = `${retryOf(subscription)}-MARKS`;
    await provision(broker, subscription);
    await bare.send(subscription.source, bodies(...'abcdefgh'));
    for (let stops = 0; stops < 4; stops++) {
      let started = false;
      const { consumer } = await record(broker, subscription, {
        handle: (_, { signal }) => {
          started = true;
          return new Promise((_, reject) => signal.addEventListener('abort', reject));
        },
      });
      await until(() => started);
      await consumer.stop({ drain: 0 });
    }
    // Only handlers that are not suspects run together.
    let running = 0;
    await record(broker, subscription, {
      async handle() {
        running++;
        await until(() => running === 8);
      },
    });
    await until(async () => (await bare.backlog(subscription.source, 'billing')) === 0);
    // Five starts and four stops have been recorded, and at most the last consumer's records are left.
    expect(await bare.backlog(journal, 'redeliver')).toBeLessThan(9);
  });

  it('sweeps each waiting retry once, while the group is still consuming', async () => {
    const subscription = unique({ backoff: fixed('1h'), maxDelay: '1h' });
    await bare.admin('PUT', `${retryOf(subscription)}/partitions`, 2);
    const target = memory();
    await Promise.all([provision(broker, subscription), provision(target, subscription)]);
    await record(broker, subscription);
    for (const total of [3, 6]) {
      await bare.send(subscription.source, bodies('bad1', 'bad2', 'bad3'));
      await until(async () => {
        const { backlog, waiting } = await counts(broker, subscription);
        return backlog === 0 && waiting === 3;
      });
      const result = await migrate({ from: broker, to: target, subscription, follow: true });
      expect(result).toMatchObject({ parts: { waiting: 3 }, complete: true });
      expect(await counts(target, subscription)).toMatchObject({ backlog: 0, waiting: total });
    }
    expect(await bare.subscriptions(retryOf(subscription))).toEqual(['billing']);
    await target.close();
  });
});

describe.concurrent('native mode', () => {
  it('nacks, lets the client dead-letter, and writes no retry', async () => {
    const subscription = unique({ backoff: (attempt) => attempt * 300 });
    await bare.admin('PUT', `${subscription.source}/partitions`, 2);
    await provision(native, subscription);
    await publish(native, subscription.source, [{ body: 'bad', headers: { tenant: 'acme' } }, { body: 'good' }]);
    await bare.send(subscription.source, bodies('bad, in a batch of one'), { batchingEnabled: true });
    const { runs, attemptsOf } = await record(native, subscription);
    await hasDeadLetters(dlqOf(subscription), 2);

    expect(['bad', 'bad, in a batch of one', 'good'].map(attemptsOf)).toEqual([[1, 2, 3], [1, 2, 3], [1]]);
    const [first, second, third] = runs.filter(({ text }) => text === 'bad');
    expect(Number(second?.at) - Number(first?.at)).toBeGreaterThanOrEqual(300);
    expect(Number(third?.at) - Number(second?.at)).toBeGreaterThanOrEqual(600);
    expect(await bare.admin('GET', `${retryOf(subscription)}/stats`)).toMatchObject({ msgInCounter: 0 });
    const letter = (await listed(native, subscription)).find((each) => textOf(each) === 'bad');
    expect(letter).toMatchObject({ id: first?.id, headers: { tenant: 'acme' }, failure: { reason: 'broker' } });
  });

  it('spares the rest of a batch, and dead-letters a message at the size limit', async () => {
    const subscription = unique();
    const large = 'bad'.padEnd(5 * 1024 * 1024 - 64, '.');
    await provision(native, subscription);
    await bare.send(subscription.source, bodies('good1', 'bad', 'good2'));
    await bare.send(subscription.source, bodies(large));
    const { attemptsOf } = await record(native, subscription);
    await hasDeadLetters(dlqOf(subscription), 3);

    expect(['good1', 'good2', 'bad', large].map(attemptsOf)).toEqual([[1], [1], [1, 2, 3], [1, 2, 3]]);
    const sizes = (await listed(native, subscription)).map(({ body }) => body.length);
    expect(sizes.sort()).toEqual([3, large.length]);
  });
});
