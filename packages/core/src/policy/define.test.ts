import { expect, it } from 'vitest';
import { exponential, fixed, linear, rocketmqLadder, steps } from './backoff.ts';
import { definePolicy } from './define.ts';

it('has backoffs that give the waits that they name', () => {
  const first = (backoff) => [1, 2, 3, 4].map((attempt) => backoff(attempt));
  expect(first(fixed('1.5s'))).toEqual([1500, 1500, 1500, 1500]);
  expect(first(linear({ initial: '1s', step: '2s', max: '6s' }))).toEqual([1000, 3000, 5000, 6000]);
  expect(first(exponential({ initial: 100, factor: 3, max: '1s' }))).toEqual([100, 300, 900, 1000]);
  expect(first(steps('1s', ' 2 minutes '))).toEqual([1000, 120_000, 120_000, 120_000]);
  expect([1, 16].map((attempt) => rocketmqLadder()(attempt))).toEqual([10_000, 7_200_000]);
});

it.each([
  [() => definePolicy({ attempts: 0 }), 'attempts must be a whole number, 1 or more, but it is 0'],
  [() => definePolicy({ attempts: '3' }), `but it is '3'`],
  [() => definePolicy({ jitter: 20 }), 'jitter must be from 0 to 1'],
  [() => definePolicy({ backoff: '5s' }), `such as fixed('5s')`],
  [() => definePolicy({ backoff: () => 'soon' }), 'The backoff for attempt 1 must be a duration'],
  [() => definePolicy({ attempts: 2000, backoff: exponential({ initial: '1s' }) }), 'Give it a lower "max"'],
  [() => definePolicy({ otherwise: 'drop' }), `one of 'retry', 'dead-letter', 'discard'`],
  [() => definePolicy({ rules: [{ when: {}, action: 'discard' }] }), 'rules[0].when must be'],
  [() => definePolicy({ rules: [{ when: { code: undefined }, action: 'discard' }] }), 'fields with values'],
  [() => definePolicy({ rules: [{ when: async () => false, action: 'discard' }] }), 'synchronous'],
  [
    () => definePolicy({ rules: [{ when: Error, action: 'discard', attempts: 3 }] }),
    'rules[0].attempts must be left out',
  ],
  [() => definePolicy({ rules: [{ when: { response: { status: 503 } }, action: 'retry' }] }), 'use a predicate'],
  [() => fixed('30'), `but it is '30'`],
  [() => fixed(-1), 'must be a duration'],
  [() => exponential({ initial: '1m', max: '1s' }), 'max must be at least initial'],
  [() => exponential({ initial: '1s', factor: 0.5 }), 'factor must be'],
  [() => steps(), 'at least 1'],
])('refuses an impossible policy with the value and the fix: %#', (make, message) => {
  expect(make).toThrow(expect.objectContaining({ code: 'INVALID_POLICY', message: expect.stringContaining(message) }));
});

it.each([
  () => fixed('1s', { jitter: 0.2 }),
  () => linear({ initial: '1s' }, 5),
  () => exponential({ initial: '1s' }, { max: '1m' }),
  () => rocketmqLadder({ attempts: 3 }),
  () => definePolicy({}, { attempts: 3 }),
])('refuses an argument that it would ignore: %#', (make) => {
  expect(make).toThrow(expect.objectContaining({ code: 'UNKNOWN_OPTION' }));
});

it('suggests the option that was meant', () => {
  expect(() => definePolicy({ atempts: 3 })).toThrow(
    expect.objectContaining({ code: 'UNKNOWN_OPTION', message: expect.stringContaining('Did you mean "attempts"?') }),
  );
});
