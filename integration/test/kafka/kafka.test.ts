import { once } from 'node:events';
import { startProxy } from '@redeliver/conformance/proxy';
import { counts, deadLetters, doctor, fixed, provision, publish, type Subscription } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import kafkajs from 'kafkajs';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { Bare } from './bare.ts';
import { bodies, topicOf, unique, values, via, watch } from './fixture.ts';

const broker = kafka(inject('brokers').kafka);
const bare = await Bare.connect(inject('brokers').kafka);
afterAll(() => Promise.all([broker.close(), bare.close()]));

/** A subscription whose source has these settings. */
async function on(config: Record<string, string> = {}, choices: Partial<Subscription> = {}, partitions = 1) {
  const subscription = unique(choices);
  await bare.create(subscription.source, partitions, config);
  await provision(broker, subscription);
  return subscription;
}

describe.concurrent('records', () => {
  it.each(['gzip', 'snappy', 'lz4', 'zstd'])('reads what Java has compressed with %s', async (codec) => {
    const subscription = await on({ 'compression.type': codec });
    const texts = numbered(50).map((text) => text.padEnd(4000, 'ab'));
    await bare.send(subscription.source, values(texts));
    expect(await (await watch(broker, subscription)).stopAfter(50)).toEqual(texts);
  });

  it('retries and dead-letters a record that fits only when compressed', async () => {
    const subscription = await on();
    const value = 'bad'.padEnd(3_000_000, '.');
    await bare.producer.send({
      topic: subscription.source,
      messages: [{ value }],
      compression: kafkajs.CompressionTypes.GZIP,
    });
    await (await watch(broker, subscription)).stopAfter(2);
    expect((await bare.read(topicOf(subscription, 'dlt'))).map((letter) => letter.value?.length)).toEqual([
      value.length,
    ]);
  });

  it('skips aborted records, and commits past the markers of transactions', async () => {
    const subscription = await on();
    const producer = bare.kafka.producer({
      transactionalId: subscription.source,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      retry: { retries: 20 },
    });
    await producer.connect();
    for (const end of ['abort', 'commit', 'abort'] as const) {
      const transaction = await producer.transaction();
      // The key of an abort marker.
      await transaction.send({
        topic: subscription.source,
        messages: [{ key: Buffer.alloc(4), value: end }, { value: end }],
      });
      await transaction[end]();
    }
    await producer.disconnect();
    await until(async () => (await bare.offsets(subscription.source, -1))[0] === 9);
    const { stopAfter } = await watch(broker, subscription);
    await until(async () => (await bare.lag(subscription.group, () => true)) === 0);
    expect(await stopAfter(2)).toEqual(['commit', 'commit']);
  });

  it('keeps a tombstone, and null and oddly named headers, through a retry and the dead letters', async () => {
    const subscription = await on();
    const headers = { nothing: null, constructor: 'c', ['__proto__']: 'p', twice: ['a', null], count: 5 };
    await publish(broker, subscription.source, { body: null, key: 'k', headers });
    const { messages, stopAfter } = await watch(broker, subscription, {
      handle: () => Promise.reject(new Error('no')),
    });
    await stopAfter(2);
    for (const message of messages) {
      expect(message.tombstone).toBe(true);
      expect(new Map(Object.entries(message.headers))).toEqual(new Map(Object.entries(headers)));
    }
    const [letter] = await bare.read(topicOf(subscription, 'dlt'));
    expect(letter).toMatchObject({ value: null, headers: { nothing: null, twice: [Buffer.from('a'), null] } });
  });

  it('dead-letters an old record of a high partition with a fresh timestamp, and its origin in its id', async () => {
    const subscription = await on({ 'retention.ms': '-1' }, {}, 3);
    const began = Date.now();
    await bare.send(subscription.source, [{ value: 'bad', partition: 2, timestamp: '1000' }]);
    await (await watch(broker, subscription)).stopAfter(2);
    const [letter] = await bare.read(topicOf(subscription, 'dlt'));
    expect(Number(letter?.timestamp)).toBeGreaterThanOrEqual(began);
    expect(await listed(broker, subscription)).toMatchObject([{ id: `${subscription.source}:2:0` }]);
  });

  it('refuses only the message that is too large, and keeps the order of the others', async () => {
    const { source } = await on({ 'max.message.bytes': '2000' });
    const texts = numbered(9).map((text) => text.padEnd(text === '4' ? 3000 : 900));
    await expect(publish(broker, source, bodies(texts))).rejects.toMatchObject({ code: 'MESSAGE_TOO_LARGE' });
    expect((await bare.read(source)).map(({ value }) => String(value).trim()).join('')).toBe('01235678');
  });

  it('stores overlapping publishes to one partition in their order, also where each needs several requests', async () => {
    const { source } = await on({ 'max.message.bytes': '5000' });
    const calls = numbered(8).map((call) => numbered(150).map((index) => `${call}.${index}`.padEnd(100)));
    await Promise.all(calls.map((texts) => publish(broker, source, bodies(texts))));
    expect((await bare.read(source)).map(({ value }) => String(value))).toEqual(calls.flat());
  });
});

