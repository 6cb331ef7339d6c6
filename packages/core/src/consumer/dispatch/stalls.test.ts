import { consume, fixed, RetryableError } from '@redeliver/core';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fail, numbered, rig } from '../../../../memory/test/rig.ts';

it('says so when handlers that never return have taken every slot, for as long as that lasts', async () => {
  const { broker, publish, start, events } = await rig();
  await publish(numbered(10), 'healthy');
  const consumer = await start({ handle: (message) => message.text() !== 'healthy' && broker.sleep('7m') });
  await broker.advance('6m');
  expect(events.stalled).toMatchObject([
    { reason: 'handlers', forMs: 30_000, message: expect.stringContaining('"timeout"') },
    { reason: 'handlers', forMs: 330_000 },
  ]);
  expect(consumer.status()).toMatchObject({ stalled: 'handlers', running: 10, oldestRunMs: 360_000 });
  await broker.advance('1m');
  expect([consumer.status().stalled, events.handled.length]).toEqual([undefined, 11]);
});

it.each([
  [undefined, [[expect.stringContaining('Every slot'), { type: 'RedeliverWarning', code: 'STALLED' }]]],
  ['1h', []],
])('warns through the process if nobody listens, unless handlers have a timeout (%s)', async (timeout, warnings) => {
  const { broker, subscription, publish } = await rig();
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const consumer = await consume(broker, { ...subscription, timeout, handle: () => broker.sleep('1d') });
  await publish(numbered(10));
  await broker.advance('1m');
  await consumer.stop({ drain: 0 });
  expect(warn.mock.calls).toEqual(warnings);
});

it('is silent about a consumer that is merely busy', async () => {
  const { broker, publish, start, events } = await rig();
  await publish(numbered(200));
  await start({ handle: () => broker.sleep('20s') });
  await broker.advance('10m');
  expect([events.handled.length, events.stalled]).toEqual([200, []]);
});

it('says so when a hung handler holds up its key, though other keys flow', async () => {
  const { broker, publish, start, events } = await rig({ ordering: 'key' });
  await publish({ key: 'a', body: 'hangs' }, { key: 'a', body: '' });
  await start({ handle: (message) => message.text() === 'hangs' && broker.sleep('1d') });
  for (let second = 0; second < 45; second++) {
    await publish({ key: 'b', body: '' });
    await broker.advance('1s');
  }
  expect([events.handled.length, events.stalled.map(({ reason }) => reason)]).toEqual([45, ['ordering']]);
});

it('says so when one waiting key has so many messages that no others are received', async () => {
  const { broker, publish, start, events } = await rig({ ordering: 'key', policy: { backoff: fixed('10m') } });
  await publish(new Array(1100).fill({ key: 'a', body: '' }), { key: 'b', body: '' });
  await start({ handle: ({ key }) => key === 'a' && fail(new RetryableError()) });
  await broker.advance('1m');
  expect([events.handled, events.stalled.map(({ reason }) => reason)]).toEqual([[], ['ordering']]);
});
