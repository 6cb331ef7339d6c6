import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { counts, deadLetters, doctor, fixed, migrate, provision, publish, retries, status } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, describe, expect, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { bareRocketMq } from './bare.ts';
import { nameOf, unique, watch } from './fixture.ts';

const credentials = { accessKey: 'billing', accessSecret: 'correct-horse-battery' };
const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1';
const pem = execFileSync('openssl', selfSigned.split(' '), { encoding: 'utf8', stdio: 'pipe' });
const [key = '', certificate = ''] = pem.split(/(?=-----BEGIN CERTIFICATE)/);
const server = await startBroker('rocketmq', {
  proxyMode: 'local',
  files: { 'key.pem': key, 'certificate.pem': certificate },
  proxySettings: ({ dir }) => ({
    tlsTestModeEnable: false,
    tlsKeyPath: `${dir}/key.pem`,
    tlsCertPath: `${dir}/certificate.pem`,
  }),
  credentials: { accessKey: credentials.accessKey, secretKey: credentials.accessSecret },
});
const url = `rocketmq://localhost:${server.ports.proxy}?namesrv=127.0.0.1:${server.ports.namesrv}&namespace=acme`;
const broker = rocketmq({ url, credentials });
afterAll(() => broker.close().finally(() => server.stop()));

/** How many of 500 a sweep moved, and what came back afterwards. */
async function sweptFrom(from) {
  const subscription = unique();
  await using to = memory();
  await Promise.all([provision(from, subscription), provision(to, subscription)]);
  await publish(
    from,
    subscription.source,
    numbered(500).map((body) => ({ body })),
  );
  const { moved, complete } = await migrate({ from, to, subscription });
  const { runs } = await watch(from, subscription);
  // Only time can show that the acks counted: a lease, and the broker's lateness.
  await sleep(38_000);
  return { moved, complete, returned: runs };
}

/** What an operator sees of a consumer with a waiting retry, and what runs after the retry is cancelled. */
async function cancelledOn(broker) {
  const subscription = unique({ backoff: fixed('30s') });
  await provision(broker, subscription);
  await publish(broker, subscription.source, { body: 'bad' });
  const { runs } = await watch(broker, subscription);
  await until(async () => (await counts(broker, subscription)).waiting === 1);
  const { moved } = await retries(broker, subscription).cancel();
  const { consumers } = await status(broker, subscription);
  // Only time can show that the ack counted: the wait, and the broker's lateness.
  await sleep(36_000);
  return { consumers, moved, runs };
}

it.concurrent('sweeps, and cancels a retry, on a broker that keeps its pops in a key-value store', async () => {
  const settings = { popConsumerKVServiceEnable: true, popConsumerKVServiceInit: true };
  await using other = await startBroker('rocketmq', { settings });
  await using from = rocketmq(other.url);
  expect(await Promise.all([sweptFrom(from), cancelledOn(from)])).toEqual([
    { moved: 500, complete: true, returned: [] },
    { consumers: 1, moved: 1, runs: ['bad 1'] },
  ]);
});

it.concurrent('counts, lists and starts after what was confirmed a moment ago, while the broker is still indexing it', async ({
  onTestFinished,
}) => {
  await using other = await startBroker('rocketmq');
  await using broker = rocketmq(other.url);
  const bare = await bareRocketMq(other.url);
  onTestFinished(bare.close);
  const subscription = unique();
  const late = unique({}, { source: subscription.source, startFrom: 'latest' });
  // So many keys are quick to store and slow to index, and what is sent next waits behind them.
  const slowToIndex = Array(100).fill({ body: Buffer.from('x'), keys: numbered(3000) });
  const delayIndex = () => bare.send(subscription.source, slowToIndex);
  await provision(broker, subscription);
  await delayIndex();
  expect(await counts(broker, subscription)).toMatchObject({ backlog: 100 });

  await delayIndex();
  await bare.send(nameOf(subscription, 'dead-letters'), [{ body: Buffer.from('dead') }]);
  const purge = deadLetters(broker, subscription).purge();
  await delayIndex();
  expect(await purge).toMatchObject({ purged: 1 });
  expect(await listed(broker, subscription)).toEqual([]);

  await delayIndex();
  await provision(broker, late);
  expect(await counts(broker, late)).toMatchObject({ backlog: 0 });
});

