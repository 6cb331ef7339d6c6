import { consume, counts, fixed, provision, publish as publishTo, RetryableError } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { expect, it, vi } from 'vitest';
import { fail, numbered, rig } from '../../../../memory/test/rig.ts';

it.each([undefined, 'key'])(
  'keeps an outage from emptying the queue into dead letters (ordering: %s)',
  async (ordering) => {
    const { broker, publish, start, events, letters } = await rig({ ordering });
    let down = true;
    await publish(numbered(1000).map((body) => ({ body, key: body })));
    await start({
      concurrency: 5,
      breaker: { cooldown: '1m' },
      handle: async () => down && fail(new TypeError('no database')),
    });
    await broker.advance();
    const beforeOpening = await letters.count();
    expect(beforeOpening).toBeLessThan(15);

    await broker.advance('3m');
    expect(await letters.count()).toBe(beforeOpening + 3);
    down = false;
    await broker.advance('1m');
    expect(events.handled).toHaveLength(1000 - beforeOpening - 3);
    expect(events.handled.every(({ attempt }) => attempt === 1)).toBe(true);
    expect(events.breaker.map(({ state }) => state).join(' ')).toBe(`${'open probing '.repeat(4)}closed`);
  },
);

it('spaces runs by the rate limit, retries included, and leaves the rest with the broker', async () => {
  const { broker, publish, start, elapsed } = await rig({ policy: { backoff: fixed(0) } });
  const times = [];
  await publish(numbered(50));
  await start({
    rateLimit: { limit: 30, per: '1m' },
    handle(_, { attempt }) {
      times.push(elapsed());
      if (attempt === 1) throw new RetryableError();
    },
  });
  await broker.advance('10s');
  expect(broker.internals().store.get({ source: 'orders', group: 'billing' }).inFlight).toBeLessThan(4);
  await broker.advance('10m');
  expect(times).toEqual(Array.from({ length: 100 }, (_, index) => index * 2000));
});

it('shares its slots between two brokers, and keeps each retry on its own', async () => {
  const { broker: old, subscription, publish } = await rig({ policy: { backoff: fixed('1h') } }, { frozen: false });
  await using next = memory();
  await provision(next, { ...subscription, source: 'orders-v2' });
  await publish(numbered(50), 'bad');
  await publishTo(
    next,
    'orders-v2',
    numbered(50).map((body) => ({ body })),
  );
  const seen = { running: 0, most: 0, done: 0 };
  await using _ = await consume([old, { broker: next, source: 'orders-v2' }], {
    ...subscription,
    concurrency: 3,
    async handle(message) {
      seen.most = Math.max(seen.most, ++seen.running);
      await new Promise(setImmediate);
      seen.running--;
      seen.done++;
      if (message.text() === 'bad') throw new RetryableError();
    },
  });
  await vi.waitFor(
    async () => expect([seen.done, (await counts(old, subscription)).waiting]).toEqual([101, 1]),
    20_000,
  );
  expect(seen.most).toBe(3);
  expect((await counts(next, { ...subscription, source: 'orders-v2' })).waiting).toBe(0);
});

it('loses a message whose lease cannot be renewed, and aborts its handler', async () => {
  const { broker, publish, start, events } = await rig({}, { retries: 'in-place' });
  broker.faults.intercept((call, apply) => (call === 'renew' ? fail(new Error('no route')) : apply()));
  await start({
    lease: '6s',
    handle: (_, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)),
  });
  await publish('a');
  await broker.advance('7s');
  expect([events.lost.length, events['dead-letter'].length]).toEqual([1, 0]);
  expect(events.error[0].message).toContain('no route');
});

it('warns through the process when nobody listens for a stalled message', async () => {
  const { broker, subscription, publish } = await rig();
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await using _ = await consume(broker, { ...subscription, handle: () => fail(new Error()) });
  broker.internals().store.get(subscription).deadLetters = undefined;
  await publish('a');
  await broker.advance('1m');
  expect(warn.mock.calls).toEqual([
    [expect.stringContaining('dead-letter queue'), { type: 'RedeliverWarning', code: 'NOT_PROVISIONED' }],
  ]);
  warn.mockRestore();
  await provision(broker, subscription);
  await broker.advance('1m');
  expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 1 });
});

it('does not blame a suspect for a crash that another subscription in its process causes', async () => {
  const { broker, subscription, publish, start, listed } = await rig();
  const other = { source: 'mail', group: 'mailer' };
  await provision(broker, other);
  await publish('healthy');
  await publishTo(broker, 'mail', { body: 'fatal' });
  for (let life = 0; life < 12; life++) {
    const connection = broker.connect();
    const die = () => connection.faults.crash();
    const consumers = await Promise.all([
      start({ handle: () => new Promise((resolve) => setTimeout(resolve, 20)) }, connection),
      consume(connection, { ...other, handle: die }),
    ]);
    await broker.advance();
    die();
    for (const consumer of consumers) void consumer.on('error', () => {}).stop({ drain: 0 });
    await broker.advance('1m');
  }
  expect(await listed()).toEqual([]);
  expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 0 });
  expect(await counts(broker, other)).toEqual({ backlog: 0, waiting: 0, deadLetters: 1 });
});
