import { inspect } from 'node:util';
import { definePolicy, plan, publish } from '@redeliver/core';
import { expect, it, vi } from 'vitest';
import { pulsar } from './index.ts';

vi.mock('pulsar-client', () => {
  throw new Error('no binary');
});

const URL = 'pulsar://localhost:6650?admin=http://localhost:8080';
const billing = { source: 'orders', group: 'billing', policy: definePolicy({}) };
const topics = (subscription, url = URL) =>
  plan(pulsar(url), subscription).resources.flatMap(({ kind, name }) => (kind === 'topic' ? [name] : []));

it("names topics as Pulsar's Java client does, from a short or a full source", () => {
  const suffixes = ['', '-billing-RETRY', '-billing-DLQ', '-billing-RETRY-MARKS'];
  expect(topics(billing)).toEqual(suffixes.map((suffix) => `persistent://public/default/orders${suffix}`));
  for (const source of ['acme/shop/orders', 'persistent://acme/shop/orders']) {
    expect(topics({ ...billing, source })).toEqual(suffixes.map((suffix) => `persistent://acme/shop/orders${suffix}`));
  }
});

it('says how to get a missing binary, which no other test here needs', async () => {
  const broker = pulsar('pulsar://localhost');
  await expect(publish(broker, 'orders', { body: 'x' })).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining('npm rebuild pulsar-client'),
  });
  await broker.close();
});

it('says what native mode gives up', () => {
  const native = plan(pulsar(`${URL}&mode=native`), billing);
  expect(native.crashIsolation.support).toBe('none');
  expect(native.notes.join(' ')).toContain('attempts start again');
});

it.each([
  [{ source: 'non-persistent://a/b/c' }, 'INVALID_NAME'],
  [{ source: 'a/../b' }, 'INVALID_NAME'],
  [{ source: 'orders?force=true' }, 'INVALID_NAME'],
  [{ source: 'orders-partition-2' }, 'INVALID_NAME'],
  [{ group: '..' }, 'INVALID_NAME'],
  [{ names: { deadLetters: 'persistent://public/default/orders' } }, 'INVALID_NAME'],
  [{ names: { queue: 'q' } }, 'UNSUPPORTED'],
])('refuses the subscription %j', (change, code) => {
  expect(() => plan(pulsar(URL), { ...billing, ...change })).toThrow(expect.objectContaining({ code }));
});

it.each([
  ['amqp://localhost', 'INVALID_URL'],
  ['pulsar://[::1]:6650?token=hunter22', 'INVALID_URL'],
  ['pulsar://localhost,[::1]', 'INVALID_URL'],
  ['pulsar://localhost?admin=localhost:8080', 'INVALID_URL'],
  ['pulsar://localhost?admin=http://me:hunter22@localhost', 'INVALID_URL'],
  ['pulsar://localhost?amdin=http://localhost&token=hunter22', 'UNKNOWN_OPTION'],
  [{ token: 'hunter22' }, 'INVALID_OPTION'],
  [{ url: URL, mode: 'nativ' }, 'INVALID_OPTION'],
  [{ url: URL, client: { subscribe() {} } }, 'INVALID_OPTION'],
  [{ url: URL, producer: { batchingMaxMessages: 1 } }, 'UNKNOWN_OPTION'],
])('refuses the options %j without quoting a secret', async (options, code) => {
  const error = await Promise.resolve(options)
    .then(pulsar)
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code });
  expect(inspect(error)).not.toContain('hunter22');
});
