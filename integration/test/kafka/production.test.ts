// What goes wrong around a consumer in production, as far as the shared broker can show it.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startProxy } from '@redeliver/conformance/proxy';
import { counts, deadLetters, doctor, fixed, provision, publish, retries, type Subscription } from '@redeliver/core';
import { bind } from '@redeliver/core/internal';
import { kafka } from '@redeliver/kafka';
import kafkajs from 'kafkajs';
import { afterAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { Bare } from './bare.ts';
import { bodies, tapped, topicOf, unique, values, watch } from './fixture.ts';

const url = inject('brokers').kafka;
const broker = kafka(url);
const bare = await Bare.connect(url);
afterAll(() => Promise.all([broker.close(), bare.close()]));

const [PRODUCE, FETCH, METADATA, OFFSET_FETCH, JOIN_GROUP, INIT_PRODUCER_ID] = [0, 1, 3, 9, 11, 22];
const apiOf = (request: Buffer) => request.readInt16BE(4);
const codes = (errors: { code: string }[]) => errors.map(({ code }) => code);

async function on(choices: Partial<Subscription> = {}, partitions = 1) {
  const subscription = unique(choices);
  await bare.create(subscription.source, partitions);
  await provision(broker, subscription);
  return subscription;
}

/** A kafkajs consumer that has joined its group. */
async function kafkajsMember(groupId: string, topics: (string | RegExp)[]) {
  const texts: string[] = [];
  const consumer = bare.kafka.consumer({ groupId, heartbeatInterval: 200, maxWaitTimeInMs: 200 });
  await consumer.subscribe({ topics, fromBeginning: true });
  await consumer.run({ eachMessage: async ({ message }) => void texts.push(String(message.value)) });
  return { texts, [Symbol.asyncDispose]: () => consumer.disconnect() };
}

describe.concurrent('a position', () => {
  it('is not carried over to a new source of the same name, also by a consumer that is busy', async () => {
    const subscription = await on();
    await bare.send(subscription.source, values([...numbered(9), 'slow']));
    let busy = true;
    const { texts, errors, stopAfter } = await watch(broker, subscription, {
      handle: (message) => message.text() === 'slow' && until(() => !busy),
    });
    await until(() => texts().length === 10);
    await bare.delete(subscription.source);
    await bare.create(subscription.source);
    const fresh = numbered(20).map((text) => `new ${text}`);
    await bare.send(subscription.source, values(fresh));
    busy = false;
    expect((await stopAfter(30)).slice(10)).toEqual(fresh);
    expect(codes(errors)).toContain('MESSAGES_LOST');
    expect(await counts(broker, subscription)).toMatchObject({ backlog: 0 });
  });

  it('outlives the commits that Kafka has forgotten, on the source and the retry topics', async () => {
    const subscription = await on({}, 2);
    await bare.send(subscription.source, values(['bad', ...numbered(10)]));
    await (await watch(broker, subscription)).stopAfter(12);
    await bare.admin.deleteGroups([subscription.group]);
    await bare.send(subscription.source, values(['new']));

    await provision(broker, subscription);
    expect(await counts(broker, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 1 });
    expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['new']);
    expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 1 });
  });

  it('that is forgotten and has no backup is refused, until it is set', async () => {
    const subscription = await on();
    const { source: topic, group: groupId } = subscription;
    await bare.delete(topicOf(subscription, 'positions'));
    await bare.send(topic, values(['old']));
    await (await watch(broker, subscription)).stopAfter(1);
    await bare.admin.deleteGroups([groupId]);
    const refusal = { code: 'POSITION_LOST', message: expect.stringContaining('--reset-offsets') };
    await expect(watch(broker, subscription)).rejects.toMatchObject(refusal);
    await expect(provision(broker, subscription)).rejects.toMatchObject(refusal);

    await bare.admin.setOffsets({ groupId, topic, partitions: [{ partition: 0, offset: '1' }] });
    await bare.send(topic, values(['new']));
    expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['new']);
  });

  it("is refused after kafkajs's reset to the latest record, and is the start after its reset to the earliest", async () => {
    const subscription = await on();
    const group = { groupId: subscription.group, topic: subscription.source };
    await bare.send(subscription.source, values(['old']));
    await bare.admin.resetOffsets({ ...group, earliest: false });
    await expect(watch(broker, subscription)).rejects.toMatchObject({ code: 'POSITION_LOST' });
    await bare.admin.resetOffsets({ ...group, earliest: true });
    expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['old']);
  });
});

