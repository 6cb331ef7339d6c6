import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type SqsOptions, settingsOf } from './options.ts';

it('reads a URL, and lets options win over it', () => {
  const url = 'sqs://key:a%2Fb@eu-west-1?endpoint=http://127.0.0.1:1&mode=native&longPoll=20s';
  expect(settingsOf({ url, region: 'us-east-1' })).toEqual({
    config: {
      region: 'us-east-1',
      endpoint: 'http://127.0.0.1:1',
      credentials: { accessKeyId: 'key', secretAccessKey: 'a/b' },
    },
    native: true,
    longPollSeconds: 20,
    secrets: ['a/b'],
  });
});

it('reads any secret that is percent-encoded', () => {
  const reads = (secret: string) => settingsOf(`sqs://key:${encodeURIComponent(secret)}@r`).secrets[0] === secret;
  fc.assert(fc.property(fc.string({ minLength: 1 }), reads), { seed: 1 });
});

it.each([
  ['sqs://key:marker@localhost:9324', 'INVALID_OPTION'],
  ['sqs://key:marker@r/orders', 'INVALID_URL'],
  ['sqs://key:mar/marker@r', 'INVALID_URL'],
  ['sqs://marker@r', 'INVALID_URL'],
  ['sqs://r?endpoint=localhost:9324', 'INVALID_URL'],
  ['sqs://r?endpoint=http://key:marker@localhost', 'INVALID_URL'],
  ['sqs://r?endpont=http://localhost', 'UNKNOWN_OPTION'],
  ['sqs://r?mode=nativ', 'INVALID_OPTION'],
  [{ longPoll: '21s' }, 'INVALID_OPTION'],
  [{ credentials: { accessKeyId: 'key', secretKey: 'marker' } }, 'INVALID_OPTION'],
  [{ client: {} }, 'INVALID_OPTION'],
  [{ client: { send() {} }, region: 'r' }, 'INVALID_OPTION'],
])('refuses %j, and quotes no secret', async (given, code) => {
  const error = await (async () => settingsOf(given as SqsOptions))().catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(inspect(error)).not.toContain('marker');
});
