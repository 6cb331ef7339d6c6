import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { plan } from '@redeliver/core';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Brokers } from './brokers.ts';
import { labelOf, targetOf, targetsOf } from './subscriptions.ts';

let config: string;
beforeEach(async () => {
  config = join(await mkdtemp(join(tmpdir(), 'redeliver-config-')), 'config.mjs');
  vi.stubEnv('REDELIVER_URL', 'kafka://127.0.0.1:9092');
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(join(config, '..'), { recursive: true });
});

const labels = async (url, flags) => (await targetsOf(new Brokers(), url, flags)).map(labelOf);

it('makes a policy of flags', async () => {
  const flags = { source: 'orders', group: 'billing', attempts: 4, backoff: '1s, 1m' };
  const { broker, subscription } = await targetOf(new Brokers(), undefined, flags);
  expect(plan(broker, subscription).timelines[0].waits.map((wait) => wait.minMs)).toEqual([1000, 60_000, 60_000]);
});

it('takes the argument over the config module, and that over the environment', async () => {
  const entries = `[{ broker: 'amqp://127.0.0.1', source: 'a', group: 'x' }, { source: 'b', group: 'y' }]`;
  await writeFile(config, `export default ${entries}`);
  expect(await labels(undefined, { config })).toEqual(['a/x on rabbitmq', 'b/y on kafka']);
  expect(await labels('kafka://127.0.0.1:9092', { config, group: 'x' })).toEqual(['a/x on kafka']);
  expect(await labels('rabbitmq', { config })).toEqual(['a/x on rabbitmq']);
  await expect(labels(undefined, { config, group: 'z' })).rejects.toThrow('rabbitmq --source a --group x');
});

it.each([
  ['export const billing = {}', 'exports no subscription'],
  [`export default { source: 'a' }`, 'no group in entry 1'],
  [`export default { source: 'a', group: 'x', broker: process.env.NOT_SET }`, 'a broker of type undefined'],
  [`throw new Error('no vault')`, 'failed to load: Error: no vault'],
])('refuses the module: %s', async (code, message) => {
  await writeFile(config, code);
  await expect(labels(undefined, { config })).rejects.toThrow(message);
});

it.each([
  ['redis://user:hunter2@127.0.0.1', /^The broker URL has the scheme "redis"\. Start it with one of sqs:/],
  ['user:hunter2@127.0.0.1', /^The broker URL has no scheme\./],
])('refuses a URL that no driver takes', async (url, message) => {
  await expect(labels(url, { source: 'a', group: 'x' })).rejects.toThrow(message);
});
