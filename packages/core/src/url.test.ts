import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readBrokerOptions } from './broker-options.ts';
import { publicError, scrubber } from './secrets.ts';
import { parseBrokerUrl, parseHost, serverAt } from './url.ts';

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

it('reads one host, and nothing else as one', () => {
  const hosts = [{ host: 'a' }, { host: 'a', port: 1 }, { host: '::1', port: 2 }];
  expect(['a', 'a:1', '[::1]:2'].map(parseHost)).toEqual(hosts);
  expect(['http://a/b', 'a:1,b:2', 'http://[::1]:2?x'].map(serverAt)).toEqual(hosts);
  expect(['', 'a,b', 'a:x', 'a:65536', 'me:secret@a', 'kafka://a'].filter(parseHost)).toEqual([]);
});

it('takes an option from the URL unless it is given, and checks its type without quoting it', () => {
  const options = { size: 'number', token: 'string' } as const;
  const read = (given) => readBrokerOptions(given, { ...shape, factory: 'f()', params: ['size', 'token'], options });
  const url = 'kafka://a?size=3&token=t';
  expect(read({ url, size: undefined, token: 'mine' }).options).toEqual({ size: 3, token: 'mine' });
  expect(() => read({ url, token: 123_456 })).toThrow(`The type of token must be string, but it is 'number'.`);
});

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
