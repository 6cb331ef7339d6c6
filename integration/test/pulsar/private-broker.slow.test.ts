import { execFile } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect, promisify } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { describeBroker, download } from '@redeliver/brokers/internal';
import {
  type Broker,
  counts,
  deadLetters,
  doctor,
  fixed,
  plan,
  provision,
  publish,
  RetryableError,
} from '@redeliver/core';
import { type PulsarOptions, pulsar } from '@redeliver/pulsar';
import Pulsar from 'pulsar-client';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { listed, numbered, record, textOf, until } from '../fixture.ts';
import { dlqOf, unique } from './fixture.ts';

const run = promisify(execFile);
const dir = await mkdtemp(join(tmpdir(), 'redeliver-pulsar-'));
const [key, certificate] = [join(dir, 'key.pem'), join(dir, 'certificate.pem')];
const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
await run('openssl', [...selfSigned.split(' '), '-keyout', key, '-out', certificate]);

const server = await startBroker('pulsar', {
  tokenAuth: true,
  ports: ['tls', 'https'],
  files: { 'key.pem': await readFile(key), 'certificate.pem': await readFile(certificate) },
  settings: ({ dir, ports }) => ({
    advertisedAddress: 'localhost',
    brokerServicePortTls: ports.tls,
    webServicePortTls: ports.https,
    tlsKeyFilePath: `${dir}/key.pem`,
    tlsCertificateFilePath: `${dir}/certificate.pem`,
    // A fifth of the default, to save time.
    delayedDeliveryFixedDelayDetectionLookahead: 10_000,
    brokerDeleteInactiveTopicsFrequencySeconds: 1,
    brokerDeleteInactiveTopicsMaxInactiveDurationSeconds: 5,
  }),
});
afterAll(() => Promise.all([server.stop(), rm(dir, { recursive: true })]));
const token = server.token as string;
const serviceUrl = `pulsar://127.0.0.1:${server.ports.pulsar}`;

function connect(options: PulsarOptions = {}): Broker {
  const broker = pulsar({ url: server.url, token, ...options });
  onTestFinished(() => broker.close());
  return broker;
}

async function asSuperuser(method: string, path: string, body?: unknown): Promise<void> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const url = `http://127.0.0.1:${server.ports.admin}/admin/v2/${path}`;
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  expect(response.ok, await response.text()).toBe(true);
}