describe.concurrent('partitions', () => {
  it("return a redriven letter to its key's consumer, whatever partitioner its producer has", async () => {
    const subscription = await on({ ordering: 'key' }, 4);
    const sent = numbered(12).map((key, index) => ({ key, value: 'bad', partition: index % 4 }));
    await bare.send(subscription.source, sent);
    // The second time they come from the inbox.
    for (const round of [1, 2]) {
      await (await watch(broker, subscription)).stopAfter(24);
      await deadLetters(broker, subscription).redrive();
      const inbox = await bare.read(topicOf(subscription, 'retry'));
      expect(inbox).toHaveLength(12 * round);
      expect(inbox.filter(({ key, partition }) => Number(key) % 4 !== partition)).toEqual([]);
    }
  });

  it("return another framework's letter to the partition that it names", async () => {
    const subscription = await on({ ordering: 'key' }, 4);
    const letters = [0, 1, 2, 3].flatMap((partition) => [
      { key: 'k', value: `${partition}`, headers: { '__connect.errors.partition': `${partition}` } },
      { key: 'k', value: `${partition}`, headers: { 'kafka_dlt-original-partition': Buffer.of(0, 0, 0, partition) } },
    ]);
    await bare.send(topicOf(subscription, 'dlt'), letters);
    await deadLetters(broker, subscription).redrive();
    const inbox = await bare.read(topicOf(subscription, 'retry'));
    expect(inbox.map(({ partition, value }) => partition - Number(value))).toEqual(letters.map(() => 0));
  });

  it('that are added are read by a running consumer', async () => {
    const subscription = await on();
    const { stopAfter } = await watch(broker, subscription);
    await bare.admin.createPartitions({ topicPartitions: [{ topic: subscription.source, count: 2 }] });
    await until(async () => (await bare.offsets(subscription.source, -1).catch(() => [])).length === 2);
    await bare.send(subscription.source, [{ value: 'added', partition: 1 }]);
    expect(await stopAfter(1)).toEqual(['added']);
  });

  it('with a damaged batch wait there, while the others go on', async () => {
    const subscription = await on({}, 2);
    for (const value of ['before', 'fragile', 'after']) await bare.send(subscription.source, [{ value, partition: 0 }]);
    let damaging = true;
    await using noisy = tapped(url, {
      answer: (bytes) => damaging && bytes.includes('fragile') && bytes.write('F', bytes.indexOf('fragile')),
    });
    const { texts, errors, stopAfter } = await watch(noisy, subscription);
    await until(() => errors.some(({ message }) => message.includes(`Offset 1 of ${subscription.source}-0`)));
    await bare.send(subscription.source, [{ value: 'other', partition: 1 }]);
    await until(() => texts().length === 2);
    damaging = false;
    expect(await stopAfter(4)).toEqual(['before', 'other', 'fragile', 'after']);
  });
});

describe.concurrent('other clients', () => {
  it('lose no partition when a kafkajs member with more topics leads the group', async () => {
    const subscription = await on({}, 6);
    const topics = [subscription.source, unique().source, unique().source];
    for (const topic of topics.slice(1)) await bare.create(topic, 2);
    await using old = await kafkajsMember(subscription.group, topics);
    const { texts, consumer } = await watch(broker, subscription);
    await until(async () => {
      const [group] = (await bare.admin.describeGroups([subscription.group])).groups;
      const shares = group?.state === 'Stable' ? group.members.map(({ memberAssignment }) => memberAssignment) : [];
      return shares.length === 2 && shares.some((share) => share.includes(topicOf(subscription, 'retry')));
    });

    const sent: string[] = [];
    for (const topic of topics) {
      const messages = (await bare.offsets(topic, -1)).map((_, partition) => ({
        partition,
        value: `bad ${topic} ${partition}`,
      }));
      await bare.send(topic, messages);
      sent.push(...messages.map(({ value }) => value));
    }
    await until(() => old.texts.length === 7 && texts().length === 6);
    await consumer.stop();
    expect(new Set([...old.texts, ...texts()])).toEqual(new Set(sent));
  });

  it('with a strategy of their own are named as the trouble', async () => {
    const subscription = await on();
    const custom = (parts) => {
      const assigner = kafkajs.PartitionAssigners.roundRobin(parts);
      return { ...assigner, name: 'custom' };
    };
    const old = bare.kafka.consumer({
      groupId: subscription.group,
      partitionAssigners: [custom],
      maxWaitTimeInMs: 200,
    });
    await using _ = { [Symbol.asyncDispose]: () => old.disconnect() };
    await old.subscribe({ topic: subscription.source });
    await old.run({ eachMessage: async () => {} });
    const failure = await watch(broker, subscription).then(
      async ({ consumer, errors }) => until(() => errors[0]).finally(() => consumer.stop()),
      (error) => error,
    );
    expect(failure).toMatchObject({ code: 'UNSUPPORTED', message: expect.stringContaining('assignment strategy') });
  });

  it('whose pattern matches the retry topics are found, running or stopped, and a prefix keeps them out', async () => {
    const subscription = await on();
    const other = unique().group;
    const found = [expect.objectContaining({ severity: 'warning', problem: expect.stringContaining(`"${other}"`) })];
    const prefixed = { ...subscription, group: unique().group };
    await using separate = kafka(`${url}?topicPrefix=redeliver.`);
    await provision(separate, prefixed);
    {
      await using reader = await kafkajsMember(other, [new RegExp(`^${subscription.source}(\\..*\\.(retry.*|dlt))?$`)]);
      expect(await doctor(broker, subscription)).toEqual(found);
      await bare.send(subscription.source, values(['bad']));
      await (await watch(broker, subscription)).stopAfter(2);
      await until(() => reader.texts.length === 3);
    }
    expect(await doctor(broker, subscription)).toEqual(found);

    expect(await doctor(separate, prefixed)).toEqual([]);
    await (await watch(separate, prefixed)).stopAfter(2);
    expect(await bare.read(`redeliver.${topicOf(prefixed, 'dlt')}`)).toHaveLength(1);
  });
});

