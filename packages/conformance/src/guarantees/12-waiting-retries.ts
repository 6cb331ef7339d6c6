import { counts, fixed, RetryableError, retries } from '@redeliver/core';
import { expect } from 'vitest';
import { namesIn } from '../letters.ts';
import type { Scenarios } from '../scenario.ts';

export const waitingRetries: Scenarios = {
  async 'waiting retries run now or are cancelled, with their attempts, or are reported as out of reach'(trial) {
    const group = await trial.subscribe({ backoff: fixed('10m'), maxDelay: '10m' });
    const { subscription } = group;
    const names = ['cancel', 'leave', 'run'];
    await group.consume((_, { attempt }) => attempt === 1 && Promise.reject(new RetryableError('gateway down')));
    await group.publish(names);
    await group.emitted('retry', 3);
    const operator = trial.connect();
    await group.onBroker('the broker counts them', async () => (await counts(operator, subscription)).waiting >= 3);

    const waiting = retries(operator, subscription);
    const listing = waiting.list();
    const listed = await namesIn(listing);
    const run = await waiting.runNow({ where: (retry) => retry.text() === 'run' });
    const cancel = await waiting.cancel({ where: (retry) => retry.text() === 'cancel' });
    if (listed.length === 0) {
      expect(listing).toMatchObject({ unreachable: 3, partial: expect.any(String) });
      for (const result of [run, cancel]) expect(result).toMatchObject({ moved: 0, unreachable: 3, complete: false });
      expect(group.runs).toHaveLength(3);
      return;
    }

    expect([listed, listing.unreachable, run.moved, cancel.moved]).toEqual([names, 0, 1, 1]);
    await group.succeeded(['run']);
    expect(group.attempts()).toEqual({ cancel: [1], leave: [1], run: [1, 2] });
    expect(await group.failures()).toMatchObject({ cancel: { reason: 'cancelled', attempts: 1 } });
    const left = [];
    for await (const retry of waiting.list())
      left.push([retry.text(), retry.failure.attempts, Number(retry.dueAt) > Date.now() + 60_000]);
    expect(left).toEqual([['leave', 1, true]]);
  },

  async 'a retry that was listed runs on time, and one that was cancelled never does'(trial) {
    const group = await trial.subscribe({ backoff: fixed('20s'), maxDelay: '20s' });
    await group.consume((_, { attempt }) => attempt === 1 && Promise.reject(new RetryableError('gateway down')));
    await group.publish(['cancel', 'leave']);
    await group.emitted('retry', 2);
    const waiting = retries(trial.connect(), group.subscription);
    await namesIn(waiting.list());
    const { moved } = await waiting.cancel({ where: (retry) => retry.text() === 'cancel' });
    await group.succeeded(['leave']);
    await group.drained();
    group.expectWaits('leave', [20_000]);
    // One that was out of reach runs as if nothing had happened.
    if (moved === 0) await group.succeeded(['cancel']);
    expect(group.attempts()).toEqual({ cancel: moved === 1 ? [1] : [1, 2], leave: [1, 2] });
  },
};
