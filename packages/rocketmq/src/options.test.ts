import { definePolicy, plan, type Subscription } from '@redeliver/core';
import { expect, it } from 'vitest';
import { rocketmq } from './index.ts';
import { readOptions } from './options.ts';

const namesOf = (choices: Partial<Subscription>) =>
  plan(rocketmq('rocketmq://localhost'), {
    source: 'orders',
    group: 'billing',
    policy: definePolicy({}),
    ...choices,
  }).resources.map(({ name }) => name);

it('reads everything from a URL', () => {
  expect(readOptions('rocketmq+ssl://app:s%2Fc@a,[::1]:9?namesrv=n1;n2:7&namespace=acme')).toMatchObject({
    proxies: [
      { host: 'a', port: 8081 },
      { host: '::1', port: 9 },
    ],
    nameServers: [
      { host: 'n1', port: 9876 },
      { host: 'n2', port: 7 },
    ],
    credentials: { accessKey: 'app', accessSecret: 's/c' },
    namespace: 'acme',
    tls: {},
  });
});

it.for([
  ['rocketmq://a?namesrv=b:x', 'INVALID_URL'],
  ['rocketmq://a/acme', 'INVALID_URL'],
  ['rocketmq://key@a', 'INVALID_OPTION'],
  ['rocketmq://a?namesvr=b', 'UNKNOWN_OPTION'],
] as const)('refuses %s', ([url, code]) => {
  expect(() => rocketmq(url)).toThrow(expect.objectContaining({ code }));
});

it('refuses a key that is not PEM, without quoting it', () => {
  const make = () => rocketmq({ url: 'rocketmq://a', tls: { key: 'private.pem' } });
  expect(make).toThrow(
    expect.objectContaining({ code: 'INVALID_OPTION', message: expect.not.stringContaining('private') }),
  );
});

it('keeps the names that it has stored messages under', () => {
  expect(namesOf({})).toEqual([
    'orders',
    'orders-billing-inbox-5bcefdf6',
    '%DLQ%billing',
    'billing-notes-0c95c7ec',
    'billing',
  ]);
  expect(namesOf({ source: 'a-b', group: 'c' })[1]).not.toBe(namesOf({ source: 'a', group: 'b-c' })[1]);
  expect(namesOf({ source: 's'.repeat(127), group: 'g'.repeat(120) }).every((name) => name.length <= 127)).toBe(true);
});

it.for([{ source: 'a.b' }, { source: '%DLQ%g' }, { group: 'g'.repeat(121) }, { names: { retry: 'orders' } }])(
  'refuses the names %j',
  (choices) => expect(() => namesOf(choices)).toThrow(expect.objectContaining({ code: 'INVALID_NAME' })),
);
