// A broker with access control, whose disk never confirms in time.
import { startBroker } from '@redeliver/brokers';
import { startProxy } from '@redeliver/conformance/proxy';
import {
  counts,
  deadLetters,
  doctor,
  fixed,
  migrate,
  plan,
  provision,
  publish,
  retries,
  status,
} from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, expect, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { addUser } from './bare.ts';
import { nameOf, unique, watch } from './fixture.ts';

const root = { accessKey: 'root', accessSecret: 'correct-horse-battery' };
const authorizationMetadataProvider =
  'org.apache.rocketmq.auth.authorization.provider.LocalAuthorizationMetadataProvider';
const server = await startBroker('rocketmq', {
  credentials: { accessKey: root.accessKey, secretKey: root.accessSecret },
  settings: {
    authorizationEnabled: true,
    authorizationMetadataProvider,
    flushDiskType: 'SYNC_FLUSH',
    syncFlushTimeout: 0,
  },
  proxySettings: {
    authorizationEnabled: true,
    authorizationMetadataProvider: 'org.apache.rocketmq.proxy.auth.ProxyAuthorizationMetadataProvider',
  },
});
const owner = rocketmq({ url: server.url, credentials: root });
afterAll(() => owner.close().finally(() => server.stop()));

let users = 0;
async function userWith(permissions: readonly string[]) {
  const credentials = { accessKey: `user-${++users}`, accessSecret: 'only-what-is-listed' };
  await addUser(server.ports.broker, root, credentials, permissions);
  return rocketmq({ url: server.url, credentials });
}

it.concurrent('stores a message once, although the broker says that persisting it timed out', async () => {
  const subscription = unique({ attempts: 1 });
  await provision(owner, subscription);
  for (const n of numbered(20)) await publish(owner, subscription.source, { body: `bad ${n}` });
  const { dead, runs, errors } = await watch(owner, subscription);
  await until(() => dead.length >= 20);
  expect([runs.length, errors, (await listed(owner, subscription)).length]).toEqual([20, [], 20]);
});

it.concurrent('does everything with only the permissions that the plan lists', async () => {
  const subscription = unique({
    attempts: 3,
    backoff: (attempt) => (attempt === 1 ? 1000 : 600_000),
    maxDelay: '10m',
  });
  const { permissions } = plan(owner, subscription);
  await using provisioner = await userWith(permissions.provision);
  await using user = await userWith(permissions.consume);
  await expect(provision(user, subscription)).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
  await provision(provisioner, subscription);
  expect(await doctor(user, subscription)).toEqual([]);

  await publish(owner, subscription.source, { body: 'bad' });
  const { runs, dead, errors, consumer } = await watch(user, subscription);
  await until(async () => (await retries(user, subscription).runNow()).moved === 1);
  await until(() => dead.length === 1);
  expect(await status(user, subscription)).toMatchObject({ deadLetters: 1, consumers: 1 });
  await consumer.stop();
  expect([runs, errors]).toEqual([['bad 1', 'bad 2', 'bad 3'], []]);
  expect(await deadLetters(user, subscription).renew()).toMatchObject({ complete: true });
  expect(await deadLetters(user, subscription).redrive()).toMatchObject({ moved: 1, complete: true });

  await using to = memory();
  await provision(to, subscription);
  expect(await migrate({ from: user, to, subscription, follow: true })).toMatchObject({ moved: 1, complete: true });
});

it.concurrent('counts and lists, as partial, for a user who may not wait for the broker to index', async () => {
  const subscription = unique();
  await provision(owner, subscription);
  await publish(owner, subscription.source, { body: 'one' });
  expect(await counts(owner, subscription)).toMatchObject({ backlog: 1 });
  await using user = await userWith(['All on Topic:*', 'All on Group:*']);
  const partial = expect.stringContaining('Allow Get on Cluster');
  expect(await counts(user, subscription)).toMatchObject({ backlog: 1, partial: { backlog: partial } });
  expect(await deadLetters(user, subscription).summary()).toMatchObject({ total: 0, partial });
});

it.concurrent('does not call the broker empty while a consumer that went silent may hold messages', async () => {
  const subscription = unique();
  await provision(owner, subscription);
  await publish(owner, subscription.source, { body: 'held' });
  await using network = await startProxy(server.ports.proxy);
  await using lost = rocketmq({ url: `rocketmq://127.0.0.1:${network.port}`, credentials: root });
  let holding = false;
  const handle = () => new Promise(() => (holding = true));
  const { consumer } = await watch(lost, subscription, { lease: '1h', handle });
  await until(() => holding);
  network.refuse();
  await until(async () => (await status(owner, subscription)).consumers === 0);
  expect(await counts(owner, subscription)).toMatchObject({ partial: { backlog: expect.stringContaining('silent') } });
  await using to = memory();
  expect(await migrate({ from: owner, to, subscription, dryRun: true })).toMatchObject({ complete: false });
  network.restore();
  await consumer.stop({ drain: 0 });
});

it.concurrent('consumes with no right to look at the brokers, and says what it could not check', async () => {
  const subscription = unique({ backoff: fixed('1s') });
  const { source, group } = subscription;
  await provision(owner, subscription);
  await using user = await userWith([
    `Sub on Group:${group}`,
    `Sub on Topic:${source}`,
    ...(['retry', 'marks'] as const).map((role) => `Pub and Sub on Topic:${nameOf(subscription, role)}`),
    `Pub on Topic:${nameOf(subscription, 'dead-letters')}`,
  ]);
  expect(new Set((await doctor(user, subscription)).map(({ code }) => code))).toEqual(new Set(['NOT_CHECKED']));
  await publish(owner, source, { body: 'bad' });
  const { runs, dead } = await watch(user, subscription);
  await until(() => dead.length === 1);
  expect(runs).toEqual(['bad 1', 'bad 2']);
  await expect(counts(user, subscription)).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
});
