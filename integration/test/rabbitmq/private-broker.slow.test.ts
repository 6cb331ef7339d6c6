import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { startBroker } from '@redeliver/brokers';
import { counts, deadLetters, doctor, fixed, plan, provision, publish, retries, status } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { listed, numbered, record, textOf, until } from '../fixture.ts';
import { BareRabbit } from './bare.ts';
import { unique } from './fixture.ts';
import { queueOf } from './harness.ts';

const PASSWORD = 'pässword/of-the-admin';
const pem = execFileSync(
  'openssl',
  'req -x509 -newkey rsa:2048 -nodes -keyout - -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1'.split(' '),
  { encoding: 'utf8', stdio: 'pipe' },
);
// By default a channel looks for late acks once a minute. And after a restart, a wait queue that is up before the retry
// queue tries again only three minutes later.
vi.stubEnv(
  'RABBITMQ_SERVER_START_ARGS',
  '-rabbit channel_tick_interval 200 -rabbit dead_letter_worker_publisher_confirm_timeout 3000',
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
    consumer_timeout: 6000,
    channel_max: 32,
  }),
});
const management = `http://127.0.0.1:${server.ports.http}`;
const broker = rabbitmq({ url: server.url, management });
afterAll(() => broker.close().finally(() => server.stop()));

const bare = await BareRabbit.connect(server.url);
const channels = await bare.on(async (channel) => Object.getPrototypeOf(Object.getPrototypeOf(channel)));
const looks = ['checkQueue', 'checkExchange'].map((method) => vi.spyOn(channels, method));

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

/** The patterns for a user who has just what these lines of a plan grant. */
function rightsIn(lines: readonly string[]) {
  const pattern = (right: string) => {
    const granting = lines.filter((line) => new RegExp(`^(\\w+ and )?${right}( and \\w+)? on "`).test(line));
    const names = granting.flatMap((line) => [...line.matchAll(/"(.+?)"/g)].map(([, name]) => name));
    return `^(${names.map((name) => name.replaceAll('.', '\\.').replace(/\*$/, '.*')).join('|')})$`;
  };
  return { configure: pattern('configure'), write: pattern('write'), read: pattern('read') };
}

const setPolicy = (queues: string, definition: object) =>
  api('PUT', `policies/%2F/${encodeURIComponent(queues)}`, {
    pattern: `^${queues}$`,
    definition,
    'apply-to': 'queues',
  });

