import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { deflateSync, gzipSync } from 'node:zlib';
import { counts, deadLetters, definePolicy, doctor, fixed, migrate, provision, publish } from '@redeliver/core';
import { bind } from '@redeliver/core/internal';
import { memory } from '@redeliver/memory';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, describe, expect, inject, it, vi } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { bareRocketMq } from './bare.ts';
import { nameOf, unique, watch } from './fixture.ts';
import { watchHidden } from './hidden.ts';

const url = inject('brokers').rocketmq;
const bare = await bareRocketMq(url);
const broker = rocketmq(url);
afterAll(() => broker.close().finally(bare.close));

const groupOf = async (group: string) => JSON.parse((await bare.ask(352, { group })).body.toString());
const setGroup = (group: object) => bare.ask(200, {}, JSON.stringify(group));

describe.concurrent('RocketMQ', () => {
  it('retries through %RETRY%, and counts the retry while the broker hides it', async () => {
    const subscription = unique({ backoff: fixed('2s') });
    await provision(broker, subscription);
    await publish(broker, subscription.source, { body: 'bad' });
    expect(await counts(broker, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 0 });
    const { runs, dead, errors } = await watch(broker, subscription);
    await until(async () => (await counts(broker, subscription)).waiting === 1);
    await until(() => dead.length === 1);
    expect([runs, errors]).toEqual([['bad 1', 'bad 2'], []]);
    expect(await bare.end(`%RETRY%${subscription.group}_${subscription.source}`)).toBe(1);
    expect(await bare.end(nameOf(subscription, 'retry'))).toBe(0);
  });

  it("sweeps only the group's tags, with their attempts, and the broker gets every ack", async () => {
    // The first and the last of these tags have the same hash.
    const tags = ['Aa', 'other', 'BB'];
    const subscription = unique({ backoff: fixed('3s') }, { filter: ['Aa'] });
    const hidden = await watchHidden(bare);
    await using to = memory();
    await Promise.all([provision(broker, subscription), provision(to, subscription)]);
    await publish(broker, subscription.source, { body: 'bad', subject: 'Aa' });
    const old = await watch(broker, subscription);
    await until(() => old.runs.length === 1);
    await old.consumer.stop();
    const bodies = numbered(300);
    await publish(
      broker,
      subscription.source,
      bodies.map((body, n) => ({ body, subject: tags[n % 3] })),
    );

    const moved = await migrate({ from: broker, to, subscription, follow: true });
    expect(moved).toMatchObject({ complete: true, parts: { backlog: 100, waiting: 1 } });
    const { runs } = await watch(to, subscription);
    await until(() => runs.length === 101);
    expect(runs.sort()).toEqual(['bad 2', ...bodies.filter((_, n) => n % 3 === 0).map((body) => `${body} 1`)].sort());
    await vi.waitFor(async () => expect(await hidden(subscription.group, [subscription.source])).toBe(0), 20_000);
  });

  it('filters the source by tag, and starts a new group where it was told to', async () => {
    const first = unique({}, { filter: ['paid', 'sent'] });
    const late = unique({}, { source: first.source, startFrom: 'latest' });
    await provision(broker, first);
    await publish(
      broker,
      first.source,
      ['paid', 'lost'].map((subject) => ({ body: `bad ${subject}`, subject })),
    );
    await provision(broker, late);
    await publish(broker, first.source, { body: 'sent', subject: 'sent' });
    await provision(broker, late);
    const [tagged, latest] = await Promise.all([watch(broker, first), watch(broker, late)]);
    await until(() => tagged.dead.length === 1 && tagged.runs.length >= 3 && latest.runs.length > 0);
    await Promise.all([tagged.consumer.stop(), latest.consumer.stop()]);
    expect([tagged.runs.sort(), latest.runs]).toEqual([['bad paid 1', 'bad paid 2', 'sent 1'], ['sent 1']]);
  });

  it('inflates what gzip and zlib producers compressed, and keeps a body that it cannot', async () => {
    const subscription = unique({ attempts: 1 });
    await provision(broker, subscription);
    for (const body of [gzipSync('bad gzip'), deflateSync('bad zlib'), Buffer.from('bad damaged')]) {
      await bare.send(subscription.source, [{ body, compressed: true }]);
    }
    const { dead } = await watch(broker, subscription);
    await until(() => dead.length === 3);
    const bodies = (await listed(broker, subscription)).map(({ body }) => Buffer.from(body).toString());
    expect(bodies.sort()).toEqual(['bad damaged', 'bad gzip', 'bad zlib']);
  });

  it('inflates the LZ4 and Zstandard of Java producers, for the handler and in the dead-letter topic', async () => {
    const subscription = unique();
    await provision(broker, subscription);
    // What the Java client's compressors make of these texts, and the flags that it sends with them.
    const texts = ['bad LZ4', 'bad ZSTD'].map((text) => text + '.'.repeat(5000));
    const frames = [
      [0x101, `04224d18607073250000008f626164204c5a342e0100${'ff'.repeat(19)}82502e2e2e2e2e00000000`],
      [0x201, '28b52ffd005884000048626164205a5354442e010084d38323010000'],
    ] as const;
    for (const topic of [subscription.source, nameOf(subscription, 'dead-letters')]) {
      for (const [sysFlag, hex] of frames) {
        await bare.store(topic, Buffer.from(hex, 'hex'), { sysFlag });
      }
    }
    const { runs, dead } = await watch(broker, subscription);
    await until(() => dead.length === 2);
    expect(runs).toHaveLength(4);
    await until(async () => (await counts(broker, subscription)).deadLetters === 4);
    const bodies = (await listed(broker, subscription)).map(({ body }) => Buffer.from(body).toString());
    expect(bodies.sort()).toEqual([...texts, ...texts].sort());
  });

  it("tells a group's sources apart in its one dead-letter topic, the broker's own moves too", async () => {
    const one = unique({ attempts: 1 });
    const other = unique({ attempts: 1 }, { group: one.group });
    await provision(broker, one);
    await provision(broker, other);
    // The proxy takes no copy with a header this large, so the broker moves it.
    await bare.store(one.source, 'bad full', { properties: `UNIQ_KEY\x01full\x02a\x01${'x'.repeat(17_000)}\x02` });
    await publish(broker, other.source, { id: 'plain', body: 'bad plain' });
    const watchers = await Promise.all([watch(broker, one), watch(broker, other)]);
    await until(() => watchers.every(({ dead }) => dead.length === 1));
    expect((await listed(broker, one)).map(({ id }) => id)).toEqual(['full']);
    expect(await deadLetters(broker, one).purge()).toMatchObject({ complete: true });
    expect(await listed(broker, one)).toEqual([]);
    expect((await listed(broker, other)).map(({ id }) => id)).toEqual(['plain']);
  });

  it('does not take new dead letters for removed ones after the topic is made again', async () => {
    const subscription = unique();
    const topic = nameOf(subscription, 'dead-letters');
    await provision(broker, subscription);
    await bare.send(topic, [{ body: Buffer.from('old') }]);
    await until(async () => (await counts(broker, subscription)).deadLetters === 1);
    await deadLetters(broker, subscription).purge();
    await bare.deleteTopic(topic);
    await provision(broker, subscription);
    await until(() => bare.isRouted(topic));
    await bare.send(topic, [{ body: Buffer.from('new'), id: 'new' }]);
    await until(async () => (await counts(broker, subscription)).deadLetters === 1);
    expect((await listed(broker, subscription)).map(({ id }) => id)).toEqual(['new']);
  });

  it.for(['', '?namesrv=127.0.0.1:1'])('consumes and publishes without the admin ports (%s)', async (search) => {
    const subscription = unique();
    await provision(broker, subscription);
    await using limited = rocketmq(`rocketmq://${new URL(url).host}${search}`);
    const findings = await doctor(limited, subscription);
    expect(new Set(findings.map(({ severity, code }) => `${severity} ${code}`))).toEqual(
      new Set(['warning NOT_CHECKED']),
    );
    await publish(limited, subscription.source, { body: 'bad' });
    const { runs, dead } = await watch(limited, subscription);
    await until(() => dead.length === 1);
    expect(runs).toEqual(['bad 1', 'bad 2']);
    await expect(provision(limited, subscription)).rejects.toMatchObject({
      code: search ? 'BROKER_UNREACHABLE' : 'INVALID_URL',
    });
  });

  it('adopts topics as they are', async () => {
    const own = unique();
    const names = { retry: `${own.source}-again`, deadLetters: `${own.source}-dead` };
    const subscription = { ...own, names };
    await expect(provision(broker, subscription)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    await Promise.all([bare.createTopic(names.retry, 'DELAY', 3), bare.createTopic(names.deadLetters, 'NORMAL', 2)]);
    await until(async () => (await bare.isRouted(names.retry)) && (await bare.isRouted(names.deadLetters)));
    await provision(broker, subscription);
    await bare.send(own.source, [{ body: Buffer.from('bad'), keys: ['a', 'b'] }]);
    const { dead } = await watch(broker, subscription);
    await until(() => dead.length === 1);
    expect(await listed(broker, subscription)).toMatchObject([{ key: 'a', failure: { attempts: 2 } }]);
    expect((await bare.end(names.deadLetters, 0)) + (await bare.end(names.deadLetters, 1))).toBe(1);
  });

  it('refuses a group whose limit is too low, then raises it and changes nothing else', async () => {
    const subscription = unique();
    const longer = { ...subscription, policy: definePolicy({ attempts: 500 }) };
    await provision(broker, subscription);
    await setGroup({ groupName: subscription.group, retryMaxTimes: 0, whichBrokerWhenConsumeSlowly: 7 });
    await until(async () => (await doctor(broker, subscription)).length > 0);
    await expect(watch(broker, subscription)).rejects.toMatchObject({ code: 'RECEIVE_LIMIT_TOO_LOW' });
    await provision(broker, longer);
    await provision(broker, subscription);
    expect(await doctor(broker, longer)).toEqual([]);
    expect(await groupOf(subscription.group)).toMatchObject({ whichBrokerWhenConsumeSlowly: 7 });
    expect((await groupOf(subscription.group)).retryMaxTimes).toBeGreaterThan(500);
  });

  it('gives every queue an offset, although the broker loses first commits that overlap', async () => {
    const first = unique();
    await provision(broker, first);
    const groups = numbered(30).map(() => unique({}, { source: first.source }));
    await Promise.all(groups.map((subscription) => provision(broker, subscription)));
    expect((await Promise.all(groups.map((subscription) => doctor(broker, subscription)))).flat()).toEqual([]);
  });

  it('refuses order on a topic or a group that cannot keep it', async () => {
    const plain = unique();
    await provision(broker, plain);
    const onTopic = unique({}, { source: plain.source, ordering: 'key' });
    const onGroup = unique({}, { group: plain.group, ordering: 'key' });
    await expect(provision(broker, onTopic)).rejects.toThrow(/takes NORMAL messages.*needs FIFO/);
    await expect(provision(broker, onGroup)).rejects.toThrow(/is not orderly/);
  });

  it("refuses names that would share the broker's retry topic with another subscription", async () => {
    const { source, group, policy } = unique();
    await provision(broker, { source, group: `${group}_a`, policy });
    const clash = provision(broker, { source: `a_${source}`, group, policy });
    await expect(clash).rejects.toMatchObject({ code: 'UNSAFE_TOPOLOGY' });
  });

  it('creates no group for a consumer that was never provisioned', async () => {
    const subscription = unique();
    await expect(watch(broker, subscription)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    expect((await bare.ask(201, {})).body.toString()).not.toContain(subscription.group);
  });

  it('passes over a proxy and a name server that are down', async () => {
    const subscription = unique();
    const { host, searchParams } = new URL(url);
    await using spare = rocketmq(`rocketmq://127.0.0.1:1,${host}?namesrv=127.0.0.1:1;${searchParams.get('namesrv')}`);
    await provision(spare, subscription);
    await publish(spare, subscription.source, { body: 'fine' });
    await until(async () => (await counts(spare, subscription)).backlog === 1);
    expect(await doctor(spare, subscription)).toEqual([]);
  });
});

it('asks on a new socket when an idle one has only just timed out', async ({ onTestFinished, signal }) => {
  const sockets = [];
  const note = ({ socket }) => sockets.push(socket);
  subscribe('net.client.socket', note);
  onTestFinished(() => void unsubscribe('net.client.socket', note));
  await using fresh = rocketmq(url);
  const subscription = unique();
  await provision(fresh, subscription);
  // The driver itself, since core would hide one failure by repeating the call.
  const { runtime, route } = bind(fresh, subscription);
  expect(sockets.filter((socket) => socket.timeout && socket.emit('timeout'))).toHaveLength(2);
  const cursor = await runtime.driver.openDeadLetters(route, 'read', signal);
  expect(await cursor.next(1, signal)).toEqual([]);
});