describe.concurrent('a connection that stalls', () => {
  it('stores a message once although its answer is lost', async () => {
    const { source } = await on({}, 2);
    let lost = 0;
    let writing = false;
    await using flaky = tapped(
      url,
      {
        request: (bytes) => {
          writing ||= apiOf(bytes) === PRODUCE;
        },
        answer(bytes) {
          if (!writing || lost === 2) return;
          lost++;
          writing = false;
          // An answer to no request, and then the timeout.
          bytes.writeInt32BE(-1, 4);
        },
      },
      { requestTimeout: 3000 },
    );
    await publish(flaky, source, bodies(numbered(100)));
    await publish(flaky, source, { body: 'last' });
    expect(lost).toBe(2);
    expect(await bare.read(source)).toHaveLength(101);
  });

  it('waits in silence for a broker that has no producer id to give yet', async () => {
    const subscription = await on();
    let [asked, refusals] = [false, 2];
    await using starting = tapped(url, {
      request(bytes) {
        if (apiOf(bytes) === INIT_PRODUCER_ID) asked = true;
      },
      // COORDINATOR_LOAD_IN_PROGRESS, in the only answer of that length.
      answer: (bytes) => asked && bytes.length === 24 && refusals-- > 0 && bytes.writeInt16BE(14, 12),
    });
    const { errors, stopAfter } = await watch(starting, subscription);
    await bare.send(subscription.source, values(['bad']));
    await stopAfter(2);
    expect([errors, refusals < 0]).toEqual([[], true]);
  });

  it('during a join is reported, and the consumer joins once it is back', async () => {
    const subscription = await on();
    await using proxy = await startProxy(Number(new URL(url).port));
    let joins = 0;
    const request = (bytes: Buffer) => apiOf(bytes) === JOIN_GROUP && ++joins === 1 && proxy.stall();
    await using proxied = tapped(url, { request, port: proxy.port });
    const { consumer, stopAfter } = await watch(proxied, subscription, { lease: '3s' });
    await new Promise((resolve) => consumer.on('disconnected', resolve));
    proxy.restore();
    await bare.send(subscription.source, values(['after']));
    expect(await stopAfter(1)).toEqual(['after']);
  });
});