describe.concurrent('a secured broker', () => {
  it.for(['exchange', 'ordered', 'queue'])(
    'does everything over TLS with the rights that the plan lists: %s',
    async (kind) => {
      const subscription = unique({ backoff: fixed('1s') }, kind === 'ordered' ? { ordering: 'key' } : {});
      const { source } = subscription;
      if (kind === 'queue') await bare.on((channel) => channel.assertQueue(source));
      const { permissions } = plan(broker, subscription);
      await using deployer = rabbitmq(await addUser(`deployer-${kind}`, rightsIn(permissions.provision)));
      await using worker = rabbitmq(await addUser(`worker-${kind}`, rightsIn(permissions.consume)));
      await provision(deployer, subscription);

      const { consumer, runs, errors } = await record(worker, subscription);
      await publish(broker, source, { body: 'bad' });
      await until(async () => (await counts(worker, subscription)).deadLetters === 1);
      await consumer.stop();
      expect([runs.map(({ attempt }) => attempt), errors]).toEqual([[1, 2], []]);
      expect(await retries(worker, subscription).runNow()).toMatchObject({ moved: 0 });
      expect(await deadLetters(worker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
      await status(worker, subscription);
      await expect(publish(worker, source, { body: 'a' })).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
      await expect(provision(worker, subscription)).rejects.toMatchObject({ code: 'ACCESS_DENIED' });

      // From 4.2.7 the server refuses to say whether a name exists to a user with no right on it.
      const looked = looks.flatMap(({ mock }) => mock.calls.flat()).filter((name) => name.includes(source));
      const { read } = rightsIn(permissions.consume);
      expect(looked).toContain(source);
      expect(looked.filter((name) => !new RegExp(read).test(name))).toEqual([]);
    },
  );

  it('redrives for a user who may configure nothing', async () => {
    const subscription = unique({ attempts: 1 });
    await provision(broker, subscription);
    const rights = { configure: '^$', write: '^amq\\.default$', read: `^${queueOf(subscription)}` };
    await using worker = rabbitmq(await addUser('worker', rights));
    const { consumer } = await record(worker, subscription);
    await publish(broker, subscription.source, { body: 'bad' });
    await until(async () => (await listed(worker, subscription)).length > 0);
    await consumer.stop();
    expect(await deadLetters(worker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
  });

  it('starts, and publishes to, more subscriptions at once than a connection has channels', async () => {
    const subscriptions = numbered(40).map(() => unique());
    await Promise.all(subscriptions.map((subscription) => provision(broker, subscription)));
    const started = await Promise.all(subscriptions.map((subscription) => record(broker, subscription)));
    await Promise.all(subscriptions.map(({ source }) => publish(broker, source, { body: 'good' })));
    await until(() => started.every(({ runs }) => runs.length === 1));
    await Promise.all(started.map(({ consumer }) => consumer.stop()));
    // They would slow the restart below.
    for (const { name, kind } of subscriptions.flatMap((subscription) => plan(broker, subscription).resources)) {
      if (kind === 'queue') await bare.on((channel) => channel.deleteQueue(name));
    }
  });

  it.for([
    [':wait:1s', { expires: 3_600_000 }, 'error', 'x-expires'],
    [':wait:1s', { overflow: 'drop-head' }, 'error', 'x-overflow'],
    [':dead', { 'message-ttl': 60_000 }, 'warning', 'drops messages at its x-message-ttl of 1m'],
  ])('finds at once a policy on %s with %j', async ([suffix, definition, severity, words]) => {
    const subscription = unique();
    await setPolicy(queueOf(subscription) + suffix, definition);
    await provision(broker, subscription).catch(() => {});
    expect(await doctor(broker, subscription)).toContainEqual(
      expect.objectContaining({ severity, problem: expect.stringContaining(words) }),
    );
    await using blind = rabbitmq(server.url);
    expect(await doctor(blind, subscription)).toMatchObject([{ code: 'NOT_CHECKED' }]);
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

  it('sees bindings through the management API, also when the URL names it', async () => {
    const subscription = unique({}, { filter: 'old' });
    await provision(broker, subscription);
    await using byUrl = rabbitmq(`${server.url}?management=${management}`);
    const findings = await doctor(byUrl, { ...subscription, filter: 'new' });
    expect(findings.map(({ problem }) => problem).join('\n')).toMatch(
      /is not bound .* 'new'.*\n.*is also bound .* 'old'/,
    );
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

describe.concurrent('a consumer timeout of 6 s', () => {
  // Without the option the timeout is not known. With it, a message of the backlog may wait behind those of the inbox.
  it.for([
    [{}, 0],
    [{ consumerTimeout: '6s' }, 2],
  ])('does not count the time that 4 s handlers leave a message waiting: %j', async ([options, inInbox]) => {
    const subscription = unique();
    await using own = rabbitmq({ url: server.url, ...options });
    await provision(own, subscription);
    const routingKey = (index) => queueOf(subscription) + (index < inInbox ? ':retry' : '');
    await bare.send(
      '',
      numbered(4).map((body, index) => ({ body, routingKey: routingKey(index) })),
    );
    const [started, ended] = [[], []];
    const { consumer, errors } = await record(own, subscription, {
      concurrency: 1,
      async handle(message) {
        started.push(message.text());
        ended.push(await sleep(4000));
      },
    });
    await until(() => ended.length >= 4);
    await consumer.stop();
    expect([started.toSorted(), errors]).toEqual([numbered(4), []]);
  });

  it('runs each message of an adopted ordered queue once, though they take longer than that together', async () => {
    const queue = unique().source;
    const settings = { 'x-queue-type': 'quorum', 'x-single-active-consumer': true };
    await bare.on((channel) => channel.assertQueue(queue, { arguments: settings }));
    const subscription = unique({}, { ordering: 'key', names: { queue } });
    await using own = rabbitmq({ url: server.url, consumerTimeout: '6s' });
    await provision(own, subscription);
    await bare.send(
      '',
      numbered(10).map((body) => ({ body, routingKey: queue, headers: { 'redeliver-key': 'a' } })),
    );
    const [started, ended] = [[], []];
    const { consumer, errors } = await record(own, subscription, {
      async handle(message) {
        started.push(message.text());
        ended.push(await sleep(900));
      },
    });
    await until(() => started.includes('9') && ended.length === started.length);
    await consumer.stop();
    expect(started).toEqual(numbered(10));
    expect(errors[0].message).toMatch(/would not all run within its consumer timeout of 6s/);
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
