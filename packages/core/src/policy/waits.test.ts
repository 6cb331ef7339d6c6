import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fixed } from './backoff.ts';
import { decide } from './decide.ts';
import { definePolicy } from './define.ts';
import { NonRetryableError, RetryableError, TimeoutError } from './errors.ts';
import { retryAfter } from './retry-after.ts';

const HOUR = 3_600_000;
const decided = (options, error, run = {}) => decide(definePolicy(options), { error, attempt: 1, ...run });
const busy = (options) => new RetryableError('busy', options);
const limited = (value) => ({ response: { status: 429, headers: { 'Retry-After': value } } });

describe('after', () => {
  it('is honoured in full unless maxDelay is set, as is a backoff function', () => {
    expect(decided({}, busy({ after: '30d' }))).toEqual({ action: 'retry', delayMs: 720 * HOUR });
    expect(decided({ backoff: () => '1h' }, busy()).delayMs).toBe(HOUR);
    expect(decided({ maxDelay: '15m' }, busy({ after: '1h' })).delayMs).toBe(HOUR / 4);
  });

  it.each([
    [{ after: '120' }, `such as '1.5s'`],
    [{ after: Number.NaN }, 'NaN'],
    [{ after: -1 }, '-1'],
    [{ after: new Date() }, 'a duration'],
    [{ delay: '5s' }, '"after"|after, '],
    [{ spendAttempt: 'no' }, 'true, false'],
  ])('falls back on the backoff for %o, and names the fix', (options, fix) => {
    const problem = { name: 'RedeliverError', message: expect.stringMatching(fix) };
    expect(decided({}, busy(options))).toMatchObject({ action: 'retry', delayMs: 1000, problem });
  });

  it('expires a message whose wait cannot be held, and never runs it early', () => {
    const expired = { reason: 'expired', problem: { code: 'WAIT_TOO_LONG' } };
    expect(decided({}, busy({ after: '2h' }), { maxWaitMs: HOUR })).toMatchObject(expired);
    expect(decided({}, busy({ after: '400d' }))).toMatchObject(expired);
    expect(decided({ jitter: 1 }, busy({ after: '1h' }), { maxWaitMs: HOUR, random: 1 }).delayMs).toBe(HOUR);
  });
});

describe('postponing', () => {
  const later = busy({ after: '1h', spendAttempt: false });

  it('goes on past the last attempt', () => {
    expect(decided({ attempts: 1 }, later)).toEqual({ action: 'retry', delayMs: HOUR, spendAttempt: false });
    expect(decided({}, busy({ spendAttempt: false }))).toEqual({ action: 'retry', delayMs: 1000, spendAttempt: false });
  });

  it('ends at giveUpAfter, and before the retention does', () => {
    expect(decided({ giveUpAfter: '5h' }, later, { elapsedMs: 5 * HOUR - 1 }).action).toBe('retry');
    expect(decided({ giveUpAfter: '5h' }, later, { elapsedMs: 5 * HOUR }).reason).toBe('expired');
    expect(decided({}, later, { elapsedMs: 4 * HOUR, retentionMs: 5 * HOUR }).reason).toBe('expired');
    expect(decided({}, busy(), { elapsedMs: 9 * HOUR, retentionMs: 5 * HOUR }).action).toBe('retry');
  });
});

describe('Retry-After', () => {
  const now = Date.UTC(2030, 10, 6, 8, 49, 0);

  it.each([
    ['120', 120_000],
    [' 1.5 ', 1500],
    ['5, 7', 7000],
    [['5', '7'], 7000],
    ['Wed, 06 Nov 2030 08:49:37 GMT', 37_000],
    ['Wednesday, 06-Nov-30 08:49:37 GMT', 37_000],
    ['Wed Nov  6 08:49:37 2030', 37_000],
    ['Sun, 06 Nov 1994 08:49:37 GMT', 1],
    ['-5', 1],
    ['soon 2040', 1],
    ['', 1],
  ])('%o is a wait of %i ms', (header, delayMs) => {
    expect(decided({ otherwise: 'retry', backoff: fixed(1) }, limited(header), { now }).delayMs).toBe(delayMs);
  });

  it('only lengthens a wait, up to a maxDelay that is set', () => {
    const cause = limited('60');
    expect(decided({}, busy({ after: '1s', cause })).delayMs).toBe(60_000);
    expect(decided({ backoff: fixed('1h') }, busy({ cause })).delayMs).toBe(HOUR);
    expect(decided({ maxDelay: '5s' }, busy({ cause })).delayMs).toBe(5000);
    expect(decided({}, new NonRetryableError('', { cause })).reason).toBe('non-retryable');
  });

  it('is a wait or nothing, whatever the header holds', () => {
    const usable = (header) => (retryAfter(limited(header)) ?? 0) >= 0;
    fc.assert(fc.property(fc.anything(), usable), { seed: 1 });
    expect([retryAfter(undefined), retryAfter(new Response())]).toEqual([undefined, undefined]);
  });
});

it('gives a backoff function the error, and accepts one that needs its fields', () => {
  const options = { otherwise: 'retry', backoff: (attempt, error) => error.response.status * attempt };
  expect(decided(options, limited(''), { attempt: 2 })).toEqual({ action: 'retry', delayMs: 858 });
});

it(`keeps its errors' names when a minifier renames the classes`, () => {
  for (const Class of [RetryableError, NonRetryableError, TimeoutError]) {
    const { name } = Class;
    Object.defineProperty(Class, 'name', { value: 'dc' });
    const given = new Class().name;
    Object.defineProperty(Class, 'name', { value: name });
    expect(given).toBe(name);
  }
});
