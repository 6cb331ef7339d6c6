// An ordered consumer takes several messages of a queue in one poll.
import { setTimeout as sleep } from 'node:timers/promises';
import { doctor, provision } from '@redeliver/core';
import { bind } from '@redeliver/core/internal';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { bareRocketMq } from './bare.ts';
import { nameOf, unique, watch } from './fixture.ts';

const url = inject('brokers').rocketmq;
const broker = rocketmq({ url, queues: 1 });
const bare = await bareRocketMq(url);
afterAll(() => broker.close().finally(bare.close));

const POP = 200_050;
const bodies = numbered(100);

/** Consumers of one queue with a backlog. `batched` has the messages that were not the first of their poll. */
async function withBacklog() {
  const subscription = unique({}, { ordering: 'key' });
  await provision(broker, subscription);
  await bare.send(
    subscription.source,
    bodies.map((body) => ({ body: Buffer.from(body), group: `key-${body}` })),
  );
  const seen = { runs: [], batched: [] };
  const start = (lease, work = async () => {}) =>
    watch(broker, subscription, {
      lease,
      handle(message) {
        const [firstOffset, , , , , , , offset] = message.raw.getSystemProperties().getReceiptHandle().split(' ');
        seen.runs.push(message.text());
        if (offset !== firstOffset) seen.batched.push(message.text());
        return work();
      },
    });
  return { subscription, start, ...seen };
}

describe.concurrent('ordered RocketMQ', () => {
  it('hands the rest of a batch to the next consumer on a stop, and repeats nothing', async () => {
    const { start, runs, batched } = await withBacklog();
    let stopped: Promise<void>;
    // With such a lease, a message that was not released would not come back in time.
    const { consumer } = await start('1h', async () => {
      if (batched.length === 3) stopped ??= consumer.stop();
    });
    await until(() => stopped !== undefined);
    await stopped;
    const { errors } = await start('1h');
    await until(() => runs.length >= bodies.length);
    expect([runs, errors]).toEqual([bodies, []]);
  });

  it('keeps a batch from other consumers while one of its messages takes longer than the lease', async () => {
    const { start, runs, batched } = await withBacklog();
    let slow: Promise<void>;
    const first = await start('10s', async () => {
      if (batched.length === 0 || slow) return;
      slow = sleep(14_000);
      await slow;
    });
    await until(() => slow !== undefined);
    const second = await start('10s');
    await until(() => runs.length >= bodies.length);
    expect([runs, first.errors, second.errors]).toEqual([bodies, [], []]);
  });

  it("polls one at a time where the group's limit could dead-letter a batch untried", async () => {
    const { subscription, start, runs, batched } = await withBacklog();
    const limit = (retryMaxTimes) =>
      bare.ask(200, {}, JSON.stringify({ groupName: subscription.group, retryMaxTimes, consumeMessageOrderly: true }));
    // By way of a limit that is too low, which shows when the proxy has seen a change.
    await limit(0);
    await until(async () => (await doctor(broker, subscription)).length > 0);
    await limit(1000);
    await until(async () => (await doctor(broker, subscription)).length === 0);
    await start('30s');
    await until(() => runs.length >= bodies.length);
    expect([runs, batched]).toEqual([bodies, []]);
  });

  it('dead-letters a message that keeps coming back, where there are no crash markers', async () => {
    const { subscription, start, runs } = await withBacklog();
    const notes = nameOf(subscription, 'marks');
    await bare.deleteTopic(notes);
    await until(async () => !(await bare.isRouted(notes)));
    const { group: consumerGroup, source: topic } = subscription;
    const pop = { consumerGroup, topic, queueId: 0, maxMsgNums: 1, invisibleTime: 1, pollTime: 0, order: true };
    for (let left = bind(broker, subscription).route.deliveryLimit; left > 0; ) {
      if ((await bare.ask(POP, { ...pop, initMode: 0, bornTime: Date.now() })).code === 0) left--;
    }
    await start('30s');
    await until(() => runs.length >= bodies.length - 1);
    expect(runs).toEqual(bodies.slice(1));
    expect((await listed(broker, subscription)).map((letter) => letter.text())).toEqual(['0']);
  });
});