/** Signs a token with the key that the test broker was started with. */
async function connectAs(role: string): Promise<Broker> {
  const [, secret] = /^tokenSecretKey=.*,(.*)$/m.exec(await readFile(join(server.handle.dir, 'broker.conf'), 'utf8'));
  const claims = [{ alg: 'HS256' }, { sub: role }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const signature = createHmac('sha256', Buffer.from(secret, 'base64')).update(claims).digest('base64url');
  return connect({ token: `${claims}.${signature}` });
}

it('needs no more than the permissions that plan lists', async () => {
  await asSuperuser('PUT', 'tenants/shop', { adminRoles: ['owner'], allowedClusters: ['standalone'] });
  await asSuperuser('PUT', 'namespaces/shop/live');
  const subscription = unique({ attempts: 2 }, { source: 'shop/live/orders' });
  const [owner, service] = [await connectAs('owner'), await connectAs('service')];
  await provision(owner, subscription);
  expect(await doctor(owner, subscription)).toEqual([]);
  await expect(record(service, subscription)).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
  for (const permission of plan(service, subscription).permissions.consume) {
    const [actions, topic] = permission.split(' on persistent://');
    await asSuperuser('POST', `persistent/${topic}/permissions/service`, actions.split(' and '));
  }

  await publish(owner, subscription.source, [{ body: 'bad' }, { body: 'good' }]);
  const { consumer, errors, attemptsOf } = await record(service, subscription);
  await until(async () => (await counts(service, subscription)).deadLetters === 1);
  expect((await listed(service, subscription)).map(textOf)).toEqual(['bad']);
  expect(await deadLetters(service, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
  await until(() => attemptsOf('bad').length === 4);
  await consumer.stop();
  expect(errors.filter(({ code }) => code !== 'NOT_CHECKED')).toEqual([]);
  // Policies are for the tenant's admin to read.
  expect(await doctor(service, subscription)).toMatchObject([{ code: 'NOT_CHECKED' }]);
});

it('runs a short retry behind more equal waits than the broker looks ahead', async () => {
  const subscription = unique({ backoff: fixed('1h'), maxDelay: '1h' });
  const broker = connect();
  await provision(broker, subscription);
  let retried = false;
  await record(broker, subscription, {
    concurrency: 100,
    handle(message, { attempt }) {
      if (message.text() !== 'short') throw new Error('an outage');
      if (attempt === 1) throw new RetryableError('a moment', { after: '1s' });
      retried = true;
    },
  });
  await publish(
    broker,
    subscription.source,
    numbered(12_000).map((body) => ({ body })),
  );
  await until(async () => (await counts(broker, subscription)).backlog === 0);
  await publish(broker, subscription.source, { body: 'short' });
  await until(() => retried);
  expect((await counts(broker, subscription)).waiting).toBeGreaterThanOrEqual(12_000);
});

it('retries and dead-letters with a token over TLS, and trusts no other certificate', async () => {
  const secure = {
    url: `pulsar+ssl://localhost:${server.ports.tls}`,
    admin: `https://localhost:${server.ports.https}`,
  };
  const broker = connect({ ...secure, config: { tlsTrustCertsFilePath: certificate } });
  const subscription = unique();
  await provision(broker, subscription);
  await publish(broker, subscription.source, { body: 'bad' });
  const { attemptsOf } = await record(broker, subscription);
  await until(async () => (await counts(broker, subscription)).deadLetters === 1);
  expect(attemptsOf('bad')).toEqual([1, 2, 3]);
  await expect(provision(connect(secure), subscription)).rejects.toThrow('self-signed');
  await expect(record(connect({ url: secure.url }), subscription)).rejects.toThrow('self-signed');
});

it('says that a wrong token is refused, without quoting it', async () => {
  const subscription = unique();
  await provision(connect(), subscription);
  const wrong = `${token.slice(0, -8)}tampered`;
  const [withAdmin, without] = [connect({ token: wrong }), connect({ url: serviceUrl, token: wrong })];
  const outcomes = await Promise.allSettled([
    provision(withAdmin, subscription),
    ...[withAdmin, without].flatMap((broker) => [
      publish(broker, subscription.source, { body: 'x' }),
      record(broker, subscription),
    ]),
  ]);
  expect(outcomes).toMatchObject(Array(5).fill({ reason: { code: 'ACCESS_DENIED' } }));
  expect(inspect(outcomes, { depth: 10 })).not.toContain(wrong);
});

it('keeps dead letters that nobody reads, when the broker cleans up idle topics', async () => {
  const subscription = unique({ attempts: 1 });
  const broker = connect();
  await provision(broker, subscription);
  await publish(broker, subscription.source, { body: 'bad' });
  await record(broker, subscription);
  await until(async () => (await counts(broker, subscription)).deadLetters === 1);
  await broker.close();

  const idle = `http://127.0.0.1:${server.ports.admin}/admin/v2/persistent/public/default/${subscription.source}-idle`;
  const headers = { authorization: `Bearer ${token}` };
  expect((await fetch(idle, { method: 'PUT', headers })).ok).toBe(true);
  await until(async () => (await fetch(`${idle}/subscriptions`, { headers })).status === 404);
  expect((await listed(connect(), subscription)).map(textOf)).toEqual(['bad']);
});

it('lists and redrives a letter that the Java client wrote', async () => {
  const subscription = unique();
  const broker = connect();
  await provision(broker, subscription);
  const jars = join(await download('pulsar', describeBroker('pulsar').download), 'lib', '*');
  const program = fileURLToPath(new URL('JavaConsumer.java', import.meta.url));
  const { stdout } = await run('java', ['-cp', jars, program, serviceUrl, subscription.source, token]);
  const id = /^id=(.*)$/m.exec(stdout)?.[1];

  const [letter, ...others] = await listed(broker, subscription);
  expect([letter, others]).toMatchObject([{ id, key: 'k', failure: { reason: 'broker', attempts: 3 } }, []]);
  expect({ ...letter?.headers }).toEqual({ tenant: 'acme' });
  expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
  const { runs } = await record(broker, subscription);
  await until(() => runs.length > 0);
  expect(runs).toMatchObject([{ text: 'from Java', id, attempt: 1 }]);
});

it('carries on through a restart, which brings back none of 11,000 scattered letters that were removed', async () => {
  const [busy, thinned] = [unique({ attempts: 2 }), unique()];
  const broker = connect();
  await Promise.all([provision(broker, busy), provision(broker, thinned)]);
  const client = new Pulsar.Client({ serviceUrl, authentication: new Pulsar.AuthenticationToken({ token }) });
  const producer = await client.createProducer({
    topic: dlqOf(thinned),
    batchingEnabled: false,
    maxPendingMessages: 22_000,
  });
  await Promise.all(Array.from({ length: 22_000 }, (_, n) => producer.send({ data: Buffer.from(String(n)) })));
  await client.close();
  await deadLetters(broker, thinned).purge({ where: (letter) => Number(textOf(letter)) % 2 === 1 });

  const { consumer, attemptsOf } = await record(broker, busy);
  const outage: string[] = [];
  for (const name of ['disconnected', 'reconnected'] as const) consumer.on(name, () => outage.push(name));
  await publish(broker, busy.source, { body: 'before' });
  await server.restart();
  await publish(broker, busy.source, { body: 'bad' });
  await until(() => attemptsOf('bad').length === 2 && attemptsOf('before').length > 0);
  expect([outage[0], outage.at(-1)]).toEqual(['disconnected', 'reconnected']);

  const even = Array.from({ length: 11_000 }, (_, n) => String(2 * n));
  expect((await listed(broker, thinned)).map(textOf)).toEqual(even);
  // Only an operation that may change the queue repeats the acks that the broker forgot.
  expect(await deadLetters(broker, thinned).purge({ where: () => false })).toMatchObject({ complete: true });
  expect(await counts(broker, thinned)).toMatchObject({ deadLetters: 11_000 });
}, 900_000);
