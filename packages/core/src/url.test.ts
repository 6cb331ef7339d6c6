import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { publicError, scrubber } from './secrets.ts';
import { parseBrokerUrl } from './url.ts';

const shape = { schemes: ['kafka'], params: ['mechanism'], example: 'kafka://host:9092' };

it('reads several hosts, credentials and parameters', () => {
  expect(parseBrokerUrl(' kafka://me:p%2F@ss@a:1,[::1]:2/x%20y?mechanism=plain\n', shape)).toEqual({
    scheme: 'kafka',
    hosts: ['a:1', '[::1]:2'],
    username: 'me',
    password: 'p/@ss',
    path: 'x y',
    params: { mechanism: 'plain' },
  });
});

it.each(['localhost:9092', 'amqp://host', 'kafka://', 'kafka://a:1,', 'kafka://a:port', 'kafka://a:99999'])(
  'refuses %s',
  (url) => {
    expect(() => parseBrokerUrl(url, shape)).toThrow(expect.objectContaining({ code: 'INVALID_URL' }));
  },
);

it('never quotes a password, however badly it was escaped', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'/?#@:%=&, 1a'), maxLength: 4 });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      try {
        const { hosts, path, params } = parseBrokerUrl(`kafka://me:${before}MARKER${after}@host:1`, shape);
        expect(inspect([hosts, path, params])).not.toContain('MARKER');
      } catch (error) {
        expect(inspect(error)).not.toContain('MARKER');
        expect(error.code).toBe('INVALID_URL');
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

it(`lets only a scrubbed outline of a client's error out`, () => {
  const inner = Object.assign(new Error('amqp://me:abc@host refused s3cret/key'), {
    code: 403,
    config: { password: 's3cret/key' },
  });
  const error = publicError(new AggregateError([inner], 'sent s3cret%2Fkey'), scrubber(['s3cret/key']));
  expect(inspect(error, { depth: 9 })).not.toMatch(/s3cret|abc/);
  expect(error).toMatchObject({ code: 'BROKER_ERROR', cause: { cause: { code: 403 } } });
});
