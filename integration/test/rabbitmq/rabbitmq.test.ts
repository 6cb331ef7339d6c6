import { once } from 'node:events';
import { consume, counts, deadLetters, doctor, fixed, migrate, provision, publish } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { rabbitmq } from '@redeliver/rabbitmq';
import { describe, expect, it } from 'vitest';
import { QueueReader } from '../../../packages/rabbitmq/src/protocol/queue-reader.ts';
import { listed, numbered, record, until } from '../fixture.ts';
import { BareRabbit } from './bare.ts';
import { unique } from './fixture.ts';
import { deadOf, queueOf } from './harness.ts';
import { bare, broker, declare, holds, provisioned, url } from './shared-broker.ts';

describe.concurrent('publishing', () => {
  it('fails a message that no group takes, and stores its batch-mates once', async () => {
    const subscription = await provisioned({}, { filter: 'order.*' });
    const subjects = ['order.placed', 'user.joined', 'order.paid'];
    await expect(
      publish(
        broker,
        subscription.source,
        subjects.map((subject) => ({ subject, body: subject })),
      ),
    ).rejects.toMatchObject({ code: 'NOT_PROVISIONED', failed: [{ index: 1 }] });
    expect(await bare.ready(queueOf(subscription))).toBe(2);
  });

  it('fails only the messages for an exchange that is missing, until it is there', async () => {
    const [present, absent] = [await provisioned(), unique()];
    const results = await Promise.allSettled(
      [absent, present].map(({ source }) => publish(broker, source, { body: 'a' })),
    );
    expect(results).toMatchObject([{ reason: { code: 'NOT_PROVISIONED' } }, { status: 'fulfilled' }]);
    await provision(broker, absent);
    await publish(broker, absent.source, { body: 'b' });
    expect(await bare.peek(queueOf(absent))).toMatchObject([
      { properties: { deliveryMode: 2, messageId: expect.any(String) } },
    ]);
  });

  it('gives other groups one copy when one group’s queue is full', async () => {
    const subscription = await provisioned();
    const full = `${subscription.source}.full`;
    await declare(full, { 'x-max-length': 0, 'x-overflow': 'reject-publish' });
    await bare.on((channel) => channel.bindQueue(full, subscription.source, '#'));
    await expect(publish(broker, subscription.source, { body: 'a' })).rejects.toThrow('is full or down');
    await holds(queueOf(subscription), 1);
  });

  it.for(['an exchange', 'a queue'])('stores overlapping calls in their order, through %s', async (kind) => {
    const subscription = kind === 'a queue' ? unique() : await provisioned();
    const { source } = subscription;
    if (kind === 'a queue') await declare(source);
    // Some calls need several writes, some several rounds of confirms, and one body a channel of its own.
    let next = 0;
    const calls = [60, 60, 350, 1, 1200, 60, 1, 60, 250, 1].map((count, call) =>
      numbered(count).map(() => ({ id: String(next++), body: Buffer.alloc(call === 6 ? 1_100_000 : 1) })),
    );
    await using fresh = rabbitmq(url);
    await Promise.all(calls.map((messages) => publish(fresh, source, messages)));
    const stored = await bare.peek(kind === 'a queue' ? source : queueOf(subscription));
    expect(stored.map(({ properties }) => properties.messageId)).toEqual(numbered(next));
  });

  it('refuses oversized headers alone', async () => {
    const subscription = await provisioned();
    const messages = [{ body: 'a' }, { body: 'b', headers: { big: 'x'.repeat(70_000) } }, { body: 'c' }];
    await expect(publish(broker, subscription.source, messages)).rejects.toMatchObject({
      code: 'MESSAGE_TOO_LARGE',
      failed: [{ index: 1 }],
    });
    expect(await bare.ready(queueOf(subscription))).toBe(2);
  });
});

