import { consume, NonRetryableError, RetryableError, transientErrors } from '@redeliver/core';
import * as valibot from 'valibot';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { fail, numbered, rig } from '../../../../memory/test/rig.ts';

it.each([
  ['zod', z.object({ total: z.number() })],
  ['valibot', valibot.object({ total: valibot.number() })],
])('gives the handler what a %s schema accepts, and dead-letters the rest untouched', async (_, schema) => {
  const { broker, publish, start, listed } = await rig({ policy: { otherwise: 'retry' } });
  const values = [];
  await start({ schema, handle: (message) => values.push(message.value) });
  await publish('{"total":"ten"}', '{"total":', '\ufeff{"total":10,"extra":1}');
  await broker.advance();
  expect(values).toEqual([{ total: 10 }]);
  const letters = Object.fromEntries((await listed()).map((letter) => [letter.text(), letter.failure]));
  expect(letters).toMatchObject({
    '{"total":"ten"}': { reason: 'undecodable', error: { message: expect.stringContaining('total: ') } },
    '{"total":': { reason: 'undecodable', error: { message: expect.stringContaining('not JSON') } },
  });
});

it('retries a decoder whose registry is down, if the policy retries that error', async () => {
  const { broker, publish, start, listed, events } = await rig({
    policy: { rules: [{ when: transientErrors, action: 'retry' }] },
  });
  const decode = async (message) => {
    if (message.text() === 'garbage') throw new RangeError('unknown magic byte');
    if (message.attempt === 1) throw Object.assign(new Error('registry'), { code: 'ECONNREFUSED' });
    return message.text().length;
  };
  await start({ decode, schema: z.number(), handle: ({ value }) => expect(value).toBe(4) });
  await publish('avro', 'garbage');
  await broker.advance('1s');
  expect(events.handled).toMatchObject([{ attempt: 2 }]);
  expect((await listed()).map(({ failure }) => [failure.reason, failure.error.causes[0].name])).toEqual([
    ['undecodable', 'RangeError'],
  ]);
});

it('unwraps an SNS notification for the handler only', async () => {
  const { broker, publish, start, listed } = await rig();
  const body = JSON.stringify({
    Type: 'Notification',
    Message: '{"id":1}',
    MessageAttributes: { tenant: { Type: 'String', Value: 'acme' } },
  });
  const seen = [];
  await start({
    unwrap: 'sns',
    handle: (message) => seen.push([message.json(), message.headers]) && fail(new NonRetryableError()),
  });
  await publish(body, '{"raw":true}');
  await broker.advance();
  expect(seen).toEqual([
    [{ id: 1 }, { tenant: 'acme' }],
    [{ raw: true }, {}],
  ]);
  expect((await listed())[0].text()).toBe(body);
});

it('stores the redacted error, or only its name if redact fails', async () => {
  const { broker, publish, start, listed, events } = await rig();
  const redact = ({ name, message }) =>
    message.includes('4111') ? { name, message: message.replace(/\d/g, '*') } : null;
  await start({ redact, handle: (message) => fail(new NonRetryableError(message.text())) });
  await publish('card 4111', 'card 5500');
  await broker.advance();
  const errors = (await listed()).map(({ failure }) => failure.error);
  expect(errors.map(({ message }) => message)).toEqual(['card ****', '']);
  expect(JSON.stringify(errors)).not.toMatch(/4111|5500/);
  expect(events.error).toMatchObject([{ code: 'CALLBACK_FAILED' }]);
});

it('gives each message of a batch its own outcome', async () => {
  const { broker, publish, start, listed, events } = await rig();
  const sizes = [];
  await publish(numbered(20), 'not json');
  await start({
    schema: z.number(),
    concurrency: 1,
    batchSize: 8,
    handleBatch(messages) {
      sizes.push(messages.length);
      return Promise.allSettled(
        messages.map(async ({ value, attempt }) => {
          if (value === 3 && attempt === 1) throw new RetryableError();
          if (value === 4) throw new NonRetryableError();
        }),
      );
    },
  });
  await broker.advance('1s');
  expect(sizes).toEqual([8, 8, 4, 1]);
  expect(events.handled).toHaveLength(19);
  expect((await listed()).map((letter) => [letter.text(), letter.failure.reason])).toEqual([
    ['4', 'non-retryable'],
    ['not json', 'undecodable'],
  ]);
});

it('acknowledges nothing when a batch returns too few results', async () => {
  const { broker, publish, start, letters, events } = await rig();
  await publish('a', 'b');
  await start({ handleBatch: () => [{ status: 'fulfilled' }] });
  await broker.advance();
  expect([events.handled.length, await letters.count({ where: { code: 'CALLBACK_FAILED' } })]).toEqual([0, 2]);
});

it('survives listeners that throw or reject', async () => {
  const { broker, publish, start, events } = await rig();
  const consumer = await start({ handle() {} });
  consumer.on('handled', () => fail(new Error())).on('handled', async () => fail(new Error()));
  await publish('a', 'b');
  await broker.advance();
  expect(events.handled).toHaveLength(2);
  expect(events.error[0].code).toBe('CALLBACK_FAILED');
});

it.each([
  [{}, 'either handle or handleBatch'],
  [{ handle() {}, concurency: 5 }, 'Did you mean "concurrency"?'],
  [{ handle() {}, concurrency: 0 }, 'concurrency must be a whole number'],
  [{ handle() {}, timeout: '30' }, 'timeout must be a duration'],
  [{ handle() {}, breaker: { threshold: 50 } }, 'breaker.threshold must be'],
  [{ handle() {}, rateLimit: 0 }, 'rateLimit must be a number above 0'],
  [{ handle() {}, schema: {} }, 'Standard Schema'],
  [{ handle() {}, group: 'billing ' }, 'group must be a name'],
])('refuses bad options at start: %#', async (options, message) => {
  const { broker, subscription } = await rig();
  await expect(consume(broker, { ...subscription, ...options })).rejects.toThrow(message);
});
