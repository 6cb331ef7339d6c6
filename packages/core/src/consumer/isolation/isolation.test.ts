import { consume, provision, publish as publishTo } from '@redeliver/core';
import { expect, it, onTestFinished } from 'vitest';
import { numbered, rig } from '../../../../memory/test/rig.ts';

const FOR_EVER = '1000d';

/** As if each waiting message had been in flight through this many crashes. */
function blame({ broker, subscription }, crashes = 2) {
  const group = broker.internals().store.get(subscription);
  group.restore(group.take(group.ready, false).map((slot) => ({ ...slot, count: crashes })));
  return group;
}

async function drop(broker) {
  broker.faults.down();
  broker.faults.up();
  await broker.advance(200);
}

it('runs healthy messages after a handler has hung and the connection has dropped twice', async () => {
  const { broker, publish, start, events } = await rig();
  await publish('hangs');
  await start({ handle: (message) => message.text() === 'hangs' && broker.sleep(FOR_EVER) });
  await broker.advance();
  await drop(broker);
  await drop(broker);
  await publish(numbered(100));
  await broker.advance('1s');
  expect([events.handled.length, events.isolation]).toEqual([100, []]);
});

it('takes nothing for a suspect that it saw taken back', async () => {
  const { broker, publish, start, events } = await rig();
  await publish(numbered(20));
  await start({ concurrency: 20, handle: () => broker.sleep(500) });
  await broker.advance();
  await drop(broker);
  await drop(broker);
  await broker.advance('1s');
  expect([events.handled.length, events.isolation]).toEqual([20, []]);
});

it('waits only once, and briefly, for a handler that hangs', async () => {
  const made = await rig();
  const { broker, publish, start, events } = made;
  await publish('hangs');
  const consumer = await start({ handle: (message) => message.text() === 'hangs' && broker.sleep(FOR_EVER) });
  await broker.advance();
  await consumer.pause();
  await publish(numbered(30));
  blame(made);
  consumer.resume();
  await broker.advance('5s');
  expect([events.isolation.length, events.handled.length]).toEqual([30, 30]);
});

it('goes on with healthy messages, and then with other suspects, when a suspect hangs', async () => {
  const made = await rig();
  const { broker, publish, start, events } = made;
  await publish({ id: 'hangs', body: '' }, { id: 'suspect', body: '' });
  const group = blame(made);
  await publish(numbered(100));
  await start({ handle: ({ id }) => id === 'hangs' && broker.sleep(FOR_EVER) });
  await broker.advance('5s');
  expect([events.handled.length, group.crashMarkers.size]).toEqual([100, 1]);
  await broker.advance('3m');
  expect([events.handled.at(-1).id, group.crashMarkers.size]).toEqual(['suspect', 0]);
  expect(events.isolation).toEqual([
    { id: 'hangs', crashes: 0 },
    { id: 'suspect', crashes: 0 },
  ]);
  expect(events.stalled[0].reason).toBe('isolation');
});

it('dead-letters a message that takes minutes to kill, and none of the slow ones around it', async () => {
  const { broker, subscription, publish, listed } = await rig();
  await publish('slow', 'fatal', 'slow too');
  for (let life = 0; life < 10; life++) {
    const connection = broker.connect();
    const consumer = await consume(connection, {
      ...subscription,
      async handle(message) {
        await broker.sleep(message.text() === 'fatal' ? '100s' : '110s');
        if (message.text() === 'fatal') connection.faults.crash();
      },
    });
    consumer.on('error', () => {});
    await broker.advance('20m');
    void consumer.stop({ drain: 0 });
  }
  expect((await listed()).map((letter) => [letter.text(), letter.failure.reason])).toEqual([['fatal', 'crashed']]);
});

it('leaves another consumer about half of the time while it runs many suspects, and never overlaps it', async () => {
  const made = await rig();
  const { broker, publish, start, events, elapsed } = made;
  const other = { source: 'mail', group: 'mailer' };
  await provision(broker, other);
  await publish(numbered(40));
  blame(made);
  await publishTo(broker, 'mail', new Array(1000).fill({ body: '' }));
  const seen = { running: 0, overlaps: 0, mails: 0, lastAt: 0, longestGapMs: 0 };
  const neighbour = await consume(broker, {
    ...other,
    concurrency: 1,
    async handle() {
      seen.longestGapMs = Math.max(seen.longestGapMs, elapsed() - seen.lastAt);
      seen.running++;
      await broker.sleep(100);
      Object.assign(seen, { running: seen.running - 1, mails: seen.mails + 1, lastAt: elapsed() });
    },
  });
  onTestFinished(() => neighbour.stop({ drain: 0 }));
  await start({
    async handle() {
      seen.overlaps += seen.running;
      await broker.sleep(500);
      seen.overlaps += seen.running;
    },
  });
  await broker.advance('45s');
  expect([events.handled.length, seen.overlaps]).toEqual([40, 0]);
  expect(seen.longestGapMs).toBeLessThanOrEqual(1500);
  expect(seen.mails).toBeGreaterThan(200);
});
