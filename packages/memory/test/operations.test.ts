import {
  DeadLetter,
  deadLetters,
  doctor,
  fixed,
  fromExportLine,
  RedeliverError,
  RetryableError,
  retries,
  status,
  toExportLine,
} from '@redeliver/core';
import { createBroker } from '@redeliver/core/driver';
import { expect, it } from 'vitest';
import { numbered, rig } from './rig.ts';

const FAILURE = { reason: 'exhausted', attempts: 3, source: 'orders', group: 'billing', redrives: 0 };
const letter = (id, content = {}, failure = {}) =>
  new DeadLetter(
    { id, body: Buffer.from(id), headers: {}, ...content },
    { ...FAILURE, failedAt: Date.now(), ...failure },
  );

async function holding(stored, brokerOptions?) {
  const made = await rig({}, brokerOptions);
  await made.letters.import(stored);
  return { ...made, ids: async (where?) => (await made.listed({ where })).map(({ id }) => id) };
}

it.each([
  undefined,
  {},
  { ids: undefined },
  { reason: 'exhausted', keys: undefined },
  { text: '' },
  { message: ' ' },
  { since: '' },
])('changes nothing for the empty filter %j', async (where) => {
  const { letters } = await holding([letter('a')]);
  for (const change of [letters.purge, letters.redrive]) {
    await expect(change({ where })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  }
  expect(await letters.purge({ where: { ids: [] } })).toMatchObject({ purged: 0 });
  expect(await letters.count({ where: { ids: undefined } })).toBe(1);
});

it('selects by key, and by text anywhere in a letter', async () => {
  const error = { name: 'Error', message: 'outer', causes: [{ name: 'Error', message: 'no órder-17 here' }] };
  const { ids } = await holding([
    letter('body', { body: Buffer.from(`${'x'.repeat(100_000)}órder-17`), key: 'k1' }),
    letter('header', { headers: { trail: [{ hop: Buffer.from('via órder-17') }] }, key: 'k2' }),
    letter('cause', {}, { error }),
    letter('none'),
  ]);
  expect(await ids({ text: 'órder-17' })).toEqual(['body', 'header', 'cause']);
  expect(await ids({ keys: ['k2', 'k3'] })).toEqual(['header']);
});

it('reports letters that were sent but could not be removed', async () => {
  const { broker, letters, subscription } = await holding(numbered(5).map((id) => letter(id)));
  let sent = false;
  broker.faults.intercept((call, apply) => {
    if (sent && call === 'dead-letters') throw new RedeliverError('ACCESS_DENIED', 'No deletes.');
    sent ||= call === 'send';
    return apply();
  });
  expect(await letters.redrive()).toMatchObject({
    moved: 0,
    failed: 0,
    sentButPresent: { count: 5, ids: numbered(5), error: { code: 'ACCESS_DENIED' } },
    complete: false,
  });
  broker.faults.intercept(undefined);
  expect(await status(broker, subscription)).toMatchObject({ backlog: 5, deadLetters: 5, consumers: 0 });
});

it('stops a move that has lost its lock', async () => {
  const { broker, letters } = await holding(numbered(3).map((id) => letter(id)));
  const onProgress = () => {
    broker.faults.down();
    broker.faults.up();
  };
  const result = await letters.purge({ rate: 0.8, onProgress });
  expect(result).toMatchObject({ purged: 1, complete: false, partial: expect.stringContaining('lost the lock') });
});

it('does not guess which of two letters was repaired', async () => {
  const twin = (body) => letter('twin', { body: Buffer.from(body) }, { failedAt: 1000 });
  const { letters, listed } = await holding([twin('first'), twin('second')]);
  await expect(letters.repair([twin('edit')])).rejects.toThrow('Two different letters');
  expect(await letters.repair([twin('edit')], { where: { text: 'second' } })).toMatchObject({
    moved: 1,
    complete: true,
  });
  expect((await listed()).map((each) => each.text())).toEqual(['first']);
});

it('keeps every digit of an unquoted 64-bit header, and leaves other numbers and text alone', () => {
  const headers = { long: 0, float: 1e20, text: 'a "9007199254740993" 9007199254740993' };
  const line = toExportLine(letter('a', { headers })).replace('"long":0', '"long":-9007199254740993');
  expect(fromExportLine(line).headers).toEqual({ ...headers, long: '-9007199254740993' });
});

it('warns of letters that will expire, until they are renewed in their order', async () => {
  const { broker, subscription, letters, listed } = await holding([letter('old')], { retention: '72h' });
  await broker.advance('35h');
  await letters.import([letter('young', {}, { failedAt: broker.now() })]);
  expect(await doctor(broker, subscription)).toEqual([]);
  await broker.advance('2h');
  expect(await doctor(broker, subscription)).toMatchObject([{ severity: 'warning', code: 'LETTERS_EXPIRING' }]);
  const before = await listed();
  expect(await letters.renew()).toMatchObject({ moved: 2, complete: true });
  expect(await doctor(broker, subscription)).toEqual([]);
  await broker.advance('71h');
  expect(await listed()).toEqual(before);
});

/** The memory broker's dead-letter queue, presented as an adopted one that holds letters with these headers. */
async function shared(letters, filter?) {
  const { broker, subscription } = await rig();
  const { driver, store } = broker.internals();
  const adopt = (resource) => ({
    ...resource,
    adopted: true,
    name: resource.role === 'queue' ? 'billing-in' : resource.name,
  });
  const plan = driver.plan.bind(driver);
  driver.plan = (route) => ({ ...plan(route), resources: plan(route).resources.map(adopt) });
  const stored = Object.entries(letters).map(([id, headers]) => ({ id, headers, body: Buffer.from(id) }));
  store.store({ kind: 'dead-letters', route: subscription }, stored);
  const left = () => [...store.deadLettersOf(subscription)].map(({ id }) => id);
  return { letters: deadLetters(createBroker(driver), { ...subscription, filter }), left };
}

const spring = (exchange, key) => ({ 'x-original-exchange': exchange, 'x-original-routingKey': key });

it.each([
  ['NServiceBus', (queue) => ({ 'NServiceBus.FailedQ': `${queue}@host` })],
  ['MassTransit', (queue) => ({ 'MT-Fault-InputAddress': `rabbitmq://mq/shop/${queue}?durable=true` })],
  ['Rebus', (queue) => ({ 'rbs2-source-queue': Buffer.from(queue) })],
  ['Spring AMQP by queue', (queue) => spring('', queue)],
  ['Spring AMQP by routing key', (queue) => spring('orders', queue)],
  [
    'Spring Kafka',
    (queue) => ({ 'kafka_dlt-original-topic': 'orders', 'kafka_dlt-original-consumer-group': queue.split('-')[0] }),
  ],
])(`leaves another owner's letter, and one of unknown owner, as %s names them`, async (_, named) => {
  const { letters, left } = await shared({ unknown: {}, ours: named('billing-in'), theirs: named('shipping-in') });
  expect(await letters.redrive({ dryRun: true })).toMatchObject({ moved: 1, complete: false });
  expect(await letters.redrive()).toMatchObject({
    moved: 1,
    complete: false,
    partial: expect.stringContaining('includeUnowned'),
  });
  expect(left()).toEqual(['unknown', 'theirs']);
  await letters.purge({ where: { ids: 'unknown' }, includeUnowned: true });
  expect(left()).toEqual(['theirs']);
});

it('tells Spring letters apart by the exchange and the filter', async () => {
  const stored = {
    ours: spring('orders', 'order.eu.paid'),
    key: spring('orders', 'parcel.sent'),
    exchange: spring('stock', 'order.paid'),
  };
  const { letters, left } = await shared(stored, 'order.#.paid');
  expect(await letters.redrive()).toMatchObject({ moved: 1, complete: true });
  expect(left()).toEqual(['key', 'exchange']);
});

it('moves letters of unknown owner where the queue shows no other, and reads their errors', async () => {
  const failed = {
    'NServiceBus.ExceptionInfo.ExceptionType': 'System.TimeoutException',
    'NServiceBus.ExceptionInfo.Message': 'slow',
  };
  const { letters, left } = await shared({ ours: { 'NServiceBus.FailedQ': 'billing-in', ...failed }, a: {}, b: {} });
  expect(await letters.count({ where: { name: 'System.TimeoutException', message: 'slow' } })).toBe(1);
  expect(await letters.redrive({ dryRun: true })).toMatchObject({ moved: 3, complete: true });
  expect(await letters.redrive({ limit: 2 })).toMatchObject({ moved: 2, complete: false });
  expect(left()).toEqual(['b']);
});

it.each([
  ['hangs', () => new Promise(() => {}), {}],
  ['is discarded', () => Promise.reject(new RangeError('bad')), { rules: [{ when: RangeError, action: 'discard' }] }],
])('stops as inconclusive at a canary that %s', async (_, handle, policy) => {
  const { broker, letters, start } = await holding(numbered(5).map((id) => letter(id)));
  await start({ handle, policy });
  const redriving = letters.redrive({ canary: 1 });
  await broker.advance('1m');
  expect(await redriving).toMatchObject({ moved: 1, complete: false, inconclusiveCanaries: ['0'] });
  expect(await letters.count()).toBe(4);
});

it('selects waiting retries by their last error, and keeps their attempts', async () => {
  const { broker, subscription, start, publish, listed } = await rig();
  const runs = [];
  await start({
    policy: { backoff: fixed('10m') },
    handle(message, { attempt }) {
      runs.push(`${message.text()}#${attempt}`);
      throw new RetryableError('failed', { cause: Object.assign(new Error('down'), { code: message.text() }) });
    },
  });
  await publish('DB', 'MAIL');
  await broker.advance();
  const waiting = retries(broker, subscription);
  await expect(waiting.cancel({ where: { code: undefined } })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  expect(await waiting.runNow({ where: { code: 'DB' } })).toMatchObject({ moved: 1, unreachable: 0, complete: true });
  await broker.advance();
  expect(runs).toEqual(['DB#1', 'MAIL#1', 'DB#2']);
  await waiting.cancel({ where: { text: 'DB' } });
  expect(await listed()).toMatchObject([
    { failure: { reason: 'cancelled', attempts: 2, error: { message: 'failed' } } },
  ]);
});

it.each([
  [true, 1, []],
  [false, 0, ['LETTERS_EXPIRING']],
])(
  'with renewDeadLetters: %s, a consumer keeps %i letter past its retention',
  async (renewDeadLetters, kept, codes) => {
    const { broker, letters, start, events } = await holding([letter('a')], { retention: '72h' });
    await start({ handle() {}, renewDeadLetters });
    await broker.advance('10d');
    expect(await letters.count()).toBe(kept);
    expect([...new Set(events.error.map(({ code }) => code))]).toEqual(codes);
  },
);
