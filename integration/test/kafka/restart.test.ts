// Every lease here is far longer than a test, so a test that had to wait for a session to end would time out.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fixed, provision, type Subscription } from '@redeliver/core';
import { type KafkaOptions, kafka } from '@redeliver/kafka';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { until } from '../fixture.ts';
import { Bare } from './bare.ts';
import { topicOf, unique, values, watch } from './fixture.ts';

const url = inject('brokers').kafka;
const broker = kafka(url);
const bare = await Bare.connect(url);
afterAll(() => Promise.all([broker.close(), bare.close()]));

const lease = '20m';

async function on(partitions = 1) {
  const subscription = unique();
  await bare.create(subscription.source, partitions);
  await provision(broker, subscription);
  return subscription;
}

function spawn({ source, group }: Subscription, options: KafkaOptions, onOtherHost = false) {
  const subscription = { source, group, lease };
  const job = JSON.stringify({ options: { url, ...options }, subscription, onOtherHost });
  return fork(new URL('child-consumer.mjs', import.meta.url), [job]);
}

async function runAndKill(subscription: Subscription, options: KafkaOptions = {}) {
  using child = spawn(subscription, options);
  await Promise.all([once(child, 'message'), bare.send(subscription.source, values(['before']))]);
  child.kill('SIGKILL');
  await once(child, 'exit');
}

const membersOf = async ({ group }: Subscription) => (await bare.admin.describeGroups([group])).groups[0]?.members;
/** Waits for a stable group of so many members. */
const assignedTo = (count: number, subscription: Subscription) =>
  until(async () => (await membersOf(subscription))?.filter((each) => each.memberAssignment.length).length === count);
const sendToBoth = ({ source }: Subscription) =>
  bare.send(
    source,
    [0, 1].map((partition) => ({ value: 'x', partition })),
  );

describe.concurrent('a consumer that starts after a kill', () => {
  it.each([{}, { instanceId: 'billing-0' }])('takes the place of the dead one, with options %j', async (options) => {
    const subscription = await on();
    await runAndKill(subscription, options);
    await using restarted = kafka({ url, ...options });
    const { consumer, errors, texts } = await watch(restarted, subscription, { lease });
    await bare.send(subscription.source, values(['after']));
    await until(() => texts().includes('after'));
    expect([errors, (await membersOf(subscription))?.length]).toEqual([[], 1]);

    await consumer.stop();
    expect(await membersOf(subscription)).toEqual([]);
  });

  it('reads a tier that the dead one did not have', async () => {
    const before = await on();
    await runAndKill(before);
    const after = { ...before, policy: { attempts: 2, backoff: fixed('3s'), maxDelay: '3s', otherwise: 'retry' } };
    await provision(broker, after);
    const { consumer, texts } = await watch(broker, after, { lease });
    await bare.send(topicOf(after, 'retry-3s'), values(['waiting']));
    await until(() => texts().includes('waiting'));
    await consumer.stop();
  });
});

describe.concurrent('live consumers', () => {
  it.each([{}, { instanceId: 'same' }])('on one host never replace each other, with options %j', async (options) => {
    const subscription = await on(2);
    await using shared = kafka({ url, ...options });
    const first = await watch(shared, subscription, { lease });
    const second = await watch(shared, subscription, { lease });
    await assignedTo(2, subscription);
    await sendToBoth(subscription);
    await until(() => first.messages.length === 1 && second.messages.length === 1);
    expect([first.errors, second.errors]).toEqual([[], []]);
  });

  it('that share an instanceId on two hosts both go on, and the replaced one says why', async () => {
    const subscription = await on(2);
    await using named = kafka({ url, instanceId: 'same' });
    const { errors, messages } = await watch(named, subscription, { lease });
    await assignedTo(1, subscription);
    using twin = spawn(subscription, { instanceId: 'same' }, true);
    await until(() => errors.some(({ message }) => message.includes('an instanceId of its own')));
    await assignedTo(2, subscription);
    await Promise.all([once(twin, 'message'), sendToBoth(subscription), until(() => messages.length === 1)]);
  });
});
