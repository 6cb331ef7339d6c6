import { fixed, RetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, numbered, rig } from '../../../../memory/test/rig.ts';

const down = () => fail(new RetryableError('down'));
const states = (events) => events.breaker.map(({ state }) => state).join(' ');

it.each([
  ['by default', {}, {}, {}],
  ['with retries in place', {}, { retries: 'in-place' }, {}],
  ['with endless quick retries', { policy: { attempts: Number.POSITIVE_INFINITY, backoff: fixed('1s') } }, {}, {}],
  ['with ordering', { ordering: 'key' }, {}, {}],
  ['on a broker that takes nothing back until the close', {}, {}, { giveBack: 'close' }],
])('runs the healthy messages behind 30 that always fail, %s', async (_, subscription, options, limits) => {
  const { broker, publish, start, events, imitate } = await rig(subscription, options);
  imitate(limits);
  await publish(numbered(30).map((key) => ({ key, body: 'bad' })));
  await start({ breaker: true, handle: (message) => message.text() === 'bad' && down() });
  for (let second = 0; second < 60; second++) {
    await publish(numbered(10).map((n) => ({ key: `${second} ${n}`, body: '' })));
    await broker.advance('1s');
  }
  expect(events.handled).toHaveLength(600);
});

it('reaches a fresh message behind thousands of due retries that always fail', async () => {
  const { broker, publish, start, events } = await rig({ policy: { attempts: 100, backoff: fixed('1m') } });
  const handle = (message) => message.text() !== 'healthy' && down();
  await publish(numbered(2500));
  const first = await start({ handle });
  await broker.advance();
  await first.stop();
  await broker.advance('1m');
  await publish('healthy');
  await start({ breaker: true, handle });
  await broker.advance('30s');
  expect(events.handled).toHaveLength(1);
});

it('is not closed by a run that began before it opened', async () => {
  const { broker, publish, start, events } = await rig();
  await publish('slow', numbered(10), 'probe');
  const takes = { slow: '12s', probe: '5s' };
  await start({
    breaker: true,
    concurrency: 2,
    async handle(message) {
      await broker.sleep(takes[message.text()] ?? (events.breaker.length > 0 ? '5s' : 0));
      if (message.text() !== 'slow') down();
    },
  });
  await broker.advance('17s');
  expect([events.handled.length, states(events)]).toEqual([1, 'open probing open']);
});

it.each(['copy', 'in-place'])('spends no attempt on probes through an hour-long outage (%s)', async (retries) => {
  const { broker, publish, start, events, letters } = await rig({ policy: { attempts: 2 } }, { retries });
  let failing = true;
  await publish(numbered(12));
  await start({ breaker: { cooldown: '1m' }, handle: () => failing && down() });
  await broker.advance('1h');
  expect(events.retry.length).toBeGreaterThan(60);
  failing = false;
  await broker.advance('2m');
  expect([events.handled.length, await letters.count()]).toEqual([12, 0]);
});

it('sends another probe when one hangs', async () => {
  const { broker, publish, start, events } = await rig();
  let probes = 0;
  await publish(numbered(40));
  await start({
    breaker: true,
    handle: () => (events.breaker.length < 2 ? down() : ++probes === 1 && broker.sleep('1d')),
  });
  await broker.advance('30s');
  expect([states(events), events.handled.length]).toEqual(['open probing closed', 39]);
});

const byTenant = (message) => message.headers.tenant;
const from = (tenant, count) => numbered(count).map((body) => ({ body, headers: { tenant } }));

it.each(['copy', 'in-place'])(
  'keeps one tenant waiting through a ten-minute outage, and no other (%s)',
  async (retries) => {
    const { broker, subscription, publish, start, events, letters } = await rig({}, { retries });
    let failing = true;
    const handle = async (message) => {
      await broker.sleep(failing && byTenant(message) === 'a' ? 200 : 20);
      if (failing && byTenant(message) === 'a') down();
    };
    const consumer = await start({ breaker: { by: byTenant }, handle });
    for (let step = 1; step <= 120; step++) {
      await publish(from('a', 3), from('b', 7));
      await broker.advance(40);
      expect(events.handled).toHaveLength(7 * step);
      await broker.advance(4960);
    }
    expect(consumer.status().openBreakers).toEqual(['a']);
    expect(broker.internals().store.get(subscription).inFlight).toBeLessThan(2);
    expect(events.breaker[0]).toEqual({ state: 'open', value: 'a' });
    failing = false;
    await broker.advance('2m');
    expect([events.handled.length, await letters.count(), consumer.status().openBreakers]).toEqual([1200, 0, []]);
  },
);

it("dead-letters what has waited for its tenant past the policy's giveUpAfter", async () => {
  const { broker, publish, start, listed } = await rig({ policy: { giveUpAfter: '5m' } });
  await publish(from('a', 50));
  await start({ breaker: { by: byTenant }, handle: down });
  await broker.advance('299s');
  expect(await listed()).toEqual([]);
  await broker.advance('2m');
  expect((await listed()).map(({ failure }) => failure.reason)).toEqual(new Array(50).fill('expired'));
});

it('remembers a bounded number of values', async () => {
  const { broker, publish, start, events } = await rig({ policy: { backoff: fixed('10m') } });
  await publish(numbered(12_000));
  const consumer = await start({ breaker: { window: 1, by: (message) => message.text() }, handle: down });
  await broker.advance();
  expect(events.retry).toHaveLength(12_000);
  expect(consumer.status().openBreakers.length).toBeLessThanOrEqual(10_000);
});

it('reports a "by" that throws, and runs the message', async () => {
  const { broker, publish, start, events } = await rig();
  await publish('a');
  await start({ breaker: { by: () => fail(new Error()) }, handle() {} });
  await broker.advance();
  expect([events.handled.length, events.error[0].code]).toEqual([1, 'CALLBACK_FAILED']);
});

it("limits each tenant's rate by itself, while its backlog waits on the broker", async () => {
  const { broker, subscription, publish, start, elapsed, events } = await rig();
  const times = { a: [], b: [] };
  await publish(from('a', 100), from('b', 2));
  await start({
    rateLimit: { limit: 2, per: '1s', by: byTenant },
    handle: (m) => void times[byTenant(m)].push(elapsed()),
  });
  await broker.advance('1s');
  expect(times.b).toEqual([0, 500]);
  expect(broker.internals().store.get(subscription).inFlight).toBeLessThan(10);
  await broker.advance('1m');
  expect(times.a).toEqual(numbered(100).map((n) => n * 500));
  expect(events.handled.every(({ attempt }) => attempt === 1)).toBe(true);
});
