import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { exponential, fixed, steps } from './backoff.ts';
import { decide } from './decide.ts';
import { definePolicy } from './define.ts';
import { NonRetryableError, RetryableError, UndecodableError } from './errors.ts';
import { transientErrors } from './transient.ts';

const coded = (code, cause?) => Object.assign(new Error(code, { cause }), { code });
const outcome = (options, error, attempt = 1, rest = {}) => {
  const decision = decide(definePolicy(options), { error, attempt, ...rest });
  return decision.reason ?? decision.delayMs ?? decision.action;
};

describe('classification', () => {
  it('takes no promise for a match', () => {
    const rules = [{ when: () => Promise.reject(new Error()), action: 'discard' }];
    expect(outcome({ rules }, new TypeError())).toBe('unclassified');
  });

  it('counts a publish that could not reach its broker as transient', () => {
    expect(transientErrors(coded('BROKER_UNREACHABLE'))).toBe(true);
  });

  it('retries only what was declared, and drops nothing', () => {
    expect(outcome({}, new RetryableError())).toBe(1000);
    expect(outcome({}, new NonRetryableError())).toBe('non-retryable');
    expect(outcome({}, new TypeError())).toBe('unclassified');
    expect(outcome({ otherwise: 'retry' }, new TypeError())).toBe(1000);
    expect(outcome({ otherwise: 'discard' }, new TypeError())).toBe('discard');
  });

  it('knows subclasses, and errors from another installed copy', async () => {
    vi.resetModules();
    const other = await import('./errors.ts');
    expect(other.RetryableError).not.toBe(RetryableError);
    class Busy extends other.RetryableError {}
    expect(outcome({}, new Busy('', { after: '3s' }))).toBe(3000);
    expect(outcome({ otherwise: 'retry' }, new other.NonRetryableError())).toBe('non-retryable');
  });

  it('takes the first rule that matches the error or a cause', () => {
    const rules = [
      { when: { code: 'INNER' }, action: 'retry', backoff: fixed(7) },
      { when: TypeError, action: 'discard' },
      { when: [(error) => error.status === 402, { message: /declined/g }], action: 'dead-letter' },
    ];
    expect(outcome({ rules }, new TypeError('', { cause: coded('OUTER', coded('INNER')) }))).toBe(7);
    expect(outcome({ rules }, new TypeError())).toBe('discard');
    expect(outcome({ rules }, { status: 402 })).toBe('non-retryable');
    expect([1, 2].map(() => outcome({ rules }, new Error('declined')))).toEqual(['non-retryable', 'non-retryable']);
  });

  it(`does not let a cause reverse the handler's own word`, () => {
    const rules = [
      { when: { code: 'GONE' }, action: 'discard' },
      { when: { code: 'RESET' }, action: 'retry', backoff: fixed(7) },
    ];
    expect(outcome({ rules }, new NonRetryableError('', { cause: coded('RESET') }))).toBe('non-retryable');
    expect(outcome({ rules }, new RetryableError('', { cause: coded('GONE') }))).toBe(1000);
    expect(outcome({ rules }, new RetryableError('', { cause: coded('RESET') }))).toBe(7);
    expect(outcome({}, new Error('', { cause: new RetryableError() }))).toBe(1000);
  });

  it('retries a decoder whose registry is down, whatever the rules say of undecodable messages', () => {
    const rules = [{ when: UndecodableError, action: 'discard' }];
    const flattened = new Error('Registry error, status 400: connect ECONNREFUSED 127.0.0.1:8081');
    for (const cause of [coded('ECONNREFUSED'), { status: 500 }, flattened]) {
      const registryDown = new UndecodableError('', 'undecodable', { cause });
      expect([outcome({}, registryDown), outcome({ rules }, registryDown)]).toEqual([1000, 1000]);
      expect(outcome({}, registryDown, 5)).toBe('exhausted');
    }
  });

  it('dead-letters what cannot be decoded, unless the policy retries the reason', () => {
    const unknownSchema = new UndecodableError('', 'undecodable', { cause: { status: 404 } });
    const notJson = new UndecodableError('', 'malformed');
    expect(outcome({}, unknownSchema)).toBe('undecodable');
    expect(outcome({ rules: [{ when: { status: 404 }, action: 'retry' }] }, unknownSchema)).toBe(1000);
    expect(outcome({ otherwise: 'retry' }, unknownSchema)).toBe(1000);
    expect(outcome({ otherwise: 'retry' }, notJson)).toBe('undecodable');
    expect(outcome({ otherwise: 'discard' }, notJson)).toBe('undecodable');
  });

  it('matches a class by its name, though it never set one', () => {
    class OutOfStock extends Error {}
    for (const name of ['OutOfStock', 'Error'])
      expect(outcome({ rules: [{ when: { name }, action: 'discard' }] }, new OutOfStock())).toBe('discard');
  });

  it('looks into an AggregateError, and discards it only if every member may be discarded', () => {
    const rules = [
      { when: { code: 'DUPLICATE' }, action: 'discard' },
      { when: { code: 'RESET' }, action: 'retry' },
    ];
    const all = (...errors) => outcome({ rules }, new Error('', { cause: new AggregateError(errors) }));
    const duplicates = (count) => Array.from({ length: count }, () => coded('DUPLICATE'));
    expect(all(...duplicates(2))).toBe('discard');
    expect(all(coded('DUPLICATE'), new TypeError())).toBe('unclassified');
    expect(all(...duplicates(5000), new TypeError())).toBe('unclassified');
    expect(all(coded('DUPLICATE'), new TypeError(), coded('RESET'))).toBe(1000);
    expect(all(new RetryableError('', { after: 5 }), new RetryableError('', { after: 9 }))).toBe(9);
    expect(all(new RetryableError(), new NonRetryableError())).toBe('non-retryable');
  });

  it('decides on anything that can be thrown', () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const loop = new Error();
    loop.cause = loop;
    const rules = [{ when: [RangeError, (error) => error.a.b.c === 'x', transientErrors], action: 'discard' }];
    for (const error of [proxy, loop, undefined, null, Symbol('x'), 1n])
      expect(outcome({ rules }, error)).toBe('unclassified');
  });
});

