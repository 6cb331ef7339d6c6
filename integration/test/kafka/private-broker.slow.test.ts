import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { counts, deadLetters, doctor, fixed, plan, provision, publish, retries, status } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import kafkajs from 'kafkajs';
import { afterAll, expect, it } from 'vitest';
import { numbered, record, until } from '../fixture.ts';
import { Bare } from './bare.ts';
import { bodies, topicOf, unique, values, watch } from './fixture.ts';

const password = 'the-right-password';
const USERS = ['app', 'provision-own', 'consume-own', 'provision-adopted', 'consume-adopted', 'earlier'];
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
    'listener.name.sasl_ssl.plain.sasl.jaas.config': `org.apache.kafka.common.security.plain.PlainLoginModule required ${USERS.map((user) => `user_${user}="${password}"`).join(' ')};`,
    // Shorter than the 10 s before a session's end at which kafkajs authenticates again.
    'connections.max.reauth.ms': 4000,
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'super.users': 'User:ANONYMOUS;User:app',
  }),
});
afterAll(() => server.stop());
const secured = (secret: string, user = 'app') => `kafka+ssl://${user}:${secret}@127.0.0.1:${server.ports.tls}`;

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

it('outlasts a short SASL session', async () => {
  await using broker = kafka({ url: secured(password), ssl: { ca } });
  const subscription = unique();
  await provision(broker, subscription);
  const { errors, texts, consumer } = await watch(broker, subscription, { lease: '2m' });
  let sent = 0;
  for (const end = performance.now() + 9000; performance.now() < end; ) {
    await publish(broker, subscription.source, { body: String(sent++) });
    await until(() => new Set(texts()).size === sent);
  }
  await consumer.stop();
  expect(errors.filter(({ code }) => code === 'ACCESS_DENIED')).toEqual([]);
});

/** A broker object of a user who has these permissions, in the words of a plan, and no others. */
async function userWith(bare: Bare, user: string, permissions: readonly string[]) {
  const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;
  const acl = permissions.flatMap((line) =>
    [...line.matchAll(/"(.+?)"/g)].flatMap(([, resourceName]) =>
      line.match(/\b(Read|Write|Create|Delete|(Alter|Describe)(Configs)?)\b/g).map((operation) => ({
        principal: `User:${user}`,
        host: '*',
        operation: AclOperationTypes[operation.replace('Configs', '_configs').toUpperCase()],
        permissionType: AclPermissionTypes.ALLOW,
        resourceType: line.includes('on group') ? AclResourceTypes.GROUP : AclResourceTypes.TOPIC,
        resourcePatternType: ResourcePatternTypes.LITERAL,
        resourceName,
      })),
    ),
  );
  await bare.admin.createAcls({ acl });
  // They reach the broker in order.
  await until(async () => (await bare.admin.describeAcls(acl.at(-1))).resources.length > 0);
  return kafka({ url: secured(password, user), ssl: { ca } });
}

const waitsAnHour = { attempts: 2, backoff: fixed('1h'), maxDelay: '1h', otherwise: 'retry' } as const;

it.each(['own', 'adopted'])('needs only the permissions that the plan lists, with %s topics', async (kind) => {
  const bare = await Bare.connect(server.url);
  await using _ = { [Symbol.asyncDispose]: () => bare.close() };
  const names = kind === 'own' ? {} : { retry: unique().source, deadLetters: unique().source };
  const config = { 'retention.ms': '-1', 'max.message.bytes': '2000000' };
  for (const name of Object.values(names)) await bare.create(name, 1, config);
  const subscription = unique({ names, policy: waitsAnHour, startFrom: 'latest' });
  const { permissions } = plan(kafka(server.url), subscription);
  await using provisioner = await userWith(bare, `provision-${kind}`, permissions.provision);
  await using broker = await userWith(bare, `consume-${kind}`, permissions.consume);
  for (const _ of numbered(2)) await provision(provisioner, subscription);
  for (const user of [provisioner, broker]) expect(await doctor(user, subscription)).toEqual([]);

  await bare.send(subscription.source, values(['bad 1', 'bad 2']));
  let fixedNow = false;
  const handle = () => fixedNow || Promise.reject(new Error('down'));
  const { consumer, errors } = await record(broker, subscription, { handle });
  const reach = (figures: object) =>
    until(async () => expect.objectContaining(figures).asymmetricMatch(await counts(broker, subscription)));
  await reach({ backlog: 0, waiting: 2 });
  expect(await retries(broker, subscription).runNow({ limit: 1 })).toMatchObject({ moved: 1 });
  expect(await retries(broker, subscription).cancel()).toMatchObject({ moved: 1, complete: true });
  await reach({ backlog: 0, waiting: 0, deadLetters: 2 });
  expect(await status(broker, subscription)).toMatchObject({ deadLetters: 2 });
  fixedNow = true;
  expect(await deadLetters(broker, subscription).redrive({ canary: 1 })).toMatchObject({ moved: 2, complete: true });
  await reach({ backlog: 0, deadLetters: 0 });
  await consumer.stop();
  expect(errors).toEqual([]);
  expect(await bare.read(topicOf(subscription, 'positions'))).not.toEqual([]);
  if (kind === 'own') expect(await bare.offsets(topicOf(subscription, 'dlt'), -2)).toEqual([2]);
});

it('provisions, consumes and redrives with no rights on the topic for backups', async () => {
  const bare = await Bare.connect(server.url);
  await using _ = { [Symbol.asyncDispose]: () => bare.close() };
  const subscription = unique();
  const { permissions } = plan(kafka(server.url), subscription);
  const lines = [...permissions.provision, ...permissions.consume];
  await using broker = await userWith(
    bare,
    'earlier',
    lines.map((line) => line.replace(/"\S+\.positions"/, '')),
  );
  await provision(broker, subscription, { onWarning() {} });
  expect(await doctor(broker, subscription)).toMatchObject([{ severity: 'warning', code: 'NOT_CHECKED' }]);
  await bare.send(subscription.source, values(['bad']));
  const { errors, stopAfter } = await watch(broker, subscription);
  await stopAfter(2);
  expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
  expect(errors).toEqual([]);
});

it('repeats nothing that it finished while the broker was down for longer than the lease', async () => {
  await using broker = kafka(server.url);
  const subscription = unique();
  await provision(broker, subscription);
  await publish(broker, subscription.source, bodies(numbered(10)));
  let killed = false;
  const { consumer, texts } = await watch(broker, subscription, { lease: '3s', handle: () => until(() => killed) });
  await until(() => texts().length === 10);
  await server.kill();
  killed = true;
  await delay(6000);
  await server.start();
  await publish(broker, subscription.source, { body: 'last' });
  await until(() => texts().includes('last'));
  await consumer.stop();
  expect(texts()).toEqual([...numbered(10), 'last']);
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
