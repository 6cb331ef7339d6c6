import { setTimeout as delay } from 'node:timers/promises';
import { counts, migrate, provision } from '@redeliver/core';
import { expect, it, onTestFinished } from 'vitest';
import { memory } from '../src/index.ts';
import { numbered, rig } from './rig.ts';

async function pair(targetOptions = {}) {
  const made = await rig({}, { frozen: false });
  const to = memory(targetOptions);
  await provision(to, made.subscription);
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const options = { from: made.broker, to, subscription: made.subscription, signal: controller.signal };
  return { ...made, to, controller, options };
}

it('ends without follow, though producers go on', async () => {
  const { broker, subscription, publish, to, options } = await pair();
  await publish(numbered(100));
  const producer = setInterval(() => publish('late'), 5);
  onTestFinished(() => clearInterval(producer));
  const { moved } = await migrate(options);
  expect(moved).toBeGreaterThanOrEqual(100);
  expect((await counts(to, subscription)).backlog).toBe(moved);
  expect(broker.internals().store.get(subscription).inFlight).toBe(0);
});

it.each([
  ['overlaps batches that share no key', (n) => `key-${n}`, true],
  ["keeps a key's order when an earlier batch is confirmed late", (n) => `key-${n % 3}`, false],
])('%s', async (_, keyOf, overtakes) => {
  const { publish, to, options } = await pair();
  const bodies = numbered(2000);
  await publish(bodies.map((body, n) => ({ body, key: keyOf(n) })));
  const { driver } = to.internals();
  const send = driver.send.bind(driver);
  const stored = [];
  driver.send = async (destination, messages, signal) => {
    if (String(messages[0].body) === '0') await delay(100);
    stored.push(...messages.map(({ body }) => String(body)));
    return send(destination, messages, signal);
  };
  expect(await migrate(options)).toMatchObject({ moved: 2000, complete: true });
  expect(stored.join() !== bodies.join()).toBe(overtakes);
});

it('refuses to go round in a circle between two connections to one broker', async () => {
  const { broker, subscription, publish, options } = await pair();
  await publish(numbered(100));
  await expect(migrate({ ...options, to: broker.connect(), follow: true })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('same source'),
  });
  expect((await counts(broker, subscription)).backlog).toBe(100);
});

it('reports a message that does not fit once, from a broker that cannot give it back', async () => {
  const { publish, imitate, options, controller } = await pair({ maxMessageBytes: 200 });
  imitate({ giveBack: 'never' });
  await publish('small', 'x'.repeat(300));
  const onProgress = ({ failed }) => failed > 0 && controller.abort();
  expect(await migrate({ ...options, onProgress })).toMatchObject({ moved: 1, failed: 1, complete: false });
});

it('ends at once when the old broker is closed under it', async () => {
  const { broker, publish, options } = await pair();
  await publish('a');
  const onProgress = () => void broker.close();
  await expect(migrate({ ...options, onProgress })).rejects.toMatchObject({ code: 'CLOSED' });
});

it('ends with follow, though more messages do not fit than it can hold', { timeout: 120_000 }, async () => {
  const { broker, subscription, publish, options } = await pair({ maxMessageBytes: 1 });
  await publish(new Array(22_000).fill('too large'));
  expect(await migrate({ ...options, follow: true })).toMatchObject({ moved: 0, complete: false });
  expect((await counts(broker, subscription)).backlog).toBe(22_000);
});