describe.concurrent('groups', () => {
  it('repeats nothing after a restart, however far it has run past an unfinished record', async () => {
    const subscription = await on();
    await publish(broker, subscription.source, bodies(numbered(25_000)));
    const first = await watch(broker, subscription, {
      handle: (message, { signal }) =>
        message.text() === '3' && once(signal, 'abort').then(() => signal.throwIfAborted()),
    });
    await until(async () => (await counts(broker, subscription)).backlog === 1);
    await first.consumer.stop({ drain: 0 });
    expect(await bare.lag(subscription.group, () => true)).toBe(25_000 - 3);

    await publish(broker, subscription.source, { body: 'last' });
    expect(await (await watch(broker, subscription)).stopAfter(2)).toEqual(['3', 'last']);
  });

  it('pins startFrom once, also in a group that is busy with another source', async () => {
    const busy = await on();
    const other = await watch(broker, busy);
    const subscription = unique({ group: busy.group, startFrom: 'latest' });
    await bare.create(subscription.source);
    await bare.send(subscription.source, values(['before']));
    await provision(broker, subscription);
    await bare.send(subscription.source, values(['after']));
    await provision(broker, subscription);
    await bare.send(busy.source, values(['other']));
    expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['after']);
    expect(await other.stopAfter(1)).toEqual(['other']);
  });

  it('skips nothing when Kafka has forgotten a group that began at the latest record', async () => {
    const subscription = await on({}, { startFrom: 'latest' });
    await bare.send(subscription.source, values(['waiting']));
    await bare.admin.deleteGroups([subscription.group]);
    await provision(broker, subscription);
    expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['waiting']);
  });

  it('takes over from a running kafkajs consumer at its offsets', async () => {
    const subscription = unique();
    await bare.create(subscription.source);
    await bare.send(subscription.source, values(['old']));
    const old = bare.kafka.consumer({ groupId: subscription.group, heartbeatInterval: 200, maxWaitTimeInMs: 200 });
    await old.subscribe({ topic: subscription.source, fromBeginning: true });
    await old.run({ eachMessage: async () => {} });
    await until(async () => (await bare.admin.fetchOffsets({ groupId: subscription.group })).length > 0);

    await provision(broker, subscription);
    const { stopAfter } = await watch(broker, subscription);
    await old.disconnect();
    await bare.send(subscription.source, values(['bad']));
    expect(await stopAfter(2)).toEqual(['bad', 'bad']);
  });

  it('drains a tier that its policy no longer has', async () => {
    const before = await on({}, { policy: { attempts: 2, backoff: fixed('3s'), maxDelay: '3s', otherwise: 'retry' } });
    await publish(broker, before.source, { body: 'bad' });
    await (await watch(broker, before)).stopAfter(1);
    expect(await bare.read(topicOf(before, 'retry-3s'))).toHaveLength(1);
    expect(await counts(broker, before)).toEqual({ backlog: 0, waiting: 1, deadLetters: 0 });
    expect(await (await watch(broker, { ...before, policy: unique().policy })).stopAfter(1)).toEqual(['bad']);
  });

  it('reports an outage that is shorter than its lease, and keeps its partitions through it', async () => {
    const subscription = await on();
    await using proxy = await startProxy(Number(new URL(inject('brokers').kafka).port));
    await using proxied = via(inject('brokers').kafka, proxy.port);
    const { consumer, messages, stopAfter } = await watch(proxied, subscription, { lease: '2m' });
    const events: string[] = [];
    for (const name of ['disconnected', 'reconnected'] as const) consumer.on(name, () => events.push(name));
    await bare.send(subscription.source, values(['before']));
    await until(() => messages.length === 1);

    proxy.refuse();
    await until(() => events.length === 1);
    proxy.restore();
    await until(() => events.length === 2);
    await bare.send(subscription.source, values(['after']));
    expect(await stopAfter(2)).toEqual(['before', 'after']);
  });

  it('refuses a lease that the broker does not allow', async () => {
    await expect(watch(broker, await on(), { lease: '2h' })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  });
});

