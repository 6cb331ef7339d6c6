import { setTimeout as delay } from 'node:timers/promises';
import { fixed, plan, RetryableError, steps } from '@redeliver/core';
import { expect } from 'vitest';
import type { Handler } from '../group.ts';
import { byName, fail } from '../handlers.ts';
import { each, numbered, upTo } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

const MINUTE_MS = 60_000;

/** Added to the plan's lateness, which holds only on a machine that has time. Benchmarks check the real figure. */
const SLACK_MS = 30_000;

export const neverEarly: Scenarios = {
  async 'waits out each step of a backoff, and no longer than the plan says'(trial) {
    const waitsMs = [300, 1000, 2700];
    const group = await trial.subscribe({ attempts: 4, backoff: steps(300, 1000, 2700), maxDelay: '3s' });
    const names = numbered('hopeless', 10);
    await group.publish(names);
    await group.consume(fail);
    await group.ended(names.length);

    for (const name of names) group.expectWaits(name, waitsMs);
    expect(group.events.retry).toHaveLength(names.length * waitsMs.length);
    for (const { id, attempt, delayMs, dueAt } of group.events.retry) {
      const next = group.runs.find((run) => run.id === id && run.attempt === attempt + 1);
      expect(delayMs).toBe(waitsMs[attempt - 1]);
      expect(next?.startedAt).toBeGreaterThanOrEqual(dueAt);
      expect(next?.startedAt).toBeLessThan(dueAt + group.plan.latenessMs + SLACK_MS);
    }
  },

  async 'runs a short wait and new messages past long waits, which the broker holds'(trial) {
    const { limits } = plan(trial.broker, trial.describe());
    // Past the caps of 15 minutes and 12 hours that brokers put on their own delays.
    const longestMs = Math.min(13 * 60 * MINUTE_MS, limits.waitMs);
    const long = {
      hours: longestMs,
      minutes: Math.min(20 * MINUTE_MS, longestMs),
      few: Math.min(4 * MINUTE_MS, longestMs),
    };
    const waitsMs: Record<string, number> = { ...long, second: 1000 };
    const group = await trial.subscribe({ attempts: 2, maxDelay: longestMs });
    const handler: Handler = (name, { attempt }) => {
      const after = waitsMs[name];
      if (after && attempt === 1) throw new RetryableError('busy', { after });
    };
    const broker = trial.connect();
    await group.consume(handler, { broker, concurrency: 1 });
    await group.publish(Object.keys(long));
    await group.emitted('retry', 3);
    await group.publish(['second', 'healthy']);
    await group.emitted('handled', 2);
    await broker.close();

    // A wait that lived in the first consumer would come back to the second.
    await group.consume(handler, { concurrency: 1 });
    await group.publish(['later']);
    await group.emitted('handled', 3);
    await delay(1000);
    expect(group.attempts()).toEqual({ ...each([...Object.keys(long), 'healthy', 'later'], [1]), second: [1, 2] });
    group.expectWaits('second', [1000]);
    await group.onBroker('three are waiting', async () => (await group.unsettled()) >= 3);
  },

  async 'spreads a burst of failures with jitter, and only by lengthening'(trial) {
    const group = await trial.subscribe({ backoff: fixed('2s'), jitter: 1, maxDelay: '4s' });
    const names = numbered('once', 60);
    await group.publish(names);
    await group.consume(byName, { concurrency: names.length });
    await group.ended(names.length);

    const delaysMs = group.events.retry.map(({ delayMs }) => delayMs);
    expect(Math.min(...delaysMs)).toBeGreaterThanOrEqual(2000);
    expect(Math.max(...delaysMs)).toBeLessThanOrEqual(4000);
    expect(Math.max(...delaysMs) - Math.min(...delaysMs)).toBeGreaterThan(1000);
    for (const { id, delayMs } of group.events.retry) {
      group.expectWaits(String(group.runs.findLast((run) => run.id === id)?.name), [delayMs]);
    }
  },

  async 'gives up at the first failure after giveUpAfter, and not before'(trial) {
    const group = await trial.subscribe({ attempts: 100, backoff: fixed('1s'), giveUpAfter: '3s' });
    await group.consume(fail);
    const before = Date.now();
    await group.publish(['hopeless']);
    await group.ended(1);

    expect(group.attempts()).toEqual({ hopeless: upTo(group.runs.length) });
    expect(group.runs.length).toBeLessThanOrEqual(4);
    expect(group.events['dead-letter'][0]?.failure.failedAt).toBeGreaterThanOrEqual(before + 3000);
    expect(await group.failures()).toMatchObject({ hopeless: { reason: 'expired', attempts: group.runs.length } });
  },
};