describe.concurrent('a broker with older requests', () => {
  /** Lowers the newest versions that the broker says it has, by the keys of their requests. */
  function limitedTo(newest: Record<number, number>) {
    return tapped(url, {
      answer(bytes) {
        // The first answer on a connection, with correlation id 0, lists each key with its oldest and newest version.
        if (bytes.length < 14 || bytes.readInt32BE(0) !== bytes.length - 4 || bytes.readInt32BE(4) !== 0) return;
        for (let at = 14, left = bytes.readInt32BE(10); left > 0; left--, at += 6) {
          bytes.writeInt16BE(newest[bytes.readInt16BE(at)] ?? bytes.readInt16BE(at + 4), at + 4);
        }
      },
    });
  }

  it('works with the fetches and metadata of Kafka 2.3, which have no topic ids', async () => {
    await using old = limitedTo({ [FETCH]: 11, [METADATA]: 8, [OFFSET_FETCH]: 5 });
    const subscription = unique();
    await provision(old, subscription);
    await publish(old, subscription.source, { body: 'bad' });
    await (await watch(old, subscription)).stopAfter(2);
    expect(await deadLetters(old, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
    expect(await counts(old, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 0 });
  });

  it('is refused at the start if its fetches are those of Event Hubs', async () => {
    await using hubs = limitedTo({ [FETCH]: 6, [METADATA]: 5 });
    const refusal = { code: 'UNSUPPORTED', message: expect.stringContaining('Event Hubs') };
    await expect(provision(hubs, unique())).rejects.toMatchObject(refusal);
    await expect(watch(hubs, await on())).rejects.toMatchObject(refusal);
  });
});

describe.concurrent('operations', () => {
  it("provision within a service's cap on the size of a record", async () => {
    const subscription = unique();
    const cap = 8 * 2 ** 20;
    await bare.create(subscription.source, 1, { 'max.message.bytes': String(cap) });
    const beyond = String(cap + 2 ** 17);
    // The broker refuses the garbled value, as a service refuses one above its cap.
    await using capped = tapped(url, {
      request(bytes) {
        while (bytes.includes(beyond)) bytes.write('x', bytes.indexOf(beyond));
      },
    });
    await provision(capped, subscription);
    await provision(capped, subscription);
    await publish(capped, subscription.source, { body: 'bad'.padEnd(cap - 2000) });
    await (await watch(capped, subscription)).stopAfter(2);
    expect(await counts(capped, subscription)).toMatchObject({ deadLetters: 1 });
  });

  it('and consumers work without the topics that are optional, with one warning for each thing that is lost', async () => {
    const subscription = await on();
    const optional = (await bare.admin.listTopics()).filter((name) => name.startsWith(topicOf(subscription, 'retry-')));
    await Promise.all([...optional, topicOf(subscription, 'positions')].map((name) => bare.delete(name)));
    expect(await doctor(broker, subscription)).toMatchObject([
      { severity: 'warning', problem: expect.stringContaining('wait in memory') },
      { severity: 'warning', problem: expect.stringContaining('position is lost') },
    ]);
    await publish(broker, subscription.source, { body: 'later', delay: '2s' });
    const { errors, stopAfter } = await watch(broker, subscription);
    expect([await stopAfter(1), errors]).toEqual([['later'], []]);
  });

  it('give the lock to one of many that claim it at once', async () => {
    const subscription = await on();
    const { runtime, route } = bind(broker, subscription);
    const signal = AbortSignal.timeout(150_000);
    for (const _round of numbered(3)) {
      const claims = await Promise.all(numbered(6).map(() => runtime.driver.lock(route, signal)));
      const [lock, ...others] = claims.filter(Boolean);
      expect(others).toEqual([]);
      expect(await lock.renew(signal)).toBe(true);
      await lock.release(signal);
      expect(await lock.renew(signal)).toBe(false);
    }
    expect(await bare.read(topicOf(subscription, 'dlt-removed'))).toEqual([]);
  });

  it('cancel the last of more waiting retries than a commit can list', async () => {
    const policy = { attempts: 2, backoff: fixed('1h'), maxDelay: '1h', otherwise: 'retry' } as const;
    const subscription = await on({ policy });
    const total = 20_500;
    await publish(broker, subscription.source, bodies(numbered(total).map((text) => `bad ${text}`)));
    await (await watch(broker, subscription, { concurrency: 500 })).stopAfter(total);
    const where = ({ body }: { body: Uint8Array }) => String(Buffer.from(body)) === `bad ${total - 1}`;
    expect(await retries(broker, subscription).cancel({ where })).toMatchObject({ moved: 1, complete: true });
    expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: total - 1, deadLetters: 1 });
    expect(await listed(broker, subscription)).toHaveLength(1);
  });
});

it('frees what it has fetched at each rebalance', async () => {
  setFlagsFromString('--expose-gc');
  const heldBytes = () => {
    for (const _ of numbered(3)) runInNewContext('gc')();
    return process.memoryUsage().arrayBuffers;
  };
  const subscription = await on();
  await publish(broker, subscription.source, bodies(numbered(40).map((text) => text.padEnd(50_000))));
  let fetchedBytes = 0;
  await using counting = tapped(url, { answer: ({ length }) => (fetchedBytes += length) });
  const { consumer } = await watch(counting, subscription, { lease: '4s', concurrency: 1 });
  onTestFinished(() => consumer.stop());
  consumer.pause();
  await publish(broker, subscription.source, bodies(numbered(100).map((text) => text.padEnd(50_000))));
  const sibling = await on({ group: subscription.group });
  const before = heldBytes();
  for (const _ of numbered(3)) {
    const seen = fetchedBytes;
    await (await watch(broker, sibling)).consumer.stop();
    await until(() => fetchedBytes > seen + 1e6);
  }
  expect(heldBytes() - before).toBeLessThan(3e6);
});