describe.concurrent('a proxy in LOCAL mode, with access keys', () => {
  it('finds its consumer, and cancels a retry in place', async () => {
    expect(await cancelledOn(broker)).toEqual({ consumers: 1, moved: 1, runs: ['bad 1'] });
  });

  it('sweeps over TLS, with signed pops', async () => {
    await using from = rocketmq({ url, credentials, tls: { rejectUnauthorized: false } });
    expect(await sweptFrom(from)).toEqual({ moved: 500, complete: true, returned: [] });
  });

  it('keeps each message of a batch apart through retries, the dead-letter topic and a redrive', async () => {
    const subscription = unique({ backoff: fixed('1s') });
    await provision(broker, subscription);
    expect(await doctor(broker, subscription)).toEqual([]);
    const messages = ['a', 'b', 'c'].map((id) => ({
      id,
      key: id,
      subject: id,
      body: `bad ${id}`,
      headers: { [id]: id },
    }));
    await publish(broker, subscription.source, messages);
    const { dead, runs, errors } = await watch(broker, subscription);
    await until(() => dead.length === 3);
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 3 });
    await until(() => dead.length === 6);
    const letters = (await listed(broker, subscription)).map(({ id, key, subject, headers }) => ({
      id,
      key,
      subject,
      headers,
    }));
    expect(letters).toEqual(expect.arrayContaining(messages.map(({ body: _body, ...rest }) => rest)));
    expect([letters.length, runs.length, errors]).toEqual([3, 12, []]);
  });

  it.for(['none', 'key'] as const)('settles with the handle that a renewal gave (ordering: %s)', async (ordering) => {
    const subscription = unique({ attempts: 1 }, { ordering });
    await provision(broker, subscription);
    const full = { a: 'x'.repeat(16_370) };
    await publish(broker, subscription.source, [
      { body: 'first' },
      { body: 'fine' },
      { id: 'full', body: 'bad', headers: full },
    ]);
    const runs: string[] = [];
    const { dead, errors } = await watch(broker, subscription, {
      lease: '10s',
      async handle(message) {
        runs.push(message.text());
        if (message.text() !== 'first') await sleep(11_000);
        if (message.text() === 'bad') throw new Error('no good');
      },
    });
    await until(() => dead.length === 1 && runs.length >= 3);
    // Only time can show that nothing returns: a lease, and the broker's lateness.
    await sleep(18_000);
    expect([runs.sort(), errors]).toEqual([['bad', 'fine', 'first'], []]);
    expect((await listed(broker, subscription)).map(({ id }) => id)).toEqual(['full']);
  });

  it('speaks TLS to the proxy, the name server and the broker, and trusts no unknown certificate', async () => {
    const subscription = unique();
    await using trusting = rocketmq({ url, credentials, tls: { rejectUnauthorized: false } });
    await provision(trusting, subscription);
    await publish(trusting, subscription.source, { body: 'fine' });
    const { runs } = await watch(trusting, subscription);
    await until(() => runs.length === 1);
    await using strict = rocketmq({ url: url.replace('://', '+ssl://'), credentials });
    await expect(publish(strict, subscription.source, { body: 'no' })).rejects.toThrow(/certificate/);
    await expect(provision(strict, subscription)).rejects.toThrow(/certificate/);
  });

  it("checks the proxy's certificate against the address in the URL", async () => {
    const subscription = unique();
    await provision(broker, subscription);
    const via = (host: string) =>
      rocketmq({ url: `rocketmq://${host}:${server.ports.proxy}`, credentials, tls: { ca: certificate } });
    await using named = via('127.0.0.1');
    await using other = via('localhost');
    await publish(named, subscription.source, { body: 'fine' });
    await expect(publish(other, subscription.source, { body: 'no' })).rejects.toThrow(/does not match/);
  });

  it('names a wrong secret as such, without quoting it', async () => {
    await using intruder = rocketmq(url.replace('://', '://billing:wrong-staple@'));
    for (const call of [
      provision(intruder, unique()),
      publish(intruder, 'orders', { body: 'no' }),
      watch(intruder, unique()),
    ].map((each) => each.catch((thrown) => thrown))) {
      expect(await call).toMatchObject({ code: 'ACCESS_DENIED' });
      expect(inspect(await call, { depth: null })).not.toContain('wrong-staple');
    }
  });
});

it('consumes and publishes again after the broker restarts', async () => {
  const subscription = unique();
  await provision(broker, subscription);
  const { runs, dead } = await watch(broker, subscription);
  await publish(broker, subscription.source, { body: 'before' });
  await until(() => runs.length === 1);
  await server.restart();
  await until(() =>
    publish(broker, subscription.source, { body: 'bad' }).then(
      () => true,
      () => false,
    ),
  );
  await until(() => dead.length > 0);
  expect(runs).toEqual(expect.arrayContaining(['before 1', 'bad 1', 'bad 2']));
});