describe.concurrent('retries', () => {
  it('waits in the broker, and is not hurried or dropped by the message’s expiration', async () => {
    const subscription = await provisioned({ backoff: fixed('1s') });
    const { consumer, runs } = await record(broker, subscription);
    await bare.send(subscription.source, [{ body: 'bad', expiration: '900' }]);
    await holds(deadOf(subscription), 1);
    await consumer.stop();
    expect(runs[1].at - runs[0].at).toBeGreaterThanOrEqual(1000);
    expect((await bare.peek(deadOf(subscription)))[0].properties.expiration).toBeUndefined();
  });

  it('serves a due retry before the backlog', async () => {
    const subscription = await provisioned();
    await bare.send(
      subscription.source,
      ['bad', ...numbered(3000)].map((body) => ({ body })),
    );
    let [done, doneBeforeRetry] = [0, -1];
    await using _ = await consume(broker, {
      ...subscription,
      concurrency: 1,
      async handle(message, { attempt }) {
        if (message.text() === 'bad' && attempt === 1) throw new Error('no good');
        if (attempt === 2) doneBeforeRetry = done;
        await new Promise((resolve) => setTimeout(resolve, 10, done++));
      },
    });
    await until(() => doneBeforeRetry >= 0);
    expect(doneBeforeRetry).toBeLessThan(2000);
    // Nor has so slow a handler taken the backlog from other consumers.
    expect(await bare.ready(queueOf(subscription))).toBeGreaterThan(3000 - done - 200);
  });

  it.for([3, 200_000])('keeps properties that are not UTF-8, beside a body of %i bytes', async (size) => {
    const subscription = await provisioned();
    const bytes = { correlationId: Buffer.alloc(200, 0xfe), messageId: Buffer.from('80ff0001c3', 'hex') };
    const texts = { correlationId: 'c'.repeat(200), messageId: 'mmmmm' };
    // amqplib knows only text, so the bytes are swapped in and looked for on the socket.
    const other = await BareRabbit.connect(url);
    const { stream } = (await other.channel()).connection;
    const write = stream.write.bind(stream);
    stream.write = (frames: Buffer) => {
      for (const [name, text] of Object.entries(texts)) {
        if (frames.includes(text)) frames.set(bytes[name], frames.indexOf(text));
      }
      return write(frames);
    };
    await other.send(subscription.source, [{ body: 'bad'.padEnd(size), ...texts, timestamp: 1, appId: '\ufffd' }]);

    const { consumer, runs } = await record(broker, subscription);
    await holds(deadOf(subscription), 1);
    await deadLetters(broker, subscription).redrive();
    await until(() => runs.length === 4);
    await consumer.stop();
    await holds(deadOf(subscription), 1);
    const read = [];
    stream.on('data', (chunk) => read.push(chunk));
    expect(await other.peek(deadOf(subscription))).toMatchObject([{ properties: { appId: '\ufffd' } }]);
    await other.close();
    expect(Object.values(bytes).map((each) => Buffer.concat(read).includes(each))).toEqual([true, true]);
    await holds(deadOf(subscription), 1);
    expect(await listed(broker, subscription)).toMatchObject([{ id: '80ff0001c3' }]);

    // The broker returns a copy that has no queue, and that must be recognised by such an id too.
    await bare.on(async (channel) => {
      for (const suffix of ['', ':retry']) await channel.deleteQueue(queueOf(subscription) + suffix);
    });
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 0, complete: false });
    await holds(deadOf(subscription), 1);
  });

  it('keeps every bit and the type of numbers in headers, whatever the handler does to raw', async () => {
    const subscription = await provisioned();
    const headers = {
      id: { '!': 'long', value: 2n ** 53n + 1n },
      small: { '!': 'long', value: 5 },
      nested: [{ '!': 'float', value: 1 }],
    };
    await bare.send(subscription.source, [{ body: 'bad', headers, appId: 'shop' }]);
    const seen = [];
    const { consumer } = await record(broker, subscription, {
      handle({ raw, headers }) {
        seen.push(headers);
        raw.properties.headers.nested.length = 0;
        raw.properties.appId = raw.fields.deliveryTag = undefined;
        throw new Error('no good');
      },
    });
    await holds(deadOf(subscription), 1);
    await consumer.stop();
    expect(seen).toEqual(new Array(2).fill({ id: '9007199254740993', small: 5, nested: [1] }));

    // amqplib decodes no widths, so the bytes on the socket are the witness.
    const frames = [];
    await bare.on(async (channel) => {
      channel.connection.stream.on('data', (chunk) => frames.push(chunk));
      expect((await channel.get(deadOf(subscription))).properties.appId).toBe('shop');
    });
    for (const field of ['\x02idl\0\x20\0\0\0\0\0\x01', '\x05smalll\0\0\0\0\0\0\0\x05', 'A\0\0\0\x05f\x3f\x80\0\0']) {
      expect(Buffer.concat(frames).includes(field, 0, 'latin1')).toBe(true);
    }
  });

  it('takes a copied delivery count for no crash', async () => {
    const subscription = await provisioned();
    await bare.send(subscription.source, [
      { body: 'good', headers: { 'x-delivery-count': 900, 'x-death': 'nonsense' } },
    ]);
    const { consumer, runs } = await record(broker, subscription);
    await until(() => runs.length > 0);
    await consumer.stop();
    expect(runs).toMatchObject([{ attempt: 1 }]);
    expect(runs[0].headers).toEqual({});
  });

  it('counts and migrates retries that a longer policy parked', async () => {
    const long = await provisioned({ backoff: fixed('100s'), maxDelay: '100s' });
    await bare.send(long.source, [{ body: 'bad' }]);
    const { consumer } = await record(broker, long);
    await holds(`${queueOf(long)}:wait:64s`, 1);
    await consumer.stop();
    const short = { ...long, policy: unique().policy };
    expect(await counts(broker, short)).toEqual({ backlog: 0, waiting: 1, deadLetters: 0 });

    await using to = memory();
    await provision(to, short);
    expect(await migrate({ from: broker, to, subscription: short })).toMatchObject({ moved: 1, complete: true });
  });

  it('sends a burst of acks, though the message before them stays open', async () => {
    const queue = unique().source;
    await declare(queue);
    await bare.send(
      '',
      numbered(400).map((body) => ({ body, routingKey: queue })),
    );
    await bare.on(async (channel) => {
      const tags = [];
      const reader = new QueueReader(channel, queue, {
        delivered: ({ fields }) => tags.push(fields.deliveryTag),
        cancelled() {},
      });
      await reader.consume(300);
      await until(() => tags.length === 300);
      for (const tag of tags.slice(1, 51)) reader.ack(tag);
      // The broker sends one more for each ack that it gets.
      await until(() => tags.length === 350);
    });
    await holds(queue, 350);
    expect(String((await bare.peek(queue))[0].content)).toBe('0');
  });

  it('resumes after its queue has been deleted and provisioned again', async () => {
    const subscription = await provisioned();
    const { consumer, runs, errors } = await record(broker, subscription);
    await bare.on((channel) => channel.deleteQueue(queueOf(subscription)));
    await until(() => errors.length > 0);
    await provision(broker, subscription);
    await publish(broker, subscription.source, { body: 'good' });
    await until(() => runs.length > 0);
    await consumer.stop();
  });
});

