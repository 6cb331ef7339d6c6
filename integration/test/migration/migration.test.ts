import { brokerNames } from '@redeliver/brokers';
import {
  consume,
  counts,
  deadLetters,
  fixed,
  migrate,
  NonRetryableError,
  provision,
  publish,
  RetryableError,
} from '@redeliver/core';
import { watchOutcomes } from '@redeliver/memory';
import { afterAll, beforeAll, describe, inject, it, vi } from 'vitest';
import { listed } from '../fixture.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';

const WAIT_MS = 4000;
const PATIENCE = { timeout: 150_000, interval: 200 };
const policy = { attempts: 3, backoff: fixed(WAIT_MS), maxDelay: WAIT_MS };
const harnesses = {};

beforeAll(() =>
  Promise.all(brokerNames.map(async (name) => (harnesses[name] = await harnessFor(name, inject('brokers')[name])))),
);
afterAll(() => Promise.all(Object.values(harnesses).map((harness) => harness.close())));

/** A provisioned subscription on one broker. It is also a placement for `migrate`. */
async function site(name, subscription) {
  const broker = harnesses[name].connect();
  const source = harnesses[name].sourceName(subscription.source, subscription.ordering);
  const here = { ...subscription, source };
  await provision(broker, here);
  return { broker, source, here, placement: { broker, source }, [Symbol.asyncDispose]: broker.close };
}

function newSubscription(ordering = 'none') {
  const name = uniqueName('move');
  return { source: name, group: name, policy, ordering };
}

const pairs = brokerNames.flatMap((from) => brokerNames.filter((to) => to !== from).map((to) => [from, to]));
const ring = brokerNames.map((from, index) => [from, brokerNames[(index + 1) % brokerNames.length]]);

