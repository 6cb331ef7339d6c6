import { deadLetters, fixed, NonRetryableError, RetryableError } from '@redeliver/core';
import { expect } from 'vitest';
import { storeLetters } from '../letters.ts';
import { numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';
import { PATIENCE_MS } from '../trial.ts';

export const canaries: Scenarios = {
  async 'a canary with no consumer, a handler that hangs or a long wait is inconclusive'(trial) {
    const group = await trial.subscribe({ backoff: fixed('10m'), maxDelay: '10m' });
    await storeLetters(group, ['a-hangs', 'b-waits', 'c-stays']);
    const { source, group: name } = group.subscription;
    const letters = deadLetters(trial.connect(), { source, group: name });
    const redrive = (first: string) => letters.redrive({ where: { ids: first }, canary: 1, canaryWait: '2s' });
    const inconclusive = (id: string) => ({ moved: 1, complete: false, inconclusiveCanaries: [id] });

    expect(await redrive('a-hangs')).toMatchObject(inconclusive('a-hangs'));
    await group.consume((name) =>
      name === 'a-hangs' ? group.hold(() => false) : Promise.reject(new RetryableError()),
    );
    await group.started('a-hangs');
    const result = await letters.redrive({ canary: 1, canaryWait: '3s' });
    expect(result).toMatchObject({ moved: 1, complete: false, inconclusiveCanaries: [expect.any(String)] });
    expect(await letters.count()).toBe(1);
  },

  async 'the rest go once the canaries have succeeded, after a retry and beside other work, but not after one has died'(
    trial,
  ) {
    const group = await trial.subscribe();
    const names = numbered('a', 8);
    await storeLetters(group, names);
    let broken = true;
    await group.consume(async (name, { attempt }) => {
      if (name === 'busy') await group.hold(() => false);
      else if (broken) throw new NonRetryableError('still down');
      else if (attempt === 1) throw new RetryableError('nearly up');
    });
    await group.publish(['busy']);
    const letters = deadLetters(trial.connect(), group.subscription);
    const options = { canary: 2, canaryWait: PATIENCE_MS };

    expect(await letters.redrive(options)).toMatchObject({
      moved: 2,
      complete: false,
      deadCanaries: expect.any(Array),
    });
    await group.emitted('dead-letter', 2);
    broken = false;
    expect(await letters.redrive(options)).toMatchObject({ moved: 8, complete: true });
    await group.succeeded(names);
    expect(await letters.count()).toBe(0);
  },
};
