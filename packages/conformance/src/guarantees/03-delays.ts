import { setTimeout as delay } from 'node:timers/promises';
import { fixed, publish, RetryableError } from '@redeliver/core';
import { expect } from 'vitest';
import { fail, succeed } from '../handlers.ts';
import { each } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

export const delays: Scenarios = {
  async 'runs a delayed message on time and as attempt 1, while others pass it'(trial) {
    // A policy that never retries must have somewhere to wait too.
    const group = await trial.subscribe({ attempts: 1 });
    const broker = trial.connect();
    await group.consume(succeed, { broker, concurrency: 1 });
    const dueAt = Date.now() + 3000;
    await publish(trial.broker, group.subscription.source, [
      { body: 'tomorrow', delay: '1d' },
      { body: 'delay', delay: '3s' },
      { body: 'at', at: new Date(dueAt) },
      { body: 'now' },
    ]);
    await group.emitted('handled');
    await broker.close();

    await group.consume(succeed, { concurrency: 1 });
    await group.succeeded(['delay', 'at', 'now']);
    expect(group.runsOf('tomorrow')).toEqual([]);
    for (const run of [...group.runsOf('delay'), ...group.runsOf('at')]) {
      expect(run.startedAt).toBeGreaterThanOrEqual(dueAt);
      expect(run.attempt).toBe(1);
    }
    await group.onBroker('one is waiting', async () => trial.harness.hidesHeld || (await group.unsettled()) >= 1);
  },

  async 'keeps a delayed message in its place among those of its key'(trial) {
    const group = await trial.subscribe({}, { ordering: 'key' });
    await group.consume(succeed);
    const dueAt = Date.now() + 2000;
    await publish(trial.broker, group.subscription.source, [
      { body: 'first', key: 'a', at: dueAt },
      { body: 'second', key: 'a' },
    ]);
    await group.ended(2);
    expect(group.runs.map(({ name }) => name)).toEqual(['first', 'second']);
    expect(group.runs[0]?.startedAt).toBeGreaterThanOrEqual(dueAt);
  },

  async 'honours after and Retry-After in full, and reports an after that it cannot use'(trial) {
    const group = await trial.subscribe({ backoff: fixed(200), maxDelay: undefined });
    const limited = { status: 429, headers: { 'retry-after': '2' } };
    const options = { hour: { after: '1h' }, header: { cause: limited }, bad: { after: '120' } };
    await group.consume((name, { attempt }) => {
      if (attempt === 1) throw new RetryableError('busy', options[name as keyof typeof options]);
    });
    await group.publish(Object.keys(options));
    await group.emitted('handled', 2);
    await group.emitted('retry', 3);
    await delay(1000);

    expect(group.events.retry.map(({ delayMs }) => delayMs).sort((a, b) => a - b)).toEqual([200, 2000, 3_600_000]);
    expect(group.attempts()).toEqual({ hour: [1], ...each(['header', 'bad'], [1, 2]) });
    group.expectWaits('header', [2000]);
    expect(group.events.error.map(({ message }) => message)).toContainEqual(
      expect.stringMatching(/"after".*'1.5s'.*'120'/),
    );
  },

  async 'postpones without spending attempts, until giveUpAfter'(trial) {
    const postpone = (): never => {
      throw new RetryableError('not yet', { after: 300, spendAttempt: false });
    };
    const patient = await trial.subscribe({ attempts: 2 });
    await patient.consume((name) => (patient.runsOf(name).length <= 3 ? postpone() : fail()));
    const limited = await trial.subscribe({ attempts: 1, giveUpAfter: '2s' });
    await limited.consume(postpone);
    await Promise.all([patient, limited].map((group) => group.publish(['order']).then(() => group.ended(1))));

    expect(patient.attempts()).toEqual({ order: [1, 1, 1, 1, 2] });
    patient.expectWaits('order', [300, 300, 300, 200]);
    expect(await patient.failures()).toMatchObject({ order: { reason: 'exhausted', attempts: 2 } });
    expect(await limited.failures()).toMatchObject({ order: { reason: 'expired', attempts: 1 } });
  },
};