describe('counting', () => {
  it('has one counter, whose limit the latest error picks', () => {
    const options = { attempts: 2, rules: [{ when: { code: 'RESET' }, action: 'retry', attempts: 4 }] };
    expect(outcome(options, coded('RESET'), 3)).toBe(16_000);
    expect(outcome(options, coded('RESET'), 4)).toBe('exhausted');
    expect(outcome(options, new RetryableError(), 3)).toBe('exhausted');
  });

  it('gives up after giveUpAfter', () => {
    const options = { attempts: Number.POSITIVE_INFINITY, giveUpAfter: '1h', backoff: fixed(5) };
    expect(outcome(options, new RetryableError(), 9999, { elapsedMs: 3_599_999 })).toBe(5);
    expect(outcome(options, new RetryableError(), 1, { elapsedMs: 3_600_000 })).toBe('expired');
  });
});

describe('delays', () => {
  it('bounds a function and `after` by maxDelay', () => {
    expect(outcome({ maxDelay: '1m' }, new RetryableError('', { after: '2h' }))).toBe(60_000);
    expect(outcome({ maxDelay: '1m', attempts: 3000, backoff: (n) => 2 ** n }, new RetryableError(), 2000)).toBe(
      60_000,
    );
    expect(outcome({ backoff: steps('1s', '2h') }, new RetryableError(), 4)).toBe(7_200_000);
  });

  it('still retries when a backoff function breaks later, and says so', () => {
    let broken = false;
    const policy = definePolicy({ backoff: () => (broken ? Number.NaN : 5) });
    broken = true;
    expect(decide(policy, { error: new RetryableError(), attempt: 1 })).toMatchObject({
      delayMs: 1000,
      problem: { code: 'INVALID_POLICY' },
    });
  });

  it('runs exactly `attempts` times, with finite waits that jitter only lengthens', () => {
    const share = fc.double({ min: 0, max: 1, noNaN: true });
    const arbitrary = fc.record({
      attempts: fc.integer({ min: 1, max: 2500 }),
      initial: fc.integer({ min: 1, max: 60_000 }),
      factor: fc.integer({ min: 1, max: 10 }),
      jitter: share,
      random: share,
    });
    const error = new RetryableError();
    fc.assert(
      fc.property(arbitrary, ({ attempts, initial, factor, jitter, random }) => {
        const backoff = exponential({ initial, factor, max: '1h' });
        const policy = definePolicy({ attempts, backoff, jitter });
        for (let attempt = 1; attempt < attempts; attempt++) {
          const ratio = decide(policy, { error, attempt, random }).delayMs / backoff(attempt);
          if (!(ratio >= 1 && ratio <= 1 + jitter)) return false;
        }
        return decide(policy, { error, attempt: attempts }).reason === 'exhausted';
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});
