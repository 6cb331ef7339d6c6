import { setTimeout as delay } from 'node:timers/promises';
import { definePolicy, fixed, provision, publish } from '@redeliver/core';
import { expect } from 'vitest';
import type { Handler } from '../group.ts';
import { byName, fail } from '../handlers.ts';
import { each, numbered, upTo } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';
import { SMALL_POLICY } from '../trial.ts';

export const attemptsAreExact: Scenarios = {
  async 'runs exactly 200 attempts with no delay, for two neighbours that fail together'(trial) {
    const attempts = 200;
    const group = await trial.subscribe({ attempts, backoff: fixed(0) });
    const names = numbered('hopeless', 2);
    // One key puts them side by side where a broker has partitions.
    await publish(
      trial.broker,
      group.subscription.source,
      names.map((body) => ({ body, key: 'same' })),
    );
    await group.consume(fail);
    await group.ended(names.length, attempts * 1000);

    expect(group.attempts()).toEqual(each(names, upTo(attempts)));
    expect(await group.failures()).toMatchObject(each(names, { reason: 'exhausted', attempts }));
    expect(await group.deadNames()).toEqual(names);
  },

  async 'keeps the count when the consumer restarts between attempts'(trial) {
    const group = await trial.subscribe({ backoff: fixed('1s') });
    await group.publish(['hopeless']);
    for (const attempt of upTo(3)) {
      const broker = trial.connect();
      await group.consume(fail, { broker });
      await group.started('hopeless', attempt);
      await broker.close();
    }
    await group.ended(1);

    expect(group.attempts()).toEqual({ hopeless: [1, 2, 3] });
    group.expectWaits('hopeless', [1000, 1000]);
    expect(await group.deadNames()).toEqual(['hopeless']);
    expect(await group.failures()).toMatchObject({ hopeless: { reason: 'exhausted', attempts: 3 } });
  },

  async 'spends no attempt on what it has read ahead when it pauses or stops'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const names = numbered('hopeless', 40);
    const slowly: Handler = () => delay(30).then(fail);
    const runMore = (target = Math.min(group.runs.length + 4, 2 * names.length)) =>
      trial.until(`${target} runs have started`, () => group.runs.length >= target);
    await group.publish(names);
    for (const _restart of upTo(2)) {
      const consumer = await group.consume(slowly, { concurrency: 2 });
      for (const _pause of upTo(2)) {
        await runMore();
        await consumer.pause();
        await delay(300);
        consumer.resume();
      }
      await runMore();
      await consumer.stop();
    }
    await group.consume(fail);
    await group.ended(names.length);

    expect(group.attempts()).toEqual(each(names, [1, 2]));
    expect(await group.failures()).toMatchObject(each(names, { reason: 'exhausted', attempts: 2 }));
  },

  async 'takes nothing that is published during a pause, until it resumes'(trial) {
    const group = await trial.subscribe({ attempts: 1 });
    const consumer = await group.consume(byName);
    await consumer.pause();
    await group.publish(['healthy', 'hopeless']);
    await delay(2000);
    expect(group.runs).toEqual([]);
    consumer.resume();
    await group.ended(2);

    expect(group.attempts()).toEqual({ healthy: [1], hopeless: [1] });
  },

  async 'repeats nothing when a second consumer joins and leaves, under load and during a backoff'(trial) {
    const group = await trial.subscribe({ backoff: fixed('4s'), maxDelay: '4s' });
    const handler: Handler = (...run) => delay(50).then(() => byName(...run));
    const waiting = numbered('once', 10);
    await group.consume(handler);
    await group.publish(waiting);
    await group.emitted('retry', waiting.length);

    const healthy: string[] = [];
    let visited = false;
    async function feed(): Promise<void> {
      while (!visited) {
        const names = numbered(`healthy${healthy.length}`, 5);
        healthy.push(...names);
        await Promise.all([group.publish(names), delay(250)]);
      }
    }
    async function visit(): Promise<void> {
      const broker = trial.connect();
      await group.consume(handler, { broker });
      await delay(1000);
      await broker.close();
    }
    await Promise.all([feed(), visit().finally(() => (visited = true))]);
    await group.ended(waiting.length + healthy.length);

    expect(group.attempts()).toEqual({ ...each(waiting, [1, 2]), ...each(healthy, [1]) });
    for (const name of waiting) group.expectWaits(name, [4000]);
  },

  async 'leaves no retry behind when a deploy changes the policy'(trial) {
    const group = await trial.subscribe({ backoff: fixed('5s'), maxDelay: '5s' });
    const policy = definePolicy({ ...SMALL_POLICY, attempts: 4, backoff: fixed('2s'), maxDelay: '2s' });
    const [before, during] = [numbered('before', 10), numbered('during', 20)];
    const failOnce: Handler = (_name, { attempt }) => attempt === 1 && fail();
    const old = await group.consume(failOnce);
    await group.publish(before);
    await group.emitted('retry', before.length);

    const broker = trial.connect();
    await provision(broker, { ...group.subscription, policy });
    await group.consume(failOnce, { broker, policy });
    await group.publish(during);
    await group.emitted('retry', before.length + during.length);
    await old.stop();
    await group.ended(before.length + during.length);

    expect(group.attempts()).toEqual(each([...before, ...during], [1, 2]));
    for (const name of before) group.expectWaits(name, [5000]);
    for (const name of during) group.expectWaits(name, [2000]);
  },

  async 'gives a fresh budget to a dead letter that a plain copy brings back'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    await group.publish(['hopeless']);
    await group.consume(fail);
    await group.ended(1);
    await trial.harness.bare.copyBack(group.subscription);
    await group.ended(2);

    expect(group.attempts()).toEqual({ hopeless: [1, 2, 1, 2] });
  },
};
