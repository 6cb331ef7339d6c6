import { execFileSync } from 'node:child_process';
import { inspect } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { counts, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { afterAll, expect, it } from 'vitest';
import { numbered, until } from '../fixture.ts';
import { unique, watch } from './fixture.ts';

const password = 'the-right-password';
const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
const pem = execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', '-', ...subject], {
  encoding: 'utf8',
  stdio: 'pipe',
});
const ca = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));

const server = await startBroker('kafka', {
  ports: ['tls'],
  files: { 'server.pem': pem },
  settings: ({ dir, bind, ports }) => ({
    listeners: `PLAINTEXT://${bind}:${ports.plaintext},SASL_SSL://${bind}:${ports.tls},CONTROLLER://127.0.0.1:${ports.controller}`,
    'advertised.listeners': `PLAINTEXT://127.0.0.1:${ports.plaintext},SASL_SSL://127.0.0.1:${ports.tls}`,
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': `${dir}/server.pem`,
    'sasl.enabled.mechanisms': 'PLAIN',
    'listener.name.sasl_ssl.plain.sasl.jaas.config': `org.apache.kafka.common.security.plain.PlainLoginModule required user_app="${password}";`,
  }),
});
afterAll(() => server.stop());
const secured = (secret: string) => `kafka+ssl://app:${secret}@127.0.0.1:${server.ports.tls}`;

it('retries and dead-letters over TLS with SASL', async () => {
  await using broker = kafka({ url: secured(password), ssl: { ca } });
  const subscription = unique();
  await provision(broker, subscription);
  await publish(broker, subscription.source, { body: 'bad' });
  await (await watch(broker, subscription)).stopAfter(2);
  expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 1 });
});

it('names a wrong password as the trouble, without quoting it', async () => {
  await using broker = kafka({ url: secured('a-wrong-password'), ssl: { ca } });
  for (const call of [provision(broker, unique()), publish(broker, 'orders', { body: '' })].map((each) =>
    each.catch((error) => error),
  )) {
    expect(await call).toMatchObject({ code: 'ACCESS_DENIED' });
    expect(inspect(await call, { depth: null })).not.toContain('a-wrong-password');
  }
});

it('refuses a certificate that it does not trust', async () => {
  await using broker = kafka(secured(password));
  await expect(provision(broker, unique())).rejects.toThrow(/self-signed/);
});

it('goes on consuming and publishing after the broker is killed', async () => {
  await using broker = kafka(server.url);
  const subscription = unique();
  await provision(broker, subscription);
  const { texts, errors } = await watch(broker, subscription, { lease: '5s' });
  const send = (prefix: string) =>
    publish(
      broker,
      subscription.source,
      numbered(50).map((text) => ({ body: prefix + text })),
    );
  await send('before');
  await server.kill();
  await until(() => errors.length > 0);
  await server.start();
  await send('after');
  await until(() => new Set(texts()).size === 100);
  await until(async () => (await counts(broker, subscription)).backlog === 0);
  expect(errors).toContainEqual(expect.objectContaining({ code: 'BROKER_UNREACHABLE' }));
});
