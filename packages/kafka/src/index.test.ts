import { plan, type Subscription } from '@redeliver/core';
import { expect, it } from 'vitest';
import { type KafkaOptions, kafka } from './index.ts';
import { settingsOf } from './options.ts';

const broker = kafka('kafka://127.0.0.1:1');
const planOf = (choices: Partial<Subscription>) =>
  plan(broker, { source: 'orders', group: 'billing', policy: { maxDelay: '4s', attempts: 2 }, ...choices });
const deadLettersOf = (source: string, group: string) =>
  planOf({ source, group }).resources.find(({ role }) => role === 'dead-letters')?.name;
const refusal = (code: string) => expect.objectContaining({ code });

it('keeps the names of its topics', () => {
  expect(planOf({}).resources.map(({ name }) => name)).toEqual([
    'orders',
    'billing',
    ...['retry', 'retry-1s', 'retry-4s', 'dlt', 'dlt-removed', 'positions'].map((suffix) => `orders.billing.${suffix}`),
  ]);
});

it('gives no two subscriptions a topic that Kafka takes for the same', () => {
  const pairs = [
    ['a.b', 'c'],
    ['a', 'b.c'],
    ['a', 'b_c'],
    ['a', 'b-c'],
    ['a-b', 'c'],
    ['a', 'b c'],
  ] as const;
  const names = pairs.map(([source, group]) => deadLettersOf(source, group)?.replaceAll('_', '.'));
  expect(new Set(names).size).toBe(pairs.length);
});

it.each<[Partial<Subscription>, string]>([
  [{ names: { queue: 'other' } }, 'UNSUPPORTED'],
  [{ names: { deadLetters: 'orders' } }, 'INVALID_NAME'],
  [{ source: 'a/b' }, 'INVALID_NAME'],
  [{ source: 'a'.repeat(245) }, 'INVALID_NAME'],
])('refuses the subscription %j', (choices, code) => {
  expect(() => planOf(choices)).toThrow(refusal(code));
});

it('reads hosts, TLS and SASL from a URL', async () => {
  const settings = settingsOf('kafka+ssl://me:p%40ss@one:9093,[::1]?mechanism=SCRAM-SHA-256&partitions=6');
  expect(await settings.seeds()).toEqual([
    { host: 'one', port: 9093 },
    { host: '::1', port: 9092 },
  ]);
  const sasl = { mechanism: 'scram-sha-256', username: 'me', password: 'p@ss' };
  expect(settings).toMatchObject({ partitions: 6, client: { ssl: true, sasl } });
  expect(settings.secrets).toContain('p@ss');
});

it('says what to pass in place of a client', () => {
  expect(() => kafka({ client: {} } as KafkaOptions)).toThrow(/Pass its brokers, ssl and sasl/);
});

it.each<[unknown, string]>([
  ['localhost:9092', 'INVALID_URL'],
  ['kafka://localhost?partitions=many', 'INVALID_OPTION'],
  [{}, 'INVALID_OPTION'],
  [{ brokers: ['kafka://me:secret@localhost'] }, 'INVALID_OPTION'],
  [{ broker: ['localhost'] }, 'UNKNOWN_OPTION'],
])('refuses the options %j', (options, code) => {
  expect(() => kafka(options as KafkaOptions)).toThrow(refusal(code));
});