describe.concurrent('migration', { timeout: 400_000 }, () => {
  it.for(pairs)(
    'moves backlog, waiting retries and dead letters from %s to %s',
    async ([fromName, toName], { expect }) => {
      const subscription = newSubscription();
      await using from = await site(fromName, subscription);
      await using to = await site(toName, subscription);
      const bystander = { ...to.here, group: uniqueName('audit'), policy: { attempts: 1 } };
      if (harnesses[toName].fanOut) await provision(to.broker, bystander);

      const old = await consume(from.broker, {
        ...from.here,
        handle(message) {
          throw message.text() === 'dead' ? new NonRetryableError('card declined') : new RetryableError();
        },
      });
      const failed = Promise.all(
        ['retry', 'dead-letter'].map((name) => new Promise((resolve) => old.on(name, resolve))),
      );
      let retry: { id: string; attempt: number; dueAt: number };
      old.on('retry', (event) => (retry = event));
      await publish(from.broker, from.source, [{ body: 'dead' }, { body: 'waiting' }]);
      const [, dead] = await failed;
      await old.stop();
      const backlog = Array.from({ length: 20 }, (_, n) => `backlog ${n}`);
      await publish(
        from.broker,
        from.source,
        backlog.map((body) => ({ body, key: 'k', headers: { tenant: 'acme' } })),
      );

      const runs = [];
      await consume(to.broker, { ...to.here, handle: (message) => runs.push({ ...message.toJSON(), at: Date.now() }) });
      expect(await migrate({ from: from.placement, to: to.placement, subscription, follow: true })).toMatchObject({
        moved: 22,
        failed: 0,
        complete: true,
        parts: { backlog: 20, waiting: 1, deadLetters: 1 },
      });

      await vi.waitFor(
        () => expect(runs.map(({ body }) => body).sort()).toEqual([...backlog, 'waiting'].sort()),
        PATIENCE,
      );
      const waiting = runs.find(({ body }) => body === 'waiting');
      expect(waiting).toMatchObject({ id: retry.id, attempt: retry.attempt + 1 });
      expect(waiting.at).toBeGreaterThanOrEqual(retry.dueAt);
      for (const run of runs)
        if (run !== waiting) expect(run).toMatchObject({ attempt: 1, key: 'k', headers: { tenant: 'acme' } });
      expect((await listed(to.broker, to.here)).map(({ id, failure }) => ({ id, failure }))).toEqual([dead]);
      await vi.waitFor(async () => expect(await harnesses[fromName].bare.unsettled(from.here)).toBe(0), PATIENCE);
      if (harnesses[toName].fanOut) expect((await counts(to.broker, bystander)).backlog).toBe(0);
    },
  );

  it.for(ring)(`keeps each key's order from %s to %s`, async ([fromName, toName], { expect }) => {
    const subscription = newSubscription('key');
    await using from = await site(fromName, subscription);
    await using to = await site(toName, subscription);
    const sent = Array.from({ length: 60 }, (_, n) => ({ body: String(n), key: `k${n % 3}` }));
    await publish(from.broker, from.source, sent);
    expect(await migrate({ from: from.placement, to: to.placement, subscription, follow: true })).toMatchObject({
      moved: 60,
      complete: true,
    });

    const seen = [];
    await consume(to.broker, {
      ...to.here,
      handle: (message) => seen.push({ body: message.text(), key: message.key }),
    });
    await vi.waitFor(() => expect(seen).toHaveLength(60), PATIENCE);
    const byKey = (messages) => messages.toSorted((a, b) => a.key.localeCompare(b.key));
    expect(byKey(seen)).toEqual(byKey(sent));
  });

  it('takes awkward messages round all five brokers and back, unchanged', async ({ expect }) => {
    const eleven = Object.fromEntries(Array.from({ length: 11 }, (_, n) => [`h${n}`, `v${n}`]));
    const odd = {
      'new\nline': 'a\nb',
      nul: 'a\0b',
      none: null,
      twice: ['a', 'b'],
      bytes: Buffer.of(255, 0),
      count: 7,
      empty: '',
    };
    const awkward = [
      {
        id: 'binary',
        body: Buffer.of(0, 255, 27, 0xed, 0xa0, 0x80),
        key: Buffer.of(255, 0),
        subject: 'eu.paid',
        headers: { ...eleven, ...odd },
      },
      {
        id: 'empty',
        body: Buffer.alloc(0),
        key: 'two words\n',
        headers: { KEYS: 'x', length: 'y', constructor: 'z', CC: 'w' },
      },
      { id: 'tombstone', body: null, key: 'gone', headers: {} },
    ];
    const subscription = newSubscription();
    await using kafka = await site('kafka', subscription);
    const failAll = async () => {
      await using consumer = await consume(kafka.broker, {
        ...kafka.here,
        handle: () => Promise.reject(new NonRetryableError()),
      });
      await Promise.all(awkward.map(({ id }) => id).map(watchOutcomes(consumer)));
    };
    const contents = async (at) =>
      (await listed(at.broker, at.here))
        .map(({ content: { properties: _, ...content } }) => content)
        .sort((a, b) => a.id.localeCompare(b.id));

    // One set travels as dead letters, where each broker's copy can be looked at, and one as backlog.
    await publish(kafka.broker, kafka.source, awkward);
    await failAll();
    await publish(kafka.broker, kafka.source, awkward);
    let from = kafka;
    for (const name of ['sqs', 'rocketmq', 'pulsar', 'rabbitmq', 'kafka']) {
      const to = name === 'kafka' ? kafka : await site(name, subscription);
      expect(await migrate({ from: from.placement, to: to.placement, subscription, follow: true })).toMatchObject({
        moved: 6,
        complete: true,
      });
      expect(await contents(to), name).toEqual(awkward);
      if (from !== kafka) await from.broker.close();
      from = to;
    }
    await deadLetters(kafka.broker, kafka.here).purge();
    await failAll();
    expect(await contents(kafka)).toEqual(awkward);
  });
});
