import { setTimeout as delay } from 'node:timers/promises';
import { publish } from '@redeliver/core';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { numbered, rig } from './rig.ts';

const DROPPED = { status: 'failed', transient: true, cause: new Error('The connection dropped.') };

/** A broker whose sends take a moment, and fail whole where `fails` says so. */
async function slowRig(moreRules, fails = (_bodies: string[]) => false) {
  const { broker } = await rig();
  const { driver } = broker.internals();
  const rules = driver.rules.bind(driver);
  const seen = { open: 0, most: 0, sends: 0, stored: [] };
  driver.rules = (to) => ({ ...rules(to), ...moreRules });
  driver.send = async (_to, messages) => {
    const bodies = messages.map(({ body }) => Buffer.from(body).toString());
    const failing = fails(bodies);
    if (!failing) seen.stored.push(...bodies);
    seen.sends++;
    seen.most = Math.max(seen.most, ++seen.open);
    await delay(5);
    seen.open--;
    return bodies.map(() => (failing ? DROPPED : { status: 'done' }));
  };
  return { seen, send: (messages) => publish(broker, 'orders', messages) };
}

const PIPELINED = { publishing: { size: 10, concurrent: 4 } };

it.each([
  ['has one send open unless the driver allows more', {}, () => undefined, 1],
  ['splits a burst of calls among the sends that the driver allows', PIPELINED, () => undefined, 4],
  ['overlaps sends whose keys differ', PIPELINED, (n) => n, 4],
  [
    'never overlaps sends that share a key, as text or as bytes',
    PIPELINED,
    (n) => (n < 25 ? 'é' : Buffer.from('é')),
    1,
  ],
  ['ignores keys where the source keeps no order', { ...PIPELINED, unordered: true }, () => 'same', 4],
])('%s', async (_, rules, keyOf, most) => {
  const { seen, send } = await slowRig(rules);
  await Promise.all(numbered(100).map((body) => send({ body, key: keyOf(body) })));
  expect(seen).toMatchObject({ most, stored: numbered(100) });
});

it('repeats overlapping sends in their order, before any later call', async () => {
  let down = 4;
  const { seen, send } = await slowRig(PIPELINED, () => down-- > 0);
  const first = numbered(40).map((body) => send({ body }));
  await delay(1);
  await Promise.all([...first, send({ body: '40' })]);
  expect(seen.stored).toEqual(numbered(41));
});

it('lets no call overtake one that needs several sends', async () => {
  const { seen, send } = await slowRig({ ...PIPELINED, maxPerSend: 20 });
  await Promise.all([send(numbered(70).map((body) => ({ body }))), send({ body: '70' })]);
  expect(seen.stored).toEqual(numbered(71));
});

it('keeps the order of each key, and stores each message once, whichever sends fail', async () => {
  const calls = fc.array(fc.array(fc.nat(30), { maxLength: 12 }), { minLength: 10, maxLength: 30 });
  const property = fc.asyncProperty(calls, fc.uniqueArray(fc.nat(12), { maxLength: 3 }), async (keyLists, failing) => {
    const { seen, send } = await slowRig(PIPELINED, () => failing.includes(seen.sends));
    let n = 0;
    const lists = keyLists.map((keys) => keys.map((key) => ({ key: `${key}`, body: `${key} ${n++}` })));
    await Promise.all(lists.map(send));
    const byKey = (bodies) => bodies.toSorted((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
    expect(byKey(seen.stored)).toEqual(byKey(lists.flat().map(({ body }) => body)));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

it('goes on past its patience while a throttled broker takes some messages', async () => {
  const { broker, publish: publishAll } = await rig();
  const { driver } = broker.internals();
  const [send, now] = [driver.send.bind(driver), performance.now.bind(performance)];
  const throttled = { status: 'failed', transient: true, cause: new Error('over quota') };
  let skippedMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skippedMs);
  onTestFinished(() => clock.mockRestore());
  driver.send = async (to, [first, ...rest], signal) => {
    skippedMs += 20_000;
    return [...(await send(to, [first], signal)), ...rest.map(() => throttled)];
  };
  await expect(publishAll(numbered(3))).resolves.toBeUndefined();
});