describe.concurrent('topology', () => {
  it('needs ordering to be stated for a compacted source', async () => {
    const subscription = unique();
    await bare.create(subscription.source, 1, { 'cleanup.policy': 'compact' });
    await provision(broker, { ...subscription, ordering: 'none' });
    await expect(watch(broker, subscription)).rejects.toMatchObject({ code: 'UNSAFE_TOPOLOGY' });
    expect(await doctor(broker, { ...subscription, ordering: 'none' })).toEqual([]);
  });

  it('repairs its own topics, and leaves their other settings', async () => {
    const subscription = unique();
    const name = topicOf(subscription, 'retry');
    await Promise.all([
      bare.create(subscription.source, 2),
      bare.create(name, 1, { 'cleanup.policy': 'compact', 'segment.ms': '123456' }),
    ]);
    expect(await doctor(broker, subscription)).toContainEqual(expect.objectContaining({ code: 'UNSAFE_TOPOLOGY' }));
    await provision(broker, subscription);
    expect(await doctor(broker, subscription)).toEqual([]);
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name, configNames: ['segment.ms'] }];
    const described = await bare.admin.describeConfigs({ resources, includeSynonyms: false });
    expect(described.resources[0]?.configEntries).toMatchObject([{ configValue: '123456' }]);
    expect(await bare.offsets(name, -1)).toHaveLength(2);
  });
});

describe.concurrent('dead letters', () => {
  it('remembers scattered removals, and frees the space once the start is gone', async () => {
    const subscription = await on();
    const [topic, notes] = [topicOf(subscription, 'dlt'), topicOf(subscription, 'dlt-removed')];
    await bare.send(topic, values(numbered(6000)));
    const letters = deadLetters(broker, subscription);
    const where = ({ body }: { body: Uint8Array }) => Number(Buffer.from(body)) % 3 === 0;
    expect(await letters.redrive({ where })).toMatchObject({ moved: 2000, complete: true });
    expect(await letters.redrive({ where })).toMatchObject({ moved: 0 });
    expect(await counts(broker, subscription)).toEqual({ backlog: 2000, waiting: 0, deadLetters: 4000 });

    await letters.purge();
    expect(await bare.offsets(topic, -2)).toEqual([6000]);
    expect(await bare.read(notes)).toEqual([]);
  });

  it('does not hide the letters of a topic that was deleted and made again', async () => {
    const subscription = await on();
    const topic = topicOf(subscription, 'dlt');
    await bare.send(topic, values(['0', '1']));
    await deadLetters(broker, subscription).purge({ where: ({ body }) => Number(Buffer.from(body)) === 1 });
    await bare.delete(topic);
    await bare.create(topic);
    await bare.send(topic, values(['0', '1']));
    expect(await listed(broker, subscription)).toHaveLength(2);
  });

  it("redrives its own source's letters from a shared topic of Kafka Connect, and deletes nothing there", async () => {
    const shared = unique().source;
    await bare.create(shared);
    const subscription = await on({}, { names: { deadLetters: shared } });
    const letter = (topic: string) => ({
      value: topic,
      headers: {
        '__connect.errors.topic': topic,
        '__connect.errors.exception.class.name': 'DataException',
        '__connect.errors.exception.message': 'Unknown magic byte',
      },
    });
    await bare.send(shared, [letter(subscription.source), letter('another')]);
    const error = { name: 'DataException', message: 'Unknown magic byte' };
    expect(await listed(broker, subscription)).toMatchObject([{ failure: { reason: 'broker', error } }]);
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1 });
    expect(await listed(broker, subscription)).toEqual([]);
    expect(await bare.read(shared)).toHaveLength(2);
  });
});
