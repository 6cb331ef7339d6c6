import { brokerNames } from '@redeliver/brokers';
import {
  consume,
  counts,
  deadLetters,
  doctor,
  migrate,
  plan,
  provision,
  publish,
  retries,
  status,
} from '@redeliver/core';
import { memory, watchOutcomes } from '@redeliver/memory';
import { lambdaHandler } from '@redeliver/sqs';
import { expect, inject, it } from 'vitest';

const IGNORED = { drain: '1s' };
const refusal = { code: 'UNKNOWN_OPTION', message: expect.stringContaining('drain') };
const subscription = { source: 'orders', group: 'billing' };
const attempt = async (call) => call();

it.each(brokerNames)('refuses options beside the URL of %s', async (name) => {
  const create = (await import(`../../../packages/${name}/src/index.ts`))[name];
  await expect(attempt(() => create(inject('brokers')[name], IGNORED))).rejects.toMatchObject(refusal);
});

it.each([
  ...[plan, provision, doctor, counts, status, deadLetters, retries, consume].map((call) => [
    call.name,
    (broker) => call(broker, subscription, IGNORED),
  ]),
  ['publish', (broker) => publish(broker, 'orders', { body: '' }, IGNORED)],
  ['migrate', (broker) => migrate({ from: broker, to: broker, subscription }, IGNORED)],
  ['lambdaHandler', (broker) => lambdaHandler(broker, subscription, IGNORED)],
  ['memory', () => memory('memory://', IGNORED)],
  ['watchOutcomes', () => watchOutcomes({}, IGNORED)],
])('refuses a last argument that %s does not take', async (_, call) => {
  await using broker = memory();
  await expect(attempt(() => call(broker))).rejects.toMatchObject(refusal);
});
