import { mock } from 'node:test';
import { consume, counts, fixed, provision, RetryableError } from '@redeliver/core';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fail, numbered, rig } from '../../../memory/test/rig.ts';

const warningOf = (problem) => ({ severity: 'warning', code: 'RETENTION_TOO_SHORT', problem, fix: 'Raise it.' });

it("passes on doctor's warnings, to a listener or else once to the process", async () => {
  const { broker, subscription, start, events } = await rig();
  const finding = warningOf('Dead letters expire.');
  broker.internals().driver.inspect = async () => [finding];
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const onWarning = vi.fn();
  await provision(broker, subscription, { onWarning });
  await start({ handle() {} });
  await broker.advance();
  expect([onWarning.mock.calls, events.warning, warn.mock.calls]).toEqual([[[finding]], [finding], []]);

  await provision(broker, subscription);
  await provision(broker, subscription);
  broker.internals().driver.inspect = async () => [warningOf('Retries expire.')];
  await using _ = await consume(broker, { ...subscription, handle() {} });
  await broker.advance();
  expect(warn.mock.calls.map(([text]) => text)).toEqual([
    'Dead letters expire. Raise it.',
    'Retries expire. Raise it.',
  ]);
});

it('keeps what a driver reports while it opens, until the caller can listen', async () => {
  const { broker, start, events } = await rig();
  const { driver } = broker.internals();
  const open = driver.open.bind(driver);
  driver.open = (route, options, host, signal) =>
    host.warn(new Error('records are gone')) ?? open(route, options, host, signal);
  await start({ handle() {} });
  await broker.advance();
  expect(events.error[0].message).toContain('records are gone');
});

it.each([
  ['vitest', () => vi.useFakeTimers(), () => vi.useRealTimers()],
  ["Node's test runner", () => mock.timers.enable(), () => mock.timers.reset()],
])('works in memory under the fake timers of %s', async (_, fake, restore) => {
  fake();
  onTestFinished(restore);
  const { broker, publish, start, letters, events } = await rig(
    { policy: { backoff: fixed('1m') } },
    { frozen: false },
  );
  await start({ handle: (message) => message.text() === 'bad' && fail(new RetryableError()) });
  await publish('good', 'bad');
  await broker.advance('1h');
  expect([events.handled.length, events.retry.length]).toEqual([1, 4]);
  expect(await letters.redrive()).toMatchObject({ moved: 1 });
  await broker.close();
});

it('gives handlers the drain that close is given', async () => {
  const { broker, subscription, publish, start } = await rig();
  const observer = broker.connect();
  let signal: AbortSignal;
  await publish('a');
  await start({
    handle(_, context) {
      signal = context.signal;
      return broker.sleep('1d');
    },
  });
  await broker.advance();
  void broker.close({ drain: '1h' });
  await broker.close({ drain: 0 });
  expect([signal.aborted, (await counts(observer, subscription)).backlog]).toEqual([true, 1]);
});

it('refuses arguments that it would ignore', async () => {
  const { broker, subscription, start } = await rig();
  const consumer = await start({ handle() {} });
  await expect(broker.close({ timeout: 0 })).rejects.toThrow('not an option of close()');
  await expect(broker.close('5s')).rejects.toThrow('a plain object');
  await expect(consumer.pause({ for: '1m' })).rejects.toThrow('{ for }');
  await expect(consume(broker, { ...subscription, handle() {} }, { concurrency: 5 })).rejects.toThrow('one object');
});

it('keeps leases, timeouts and its rate when the wall clock is set back', async () => {
  const { broker, publish, start, events } = await rig({ policy: { attempts: 1 } }, { retries: 'in-place' });
  const { clock } = broker.internals().store;
  const [now, renewals] = [clock.now.bind(clock), vi.fn()];
  let backMs = 0;
  // The broker's own timers stay on the true time.
  broker[Symbol.for('redeliver.link')]().clock = {
    now: () => now() - backMs,
    monotonic: now,
    after: clock.after.bind(clock),
  };
  broker.faults.intercept((call, apply) => (call === 'renew' && renewals()) || apply());
  await publish(numbered(2));
  await start({ lease: '3s', timeout: '10s', rateLimit: 1, handle: () => broker.sleep('1h') });
  await broker.advance();
  backMs = 60_000;
  await broker.advance('11s');
  expect(renewals.mock.calls.length).toBeGreaterThan(8);
  expect([events.lost, events['dead-letter'].length]).toEqual([[], 2]);
});

it('tells its state without a call to the broker', async () => {
  const { broker, publish, start } = await rig();
  const consumer = await start({ handle: (message) => broker.sleep(message.text()) });
  await publish('1s', '1m');
  await broker.advance('5s');
  expect(consumer.status()).toEqual({
    ready: true,
    state: 'running',
    connections: [{ broker: 'memory', connected: true }],
    running: 1,
    oldestRunMs: 5000,
    lastProgressAt: broker.now() - 4000,
    openBreakers: [],
  });
  broker.faults.down();
  expect(consumer.status()).toMatchObject({ ready: false, state: 'running', connections: [{ connected: false }] });
  await consumer.pause();
  expect(consumer.status().state).toBe('paused');
  const stopped = consumer.stop({ drain: 0 });
  expect(consumer.status().state).toBe('stopping');
  await stopped;
  expect(consumer.status()).toMatchObject({ ready: false, state: 'stopped', running: 0 });
});

it("gives an outcome's event the message, but keeps that out of logs", async () => {
  const { broker, publish, start, events } = await rig({ policy: { attempts: 2 } });
  await publish({ body: 'private', headers: { tenant: 'acme' } });
  await start({ handle: () => fail(new RetryableError()) });
  await broker.advance('1m');
  const both = [...events.retry, ...events['dead-letter']];
  expect(both.map(({ message }) => [message.source, message.headers.tenant, message.attempt])).toEqual([
    ['orders', 'acme', 1],
    ['orders', 'acme', 2],
  ]);
  expect(JSON.stringify(both)).not.toContain('private');
});
