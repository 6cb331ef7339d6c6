import { connect, publish, route, typed } from '@redeliver/core';
import { describe, expect, it } from 'vitest';
import { memory } from '../src/index.ts';
import { rig } from './rig.ts';

const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });

describe('connect', () => {
  const other = Object.assign(() => 'the other broker', { schemes: ['other', 'other+ssl'] });

  it('picks the driver by the scheme', () => {
    for (const url of ['memory:', 'memory://', ' MEMORY://\n'])
      expect(connect(url, [other, memory]).name).toBe('memory');
    expect(connect('other+ssl://host', [other, memory])).toBe('the other broker');
  });

  it.each([
    [undefined, 'is missing'],
    ['hunter22:hunter22@host', 'has no scheme'],
    ['amqp://user:hunter22@host', 'memory://, or give connect() the driver for "amqp"'],
    ['memory://hunter22', 'nothing after it'],
  ])('says what is wrong with %s, without quoting it', (url, words) => {
    expect(() => connect(url, [other, memory])).toThrow(refusal('INVALID_URL', words));
    expect(() => connect(url, [other, memory])).not.toThrow(/hunter22/);
  });

  it('refuses options that it would ignore', () => {
    expect(() => connect('memory:', [memory], { frozen: true })).toThrow(refusal('UNKNOWN_OPTION', '{ frozen }'));
  });

  it('refuses what is no list of drivers', () => {
    for (const drivers of [undefined, [], [{}], memory])
      expect(() => connect('memory:', drivers)).toThrow(refusal('INVALID_OPTION', '[sqs, kafka]'));
  });
});

describe('publish', () => {
  it('refuses options after the message, and says where they go', async () => {
    const { broker } = await rig();
    await expect(publish(broker, 'orders', { body: '' }, { delay: '5s' })).rejects.toEqual(
      refusal('UNKNOWN_OPTION', `{ body, delay: '5s' }`),
    );
  });

  it.each([
    [{ delay: '120' }, 'INVALID_MESSAGE', 'a duration'],
    [{ delay: '1s', at: new Date() }, 'INVALID_MESSAGE', 'not both'],
    [{ at: 1_900_000_000 }, 'INVALID_MESSAGE', 'epoch milliseconds'],
    [{ at: '2030-01-31T09:00' }, 'INVALID_MESSAGE', 'with a zone'],
    [{ at: new Date('never') }, 'INVALID_MESSAGE', 'a Date'],
    [{ delay: '400d' }, 'WAIT_TOO_LONG', 'a year at most'],
    [{ properties: { contentTyp: 'x' } }, 'UNKNOWN_OPTION', '"contentType"'],
    [{ properties: { correlationId: 7 } }, 'INVALID_MESSAGE', 'text'],
  ])('refuses %o', async (fields, code, words) => {
    const { publish } = await rig();
    await expect(publish({ body: '', ...fields })).rejects.toEqual(refusal(code, words));
  });
});

describe('route', () => {
  const validate = (value) =>
    Number.isFinite(value?.total) ? { value: value.total } : { issues: [{ message: 'no total' }] };
  const total = { '~standard': { version: 1, vendor: 'test', validate } };

  it('picks the exact route before a pattern, checks its schema, and drops nothing', async () => {
    const { broker, publish, start, listed } = await rig();
    const seen = [];
    const handle = route({
      'order.*': ({ subject }) => seen.push(subject),
      'order.paid': typed(total, ({ value }, { attempt }) => seen.push([value, attempt])),
    });
    await start({ handle, concurrency: 1 });
    await publish(
      { subject: 'order.paid', body: '{"total":5}' },
      { subject: 'order.sent', body: 'not JSON' },
      { subject: 'order.paid', body: '{}' },
      { subject: 'constructor', body: '' },
      { body: '' },
    );
    await broker.advance();
    expect(seen).toEqual([[5, 1], 'order.sent']);
    expect((await listed()).map(({ failure }) => `${failure.reason}: ${failure.error.message}`)).toEqual([
      'undecodable: The message does not fit the schema: no total',
      `non-retryable: No route takes a message whose subject is 'constructor'.`,
      'non-retryable: No route takes a message whose subject is missing.',
    ]);
  });

  it('routes by a header, and checks what decode made', async () => {
    const { broker, publish, start } = await rig();
    const seen = [];
    const routes = { 2: typed(total, ({ value }) => seen.push(value)) };
    const handle = route(routes, { header: 'version', otherwise: () => seen.push('other') });
    await start({ handle, concurrency: 1, decode: (message) => ({ total: Number(message.text()) }) });
    await publish([2, '2', Buffer.from('2'), '3'].map((version, body) => ({ headers: { version }, body: `${body}` })));
    await broker.advance();
    expect(seen).toEqual([0, 1, 2, 'other']);
  });

  it('refuses a mistake at once', () => {
    expect(() => route({})).toThrow(refusal('INVALID_OPTION', 'routes'));
    expect(() => route({ a: { handle() {} } })).toThrow(refusal('INVALID_OPTION', 'a function'));
    expect(() => route({ a() {} }, { headers: 'x' })).toThrow(refusal('UNKNOWN_OPTION', '"header"'));
    expect(() => typed(total, () => {}, { attempts: 1 })).toThrow(refusal('UNKNOWN_OPTION', 'consume()'));
    expect(() => typed({}, () => {})).toThrow(refusal('INVALID_OPTION', 'Standard Schema'));
  });
});
