import { PassThrough, Readable } from 'node:stream';
import { NonRetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, rig } from '../../../../memory/test/rig.ts';

const charge = async (message) => message.text() === 'a' && fail(new NonRetryableError('declined'));

it.each([
  ['sorts its batch', (messages) => Promise.allSettled(messages.reverse().map(charge))],
  ['empties its batch', (messages) => Promise.allSettled(messages.splice(0).map(charge))],
  ['returns a promise for each message', (messages) => messages.map(charge)],
])('acknowledges no failed message when a handler %s', async (_, handleBatch) => {
  const { broker, publish, start, listed, events } = await rig();
  await publish('a', 'b', 'c');
  await start({ handleBatch });
  await broker.advance();
  expect((await listed()).map((letter) => letter.text())).toEqual(['a']);
  expect(events.handled).toHaveLength(2);
});

const observable = { subscribe() {}, pipe() {} };
const isA = (message) => message.text() === 'a';

async function outcomesOf(options, policy = { otherwise: 'discard' }) {
  const { broker, publish, start, listed, events } = await rig({ policy: { attempts: 1, ...policy } });
  await publish('a', 'b', 'c');
  await start(options);
  await broker.advance();
  return {
    handled: events.handled.length,
    dead: (await listed()).length,
    errors: events.error.map(({ code }) => code),
  };
}

it.each([
  ['the messages that it saved', (messages) => messages.filter((message) => !isA(message))],
  ['the messages that failed', (messages) => messages.filter(isA)],
  ['none of its messages', () => []],
  ['a set of some', (messages) => new Set(messages.slice(1))],
  ['the ids of some', (messages) => messages.slice(1).map(({ id }) => id)],
  ['some under a name', (messages) => ({ saved: messages.slice(1) })],
  ['all as failed', (messages) => ({ failed: messages })],
  ['an id that is not in the batch', () => ({ batchItemFailures: [{ itemIdentifier: 'a' }] })],
  ['one error for three messages', () => [new Error()]],
  ['an Observable', () => observable],
  ['an Observable for each', (messages) => messages.map(() => observable)],
])('refuses to guess, and discards nothing, when a batch returns %s', async (_, handleBatch) => {
  expect(await outcomesOf({ handleBatch })).toEqual({ handled: 0, dead: 3, errors: ['CALLBACK_FAILED'] });
});

it.each([
  ['batchItemFailures', (all) => ({ batchItemFailures: all.filter(isA).map(({ id }) => ({ itemIdentifier: id })) })],
  ['an error in its place', (all) => Promise.all(all.map((message) => charge(message).catch((error) => error)))],
])('fails only the message that a batch names by %s', async (_, handleBatch) => {
  expect(await outcomesOf({ handleBatch }, {})).toEqual({ handled: 2, dead: 1, errors: [] });
});

it.each([
  ['an Observable', () => observable],
  ['a bare subscribable', () => ({ subscribe() {} })],
  ['a generator', function* () {}],
  ['an async generator', async function* () {}],
  ['a task', () => async () => {}],
  ['a stream', () => Readable.from(['row'])],
])('neither acknowledges nor discards when handle returns %s', async (_, handle) => {
  expect(await outcomesOf({ handle })).toEqual({ handled: 0, dead: 3, errors: ['CALLBACK_FAILED'] });
});

it.each([
  ['an error', () => new Error()],
  ['promises, of which one rejects', () => [Promise.resolve(), Promise.reject(new Error())]],
  ['settled results, of which one is a rejection', () => Promise.allSettled([1, Promise.reject(new Error())])],
  ['a failed result', () => ({ isErr: () => true, error: new Error() })],
  ['a result that says so', () => ({ success: false, error: 'declined' })],
  ['batchItemFailures', ({ id }) => ({ batchItemFailures: [{ itemIdentifier: id }] })],
])('fails the run when handle returns %s', async (_, handle) => {
  expect(await outcomesOf({ handle }, {})).toEqual({ handled: 0, dead: 3, errors: [] });
});

class Customer {
  name = 'Ada';
  subscribe() {}
}

const orders = (...statuses) => statuses.map((status, id) => ({ id, status, reason: 'none', value: 10 }));

it.each([
  ['its orders, with any status', () => orders('fulfilled', 'rejected', 'new')],
  ['fewer orders', () => orders('fulfilled')],
  ['a record with a subscribe method', () => new Customer()],
  ['a count', () => ({ count: 0, rows: [], error: null })],
  ['a response', () => new Response('', { status: 404 })],
  ['a logger that is a stream', () => new PassThrough()],
  ['false', () => false],
  ['what it was given', (given) => given],
  ['no failures', () => ({ batchItemFailures: [] })],
  ['the next turn', () => new Promise(setImmediate)],
])('acknowledges when a handler returns %s', async (_, handler) => {
  for (const name of ['handle', 'handleBatch']) {
    expect(await outcomesOf({ [name]: handler })).toEqual({ handled: 3, dead: 0, errors: [] });
  }
});
