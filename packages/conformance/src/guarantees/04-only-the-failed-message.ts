import { fixed, migrate, provision, publish } from '@redeliver/core';
import { expect } from 'vitest';
import { byName, refuse, succeed } from '../handlers.ts';
import { each, numbered } from '../messages.ts';
import { expectRefusal } from '../refusal.ts';
import type { Scenarios } from '../scenario.ts';

export const onlyTheFailedMessage: Scenarios = {
  async 'retries and dead-letters one message of a producer batch, and none of the others'(trial) {
    const group = await trial.subscribe();
    const healthy = numbered('healthy', 9);
    await group.publish(healthy.toSpliced(4, 0, 'hopeless'));
    await group.consume(byName);
    await group.ended(10);

    expect(group.attempts()).toEqual({ ...each(healthy, [1]), hopeless: [1, 2, 3] });
    expect(await group.deadNames()).toEqual(['hopeless']);
  },

  async "shows one group neither another's retries nor its redrive, or refuses a second group"(trial) {
    const failing = await trial.subscribe();
    const second = { ...failing.subscription, group: `${failing.subscription.group}-b` };
    if (!trial.harness.fanOut) {
      await expectRefusal(() => provision(trial.broker, second), ['SOURCE_TAKEN'], failing.subscription.group);
      await expectRefusal(() => trial.watch(second).consume(succeed), ['SOURCE_TAKEN', 'NOT_PROVISIONED']);
      return;
    }
    await provision(trial.broker, second);
    const other = trial.watch(second);
    await Promise.all([failing.consume(byName), other.consume(succeed)]);
    await publish(trial.broker, second.source, { body: 'hopeless' });
    await failing.ended(1);
    expect(await other.deadLetters.count()).toBe(0);
    await failing.deadLetters.redrive();
    await failing.ended(2);
    await failing.publish(['last']);
    await other.ended(2);

    expect(failing.attempts().hopeless).toEqual([1, 2, 3, 1, 2, 3]);
    expect(other.attempts(), 'runs of the other group').toEqual({ hopeless: [1], last: [1] });
    expect(await other.deadNames()).toEqual([]);
  },

  async 'migrates a backlog, a waiting retry and a dead letter to their group alone, with their state'(trial) {
    const { broker, harness } = trial;
    const old = await trial.subscribe({ attempts: 2, backoff: fixed('4s'), maxDelay: '4s' });
    const { subscription } = old;
    const moved = trial.watch({ ...subscription, source: trial.describe().source });
    const other = trial.watch({ ...moved.subscription, group: `${subscription.group}-b` });
    for (const group of harness.fanOut ? [moved, other] : [moved]) await provision(broker, group.subscription);
    await old.publish(['hopeless', 'refused']);
    const consumer = await old.consume(byName);
    await Promise.all([old.started('hopeless'), old.started('refused')]);
    await consumer.stop();
    await old.publish(['healthy']);

    const to = { broker, source: moved.subscription.source };
    expect(await migrate({ from: broker, to, subscription, follow: true })).toMatchObject({
      failed: 0,
      complete: true,
    });
    await moved.consume(byName);
    await moved.succeeded(['healthy']);
    await moved.expectDead(['hopeless', 'refused']);

    const [first, second, ...more] = [...old.runsOf('hopeless'), ...moved.runsOf('hopeless')];
    expect([second?.attempt, more]).toEqual([2, []]);
    expect(Number(second?.startedAt) - Number(first?.endedAt)).toBeGreaterThanOrEqual(4000);
    expect(await moved.failures()).toMatchObject({ hopeless: { attempts: 2 }, refused: { reason: 'non-retryable' } });
    expect(await old.list()).toEqual([]);
    if (!harness.fanOut) return;
    await other.consume(succeed);
    await other.publish(['last']);
    await other.ended(1);
    expect(other.attempts()).toEqual({ last: [1] });
  },

  async 'redrives no more than its limit, says that it is incomplete, and moves each letter once'(trial) {
    const group = await trial.subscribe();
    const names = numbered('order', 11);
    let repaired = false;
    await group.publish(names);
    await group.consume(() => repaired || refuse());
    await group.ended(11);
    repaired = true;
    expect(Object.keys(await group.failures()).sort()).toEqual(names);
    expect(await group.deadLetters.count()).toBe(11);

    expect(await group.deadLetters.redrive({ limit: 10 })).toMatchObject({ moved: 10, failed: 0, complete: false });
    await group.ended(21);
    expect(Object.keys(await group.failures())).toEqual(names.filter((name) => group.runsOf(name).length === 1));

    expect(await group.deadLetters.redrive()).toMatchObject({ moved: 1, failed: 0, complete: true });
    expect(await group.deadLetters.redrive()).toMatchObject({ moved: 0, failed: 0, complete: true });
    await group.ended(22);
    expect(group.attempts()).toEqual(each(names, [1, 1]));
    expect(await group.list()).toEqual([]);
    expect(await group.deadLetters.count()).toBe(0);
  },
};