describe.concurrent('ordering', () => {
  it('hands a backlog longer than the prefetch from one consumer to the next, in order and once', async () => {
    const subscription = await provisioned({}, { ordering: 'key' });
    const bodies = numbered(1500);
    const handled = [];
    const start = (stopAt: number) =>
      consume(broker, {
        ...subscription,
        async handle(message, { signal }) {
          if (handled.length === stopAt) await once(signal, 'abort').then(() => signal.throwIfAborted());
          handled.push(message.text());
        },
      });
    const first = await start(100);
    await using _standby = await start(-1);
    await publish(
      broker,
      subscription.source,
      bodies.map((body) => ({ body, key: 'k' })),
    );
    await until(() => handled.length === 100);
    await first.stop({ drain: 0 });
    await until(() => handled.length >= bodies.length);
    expect(handled).toEqual(bodies);
  });
});

describe.concurrent('an existing topology', () => {
  /** A topic exchange with two classic queues, which share a dead-letter exchange and its queue. */
  async function legacy() {
    const { source, ...rest } = unique();
    const [queue, other, dead] = ['billing', 'shipping', 'dead'].map((name) => `${source}.${name}`);
    await bare.on(async (channel) => {
      await channel.assertExchange(source, 'topic');
      await channel.assertExchange(dead, 'fanout');
      await channel.assertQueue(dead);
      await channel.bindQueue(dead, dead, '');
      for (const name of [queue, other]) {
        await channel.assertQueue(name, { deadLetterExchange: dead, deadLetterRoutingKey: 'dead' });
        await channel.bindQueue(name, source, 'order.*');
      }
    });
    const subscription = { ...rest, source, filter: 'order.*', names: { queue, deadLetters: dead } };
    await provision(broker, subscription);
    return { subscription, queue, other, dead };
  }

  it('retries from a classic queue with the first routing key, and only for its own group', async () => {
    const { subscription, other, dead } = await legacy();
    expect(await doctor(broker, subscription)).toMatchObject([{ code: 'NOT_CHECKED' }]);
    await bare.send(subscription.source, [{ body: 'bad', routingKey: 'order.placed' }]);
    const { consumer, runs } = await record(broker, subscription);
    await holds(dead, 1);
    await consumer.stop();
    expect(runs).toMatchObject([1, 2].map((attempt) => ({ attempt, subject: 'order.placed' })));
    expect(await bare.ready(other)).toBe(1);
  });

  it('reads x-death, and on a shared dead-letter queue touches only its own letters', async () => {
    const { subscription, queue, other, dead } = await legacy();
    await bare.send(subscription.source, [{ body: 'good', routingKey: 'order.paid' }]);
    for (const name of [other, queue]) await bare.on(async (channel) => channel.reject(await channel.get(name), false));
    await holds(dead, 2);
    expect(await listed(broker, subscription)).toMatchObject([
      { failure: { reason: 'broker', attempts: 1, error: { name: 'rejected' } } },
    ]);
    expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
    const { consumer, runs } = await record(broker, subscription);
    await until(() => runs.length > 0);
    await consumer.stop();
    expect(runs).toMatchObject([{ attempt: 1, subject: 'order.paid' }]);
    expect(await bare.peek(dead)).toMatchObject([{ properties: { headers: { 'x-first-death-queue': other } } }]);
  });

  it('finds what an adopted queue would drop', async () => {
    const subscription = unique();
    const queue = `${subscription.source}.lossy`;
    await declare(queue, { 'x-queue-type': 'quorum', 'x-delivery-limit': 2, 'x-message-ttl': 60_000 });
    await provision(broker, { ...subscription, names: { queue } });
    const findings = await doctor(broker, { ...subscription, names: { queue } });
    expect(findings.filter(({ problem }) => problem.includes(queue))).toMatchObject([
      { code: 'RETENTION_TOO_SHORT', problem: expect.stringContaining('1m') },
      { code: 'UNSAFE_TOPOLOGY', fix: expect.stringContaining('dead-letter-exchange') },
      { code: 'RECEIVE_LIMIT_TOO_LOW' },
    ]);
  });

  it('refuses an adopted queue that is missing, and creates nothing', async () => {
    const subscription = unique({}, { names: { queue: 'no-such-queue' } });
    await expect(provision(broker, subscription)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    expect(await bare.ready(deadOf(subscription))).toBeUndefined();
  });

  it('needs exact routing keys on a direct exchange', async () => {
    const subscription = unique();
    await bare.on((channel) => channel.assertExchange(subscription.source, 'direct'));
    await expect(provision(broker, subscription)).rejects.toMatchObject({ code: 'UNSUPPORTED' });
    await provision(broker, { ...subscription, filter: 'placed' });
    await publish(broker, subscription.source, { body: 'a', subject: 'placed' });
  });

  it('refuses ordering on a queue that was provisioned without it', async () => {
    const subscription = await provisioned();
    await expect(provision(broker, { ...subscription, ordering: 'key' })).rejects.toThrow('single active consumer');
  });

  it('refuses a wait queue that is missing, or that would lose retries', async () => {
    const subscription = await provisioned();
    const wait = `${queueOf(subscription)}:wait:1s`;
    await bare.on((channel) => channel.deleteQueue(wait));
    await expect(record(broker, subscription)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    await declare(wait, { 'x-message-ttl': 1000 });
    await expect(provision(broker, subscription)).rejects.toMatchObject({ code: 'UNSAFE_TOPOLOGY' });
  });
});

describe.concurrent('a source that is a plain queue', () => {
  it.for([false, true])('is published to, retried and redriven (named as adopted: %s)', async (named) => {
    const { source, ...rest } = unique();
    const subscription = { ...rest, source, names: named ? { queue: source } : {} };
    await declare(source);
    await bare.send('', [{ body: 'old', routingKey: source }]);
    await provision(broker, subscription);
    await publish(broker, source, { body: 'bad', subject: 'order.placed' });
    expect(await counts(broker, subscription)).toMatchObject({ backlog: 2 });
    expect(await doctor(broker, subscription)).toMatchObject([{ code: 'NOT_CHECKED' }]);
    await expect(bare.on((channel) => channel.checkExchange(source))).rejects.toMatchObject({ code: 404 });

    const { consumer, runs, attemptsOf } = await record(broker, subscription);
    await holds(deadOf(subscription), 1);
    await deadLetters(broker, subscription).redrive();
    await until(() => runs.length === 5);
    await consumer.stop();
    expect([attemptsOf('old'), attemptsOf('bad')]).toEqual([[1], [1, 2, 1, 2]]);
    for (const run of runs.filter(({ text }) => text === 'bad')) {
      expect([run.subject, run.headers]).toEqual(['order.placed', {}]);
    }
  });

  it('serves one group', async () => {
    const subscription = unique();
    await declare(subscription.source);
    await provision(broker, subscription);
    await expect(provision(broker, { ...subscription, group: 'shipping' })).rejects.toMatchObject({
      code: 'SOURCE_TAKEN',
    });
    await provision(broker, subscription);
  });

  it('is named by doctor when an exchange hides it', async () => {
    const subscription = await provisioned();
    await declare(subscription.source);
    expect(await doctor(broker, subscription)).toContainEqual(
      expect.objectContaining({ code: 'TOPOLOGY_DIFFERS', fix: expect.stringContaining('names.queue') }),
    );
  });
});
