import { AsyncLocalStorage } from 'node:async_hooks';
import { NonRetryableError, RetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, numbered, rig } from '../../../../memory/test/rig.ts';

it.each([
  ['handle', (enter) => ({ handle: enter })],
  ['an async handle', (enter) => ({ handle: async () => [enter(), await new Promise(setImmediate)] })],
  ['handleBatch', (enter) => ({ batchSize: 2, handleBatch: enter })],
  ['decode', (enter) => ({ decode: enter, handle() {} })],
  ['a middleware', (enter) => ({ use: [(_, __, next) => enter() ?? next()], handle() {} })],
])('begins each run in the scope of consume, after enterWith in %s or in a listener', async (_, optionsWith) => {
  const { broker, publish, start } = await rig();
  const storage = new AsyncLocalStorage();
  const seen = new Set();
  const enter = () => {
    seen.add(storage.getStore());
    storage.enterWith('a tenant');
  };
  await publish(numbered(20));
  const consumer = await storage.run('the program', () => start({ concurrency: 3, ...optionsWith(enter) }));
  const heard = new Set();
  consumer.on('handled', () => {
    heard.add(storage.getStore());
    storage.enterWith('a listener');
  });
  await broker.advance();
  expect([...seen]).toEqual(['the program']);
  expect(heard).not.toContain('a tenant');
});

it('wraps the handler in its middleware, the first outermost', async () => {
  const { broker, publish, start } = await rig();
  const steps = [];
  const named =
    (name) =>
    async (message, { attempt }, next) => {
      steps.push(`${name} ${message.value} ${attempt}`);
      await next();
      steps.push(`${name} done`);
    };
  await publish('a');
  await start({ decode: (m) => m.text(), use: [named('log'), named('tx')], handle: () => void steps.push('handle') });
  await broker.advance();
  expect(steps).toEqual(['log a 1', 'tx a 1', 'handle', 'tx done', 'log done']);
});

const declined = () => Promise.resolve().then(() => fail(new NonRetryableError('declined')));

it.each([
  ['swallows the error', (_, __, next) => next().catch(() => {}), declined, 'declined'],
  ['throws another', (_, __, next) => next().catch(() => fail(new RetryableError())), declined, 'declined'],
  ['does not wait', (_, __, next) => void next(), declined, 'declined'],
  ['calls twice', (_, __, next) => next().catch(next), declined, 'declined'],
  ['fails to commit', (_, __, next) => next().then(() => fail(new Error('commit'))), () => {}, 'commit'],
  ['skips the handler', () => {}, () => {}, 'without calling next()'],
])('acknowledges no undone work when a middleware %s', async (_, middleware, handle, message) => {
  const { broker, publish, start, listed, events } = await rig();
  await publish('a');
  await start({ use: [middleware], handle });
  await broker.advance();
  expect([events.handled, events.retry]).toEqual([[], []]);
  expect((await listed())[0].failure.error.message).toContain(message);
});
