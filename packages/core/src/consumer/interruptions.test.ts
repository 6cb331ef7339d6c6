import { consume, counts, deadLetters, fixed, provision, publish as publishTo, RetryableError } from '@redeliver/core';
import { accessDenied, unreachable } from '@redeliver/core/driver';
import { expect, it, vi } from 'vitest';
import { fail, numbered, rig } from '../../../memory/test/rig.ts';

const untilAborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve));

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

it('does not take dropped connections for crashes', async () => {
  const { broker, publish, start, listed, events } = await rig();
  let flapping = true;
  await publish('healthy');
  await start({
    handle(_, { signal }) {
      if (!flapping) return;
      const aborted = untilAborted(signal);
      broker.faults.down();
      return aborted;
    },
  });
  for (let drops = 0; drops < 10; drops++) {
    await broker.advance('20s');
    broker.faults.up();
  }
  flapping = false;
  await broker.advance('20s');
  expect(await listed()).toEqual([]);
  expect(events.handled).toHaveLength(1);
});

it('can pause after a rebalance has met a retry that is too large to copy', async () => {
  const { broker, publish, start, imitate } = await rig({}, { maxMessageBytes: 10 });
  const hosts = imitate({ giveBack: 'close' });
  await publish('0123456789');
  const consumer = await start({
    handle() {
      void hosts[0].revoke(() => true, 60_000);
      throw new RetryableError();
    },
  });
  await broker.advance();
  const paused = vi.fn();
  void consumer.pause().then(paused);
  await broker.advance();
  expect(paused).toHaveBeenCalled();
});

it('keeps a key in order when its suspect is lost while it is being marked', async () => {
  const { broker, subscription, publish, start, imitate } = await rig({ ordering: 'key' });
  const hosts = imitate({});
  const group = broker.internals().store.get(subscription);
  const marking = gate();
  broker.faults.intercept((call, apply) => (call === 'mark' ? marking.opened.then(apply) : apply()));
  await publish({ body: 'suspect', key: 'k' });
  group.restore(group.take(1, false).map((slot) => ({ ...slot, count: 2 })));
  const runs = [];
  await start({
    handle(message, { attempt }) {
      runs.push(message.text());
      if (message.text() === 'first' && attempt === 1) throw new RetryableError();
    },
  });
  await broker.advance();
  hosts[0].lost(() => true);
  await publish({ body: 'first', key: 'k' });
  await broker.advance();
  marking.open();
  await broker.advance();
  await publish({ body: 'second', key: 'k' });
  await broker.advance('1m');
  expect(runs).toEqual(['first', 'first', 'second']);
});

it('leaves no timer after a stop, though a lost handler never returns', async () => {
  const { broker, publish, start } = await rig();
  const { clock } = broker.internals().store;
  const timers = new Set();
  const after = clock.after.bind(clock);
  clock.after = (delayMs, callback) => {
    const cancel = after(delayMs, callback);
    timers.add(cancel);
    return () => timers.delete(cancel) && cancel();
  };
  const started = gate();
  await publish('a');
  const consumer = await start({ timeout: '1h', handle: () => new Promise(started.open) });
  await started.opened;
  broker.faults.down();
  await consumer.stop({ drain: 0 });
  expect(timers.size).toBe(0);
});

it('prints no warning when every handler pauses the consumer', async () => {
  const { broker, publish, start } = await rig();
  const warn = vi.spyOn(process, 'emitWarning');
  const consumer = await start({ concurrency: 30, handle: () => Promise.resolve().then(() => consumer.pause()) });
  await publish(numbered(30));
  await broker.advance();
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});

it('closes under publishers that never rest, and stores all that they were told is stored', async () => {
  const { broker, subscription } = await rig();
  const observer = broker.connect();
  broker.faults.intercept((_, apply) => new Promise(setImmediate).then(apply));
  const publishes = [];
  let closed = false;
  for (; !closed && publishes.length < 1000; await new Promise(setImmediate)) {
    publishes.push(publishTo(broker, 'orders', { body: 'a' }).catch((error) => error.code));
    if (publishes.length === 5) void broker.close().then(() => (closed = true));
  }
  expect(closed).toBe(true);
  const stored = (await Promise.all(publishes)).filter((code) => code !== 'CLOSED');
  expect(stored).toEqual(new Array((await counts(observer, subscription)).backlog).fill(undefined));
});

