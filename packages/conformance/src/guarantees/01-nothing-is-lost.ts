import { fixed, RetryableError } from '@redeliver/core';
import { expect } from 'vitest';
import { byName, succeed } from '../handlers.ts';
import { each, keyOf, numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

export const nothingIsLost: Scenarios = {
  async 'ends each message of a mixed load as its error and the rules say'(trial) {
    const group = await trial.subscribe({
      backoff: fixed('1s'),
      rules: [
        { when: { code: 'DUPLICATE' }, action: 'discard' },
        { when: { code: 'ECONNRESET' }, action: 'retry', attempts: 2 },
      ],
    });
    const coded = (code: string) => Object.assign(new Error(code), { code });
    const errors: Record<string, Error> = {
      duplicate: coded('DUPLICATE'),
      reset: new Error('query failed', { cause: coded('ECONNRESET') }),
      bug: new TypeError('x is not a function'),
    };
    const ten = (kind: string) => numbered(kind, 10);
    const names = ['healthy', 'once', 'hopeless', 'refused', ...Object.keys(errors)].flatMap(ten);
    await group.publish(names);
    await group.consume((name, ...rest) => {
      const error = errors[keyOf(name)];
      if (error) throw error;
      byName(name, ...rest);
    });
    await group.ended(names.length);

    expect(group.attempts()).toEqual({
      ...each(['healthy', 'refused', 'duplicate', 'bug'].flatMap(ten), [1]),
      ...each(['once', 'reset'].flatMap(ten), [1, 2]),
      ...each(ten('hopeless'), [1, 2, 3]),
    });
    expect(await group.deadNames()).toEqual(['bug', 'hopeless', 'refused', 'reset'].flatMap(ten));
    expect(await group.failures()).toMatchObject({
      ...each(ten('hopeless'), { reason: 'exhausted', attempts: 3 }),
      ...each(ten('reset'), { reason: 'exhausted', attempts: 2 }),
      ...each(ten('refused'), { reason: 'non-retryable', attempts: 1 }),
      ...each(ten('bug'), { reason: 'unclassified', attempts: 1 }),
    });
    const { handled, retry, discard, lost, 'dead-letter': dead } = group.events;
    expect([handled, retry, discard, dead, lost].map((events) => events.length)).toEqual([20, 40, 10, 40, 0]);
  },

  async 'keeps the message while the dead-letter queue is broken, and lets healthy ones flow'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    await group.consume(byName);
    const repair = await trial.harness.bare.breakDeadLetters(group.subscription);
    await group.publish(['hopeless']);
    await group.started('hopeless', 2);
    const { error: errors, 'dead-letter': dead } = group.events;
    await trial.until('the dead-letter write has an outcome', () => errors.length + dead.length);
    const healthy = numbered('healthy', 20);
    await group.publish(healthy);
    await group.succeeded(healthy);
    expect(dead, 'dead letters reported while their queue is broken').toEqual([]);
    await group.onBroker('the original is there', () => trial.harness.hidesHeld || group.unsettled());

    await repair();
    await group.ended(healthy.length + 1);
    expect(await group.deadNames()).toEqual(['hopeless']);
    expect(group.attempts()).toEqual({ hopeless: [1, 2], ...each(healthy, [1]) });
  },

  async 'does not settle past an unfinished message'(trial) {
    const group = await trial.subscribe();
    const others = numbered('healthy', 30);
    await group.publish(['stuck', ...others]);
    const first = await group.consume(
      (name, { signal }) => name === 'stuck' && group.hold(() => signal.aborted).then(() => signal.throwIfAborted()),
    );
    await group.started('stuck');
    await group.succeeded(others);
    await first.stop({ drain: 100 });

    await group.consume(succeed, { broker: trial.connect() });
    await group.succeeded(['stuck']);
    await group.drained();
    expect(group.attempts().stuck).toEqual([1, 1]);
    expect(await group.deadNames()).toEqual([]);
  },

  async 'retries a handler that outlasts its timeout, whether or not it heeds the signal'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const signals: AbortSignal[] = [];
    await group.publish(['heeds', 'ignores']);
    await group.consume(
      async (name, { signal }) => {
        signals.push(signal);
        await group.hold(() => name === 'heeds' && signal.aborted);
        throw new RetryableError('interrupted');
      },
      { timeout: 300 },
    );
    await group.ended(2);

    expect(group.attempts()).toEqual({ heeds: [1, 2], ignores: [1, 2] });
    expect(signals.map((signal) => signal.aborted)).toEqual([true, true, true, true]);
    expect(await group.failures()).toMatchObject(each(['heeds', 'ignores'], { reason: 'exhausted', attempts: 2 }));
  },
};
