import { execFileSync } from 'node:child_process';
import { inspect } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { doctor, fixed, plan, provision, publish } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { afterAll, describe, expect, it } from 'vitest';
import { listed, numbered, record, textOf, until } from '../fixture.ts';
import { unique } from './fixture.ts';
import { deadOf, queueOf } from './harness.ts';

const PASSWORD = 'pässword/of-the-admin';
const pem = execFileSync(
  'openssl',
  'req -x509 -newkey rsa:2048 -nodes -keyout - -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1'.split(' '),
  { encoding: 'utf8', stdio: 'pipe' },
);
const server = await startBroker('rabbitmq', {
  ports: ['tls', 'http'],
  files: { 'server.pem': pem, enabled_plugins: '[rabbitmq_management].\n' },
  settings: ({ dir, bind, ports }) => ({
    'listeners.ssl.1': `${bind}:${ports.tls}`,
    'ssl_options.certfile': `${dir}/server.pem`,
    'ssl_options.keyfile': `${dir}/server.pem`,
    'management.tcp.ip': bind,
    'management.tcp.port': ports.http,
    max_message_size: 100_000,
    consumer_timeout: 5000,
  }),
});
const management = `http://127.0.0.1:${server.ports.http}`;
const broker = rabbitmq({ url: server.url, management });
afterAll(() => broker.close().finally(() => server.stop()));

// Declared long before the kill: RabbitMQ may not recover a quorum queue that is only a moment old.
const survivor = unique({ backoff: fixed('2s'), maxDelay: '2s' });
await provision(broker, survivor);

async function api(method: string, path: string, body: object) {
  const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
  const response = await fetch(`${management}/api/${path}`, { method, headers, body: JSON.stringify(body) });
  expect(response.ok, await response.text()).toBe(true);
}

async function addUser(name: string, rights: { configure: string; write: string; read: string }) {
  await api('PUT', `users/${name}`, { password: PASSWORD, tags: '' });
  await api('PUT', `permissions/%2F/${name}`, rights);
  return { url: `amqps://127.0.0.1:${server.ports.tls}`, username: name, password: PASSWORD, socket: { ca: pem } };
}

describe.concurrent('a secured broker', () => {
  it('retries and dead-letters over TLS, with no more rights than the plan lists', async () => {
    const subscription = unique({ backoff: fixed('1s') });
    await provision(broker, subscription);
    await using worker = rabbitmq(
      await addUser('worker', { configure: '^$', write: '^amq\\.default$', read: `^${queueOf(subscription)}` }),
    );
    const { runs } = await record(worker, subscription);
    await publish(broker, subscription.source, { body: 'bad' });
    await until(async () => (await listed(worker, subscription)).length > 0);
    expect(runs.map(({ attempt }) => attempt)).toEqual([1, 2]);
    await expect(publish(worker, subscription.source, { body: 'a' })).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
    await expect(provision(worker, subscription)).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
  });

  it('names a wrong password, virtual host or certificate, and no secret', async () => {
    const options = await addUser('admin', { configure: '.*', write: '.*', read: '.*' });
    for (const [change, code, words] of [
      [{ password: `not-${PASSWORD}` }, 'ACCESS_DENIED', 'ACCESS_REFUSED'],
      [{ url: `${options.url}/elsewhere` }, 'ACCESS_DENIED', 'virtual host'],
      [{ socket: {} }, 'BROKER_UNREACHABLE', 'certificate'],
    ]) {
      await using wrong = rabbitmq({ ...options, ...change });
      const error = await provision(wrong, unique()).catch((thrown) => thrown);
      expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
      expect(inspect([error, wrong], { depth: null, showHidden: true })).not.toContain('of-the-admin');
    }
  });

  it('refuses a message above the server’s limit, and stores its batch-mates', async () => {
    const subscription = unique();
    await provision(broker, subscription);
    for (const size of [2_000_000, 200_000]) {
      await using fresh = rabbitmq(server.url);
      await expect(
        publish(
          fresh,
          subscription.source,
          ['a', 'x'.repeat(size), 'b'].map((body) => ({ body })),
        ),
      ).rejects.toMatchObject({ code: 'MESSAGE_TOO_LARGE', failed: [{ index: 1 }] });
    }
  });

  it('accepts a topology that was made from the definitions file', async () => {
    const subscription = unique({}, { filter: ['a.*', 'b.#'] });
    await api('POST', 'definitions', JSON.parse(plan(broker, subscription).formats.definitions()));
    expect(await doctor(broker, subscription)).toEqual([]);
  });

  it('sees bindings and policies through the management API', async () => {
    const subscription = unique({}, { filter: 'old' });
    const definition = { 'message-ttl': 60_000 };
    await api('PUT', 'policies/%2F/short', { pattern: `^${deadOf(subscription)}$`, definition, 'apply-to': 'queues' });
    await provision(broker, subscription);
    const problems = async () =>
      (await doctor(broker, { ...subscription, filter: 'new' })).map(({ problem }) => problem).join('\n');
    await until(async () => (await problems()).includes('drops messages at its x-message-ttl of 1m'));
    expect(await problems()).toMatch(/is not bound .* 'new'.*\n.*is also bound .* 'old'/);
  });

  it('carries on when a hung handler runs into the consumer timeout', async () => {
    const subscription = unique();
    await provision(broker, subscription);
    await publish(broker, subscription.source, { body: 'a' });
    const attempts = [];
    const { consumer } = await record(broker, subscription, {
      async handle(_, { attempt, signal }) {
        if (attempts.push(attempt) === 1) await new Promise((resolve) => signal.addEventListener('abort', resolve));
      },
    });
    await until(() => attempts.length > 1);
    await consumer.stop();
    expect(attempts).toEqual([1, 1]);
  });
});

it('loses nothing when the broker is killed under a consumer, a publisher and waiting retries', async () => {
  const subscription = survivor;
  const { consumer, runs } = await record(broker, subscription);
  const [before, during] = ['before', 'during'].map((when) => numbered(300).map((index) => `bad ${when} ${index}`));
  await publish(
    broker,
    subscription.source,
    before.map((body) => ({ body })),
  );
  await until(() => runs.length >= before.length);
  await server.kill();
  await Promise.all([
    publish(
      broker,
      subscription.source,
      during.map((body) => ({ body })),
    ),
    server.start(),
  ]);

  const dead = async () => new Set((await listed(broker, subscription).catch(() => [])).map(textOf));
  await until(async () => (await dead()).size === 600);
  expect(await dead()).toEqual(new Set([...before, ...during]));
  await consumer.stop();
});