it('lets a draining handler publish during a close, and starts no new consumer', async () => {
  const { broker, subscription, publish, start, events } = await rig();
  const [started, closing] = [gate(), gate()];
  await publish('a');
  await start({
    async handle() {
      started.open();
      await closing.opened;
      await publish('b');
    },
  });
  await started.opened;
  const closed = broker.close();
  const late = await consume(broker, { ...subscription, handle() {} }).catch((error) => error.code);
  closing.open();
  await closed;
  expect([late, events.handled.length]).toEqual(['CLOSED', 1]);
});

it('blames no message when one shutdown closes the broker that its handler publishes to', async () => {
  const { broker, subscription, publish, start } = await rig();
  const [other, observer] = [await rig(), broker.connect()];
  const [started, closed] = [gate(), gate()];
  await publish('a');
  await start({
    async handle() {
      started.open();
      await closed.opened;
      await other.publish('b');
    },
  });
  await started.opened;
  await Promise.all([broker.close(), other.broker.close().then(closed.open)]);
  expect(await counts(observer, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 0 });
});

it.each(['handle', 'handleBatch'])('does not call %s for a run that timed out while it decoded', async (name) => {
  const { broker, publish, start } = await rig({ policy: { attempts: 1 } });
  const registry = gate();
  const handler = vi.fn();
  await publish('a');
  await start({ timeout: '1s', decode: () => registry.opened, [name]: handler });
  await broker.advance('2s');
  registry.open();
  await broker.advance();
  expect(handler).not.toHaveBeenCalled();
});

it.each([
  [undefined, 'copy'],
  [undefined, 'in-place'],
  ['key', 'copy'],
])('spends no attempt on pauses in quick succession (ordering: %s, retries: %s)', async (ordering, retries) => {
  const { broker, publish, start, events } = await rig({ ordering }, { retries });
  await publish(numbered(200).map((body) => ({ body, key: body.at(-1) })));
  const consumer = await start({ concurrency: 3, handle: () => new Promise(setImmediate) });
  const pauses = [];
  for (let turn = 0; turn < 100; turn++) {
    pauses.push(consumer.pause());
    if (turn % 2 === 0) await new Promise(setImmediate);
    consumer.resume();
    if (turn % 3 === 0) await new Promise(setImmediate);
  }
  await Promise.all([...pauses, broker.advance()]);
  expect(events.handled.map(({ attempt }) => attempt)).toEqual(new Array(200).fill(1));
});

it.each([-1, 1.8e18, Number.NaN])('counts the attempts of a message whose timestamp is %s', async (storedAt) => {
  const { broker, subscription, start, listed, events } = await rig({ policy: { attempts: 3, backoff: fixed('1s') } });
  broker
    .internals()
    .store.get(subscription)
    .append({ body: Buffer.from('a'), headers: {}, sequence: 0, storedAt });
  await start({ handle: () => fail(new RetryableError()) });
  await broker.advance('10s');
  expect(await listed()).toMatchObject([{ failure: { reason: 'exhausted', attempts: 3 } }]);
  expect(events.retry).toHaveLength(2);
});

it('provisions and starts although every first request is dropped', async () => {
  const { broker, subscription, publish, start, events } = await rig();
  await publish('one');
  let calls = 0;
  broker.faults.intercept((call, apply) =>
    ['admin', 'open'].includes(call) && calls++ % 2 === 0 ? fail(unreachable('the broker')) : apply(),
  );
  await provision(broker, subscription);
  await start({ handle() {} });
  await broker.advance();
  expect([calls, events.handled.length]).toEqual([8, 1]);
});

it('opens the dead letters through a dropped connection', async () => {
  const { broker, subscription } = await rig();
  const dropOnce = vi.fn((_call, apply) => apply()).mockImplementationOnce(() => fail(unreachable('the broker')));
  broker.faults.intercept(dropOnce);
  expect(await deadLetters(broker, subscription).purge()).toMatchObject({ complete: true });
});

it.for([
  [unreachable('the broker'), 3],
  [accessDenied('The broker'), 1],
])('gives a start up after %s', async ([error, tries]) => {
  const { broker, start } = await rig();
  const refuse = vi.fn(() => fail(error));
  broker.faults.intercept(refuse);
  await expect(start({ handle() {} })).rejects.toMatchObject({ code: error.code });
  expect(refuse).toHaveBeenCalledTimes(tries);
});
