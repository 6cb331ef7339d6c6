import { NonRetryableError, RetryableError } from '@redeliver/core';
import { expect } from 'vitest';
import { byName, fail } from '../handlers.ts';
import { each } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

const ENVELOPE_BYTES = 16 * 1024;

function trap(): never {
  throw new Error('trapped');
}

function hostileValues(): Record<string, unknown> {
  const circular = new Error('circular');
  circular.cause = circular;
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const getters = Object.fromEntries(
    ['stack', 'name', 'message', 'code', 'cause'].map((name) => [name, { get: trap }]),
  );
  return {
    undefined: undefined,
    null: null,
    text: 'just text',
    symbol: Symbol('thrown'),
    bigint: Object.assign(new Error('big'), { code: 1n }),
    bare: Object.create(null),
    circular,
    revoked: revoked.proxy,
    getters: Object.defineProperties(new Error(), getters),
    huge: new Error('🌍'.repeat(2_500_000)),
    controls: new Error('a\0b\r\nX-Injected: yes\x1b[2J\ud800\uffff'),
    deep: Array.from({ length: 5000 }).reduce((cause) => new Error('wrapped', { cause }), undefined),
  };
}

export const deadLettersSayWhy: Scenarios = {
  async 'stores the reason, the attempts, the last error and where it failed'(trial) {
    const group = await trial.subscribe();
    const { source, group: name } = group.subscription;
    await group.publish(['order']);
    await group.consume((_name, { attempt }) => {
      if (attempt === 1) throw new RetryableError('gateway down');
      const cause = new RangeError('limit is 100 €');
      throw Object.assign(new NonRetryableError('card declined', { cause }), { code: 'E402' });
    });
    await group.ended(1);

    const [letter] = await group.list();
    expect(letter?.failure).toMatchObject({
      reason: 'non-retryable',
      attempts: 2,
      source,
      group: name,
      redrives: 0,
      error: {
        name: 'NonRetryableError',
        code: 'E402',
        message: 'card declined',
        stack: expect.stringContaining(' at '),
      },
    });
    expect(JSON.stringify(letter?.failure)).toContain('limit is 100 €');
    expect(group.events['dead-letter']).toEqual([{ id: letter?.id, failure: letter?.failure }]);
    expect(group.runs[1]?.id).toBe(letter?.id);

    await group.deadLetters.redrive();
    await group.ended(2);
    expect(await group.list()).toMatchObject([{ id: letter?.id, failure: { attempts: 2, redrives: 1 } }]);
  },

  async 'survives whatever a handler throws, and stores it bounded and escaped'(trial) {
    const group = await trial.subscribe({ attempts: 2, otherwise: 'retry' });
    const thrown = hostileValues();
    const names = Object.keys(thrown).sort();
    await group.publish([...names, 'healthy']);
    await group.consume((name) => {
      if (name in thrown) throw thrown[name];
    });
    await group.ended(names.length + 1);

    expect(group.attempts()).toEqual({ ...each(names, [1, 2]), healthy: [1] });
    expect(await group.deadNames()).toEqual(names);
    expect(await group.failures()).toMatchObject({
      ...each(names, { reason: 'exhausted', attempts: 2 }),
      text: { error: { message: expect.stringContaining('just text') } },
      huge: { error: { message: expect.stringMatching(/^🌍+/u) } },
    });
    for (const { headers } of await trial.harness.bare.deadLetters(group.subscription)) {
      expect(headers?.redeliver).toMatch(/^[ -~]+$/);
      expect(headers?.redeliver?.length).toBeLessThanOrEqual(ENVELOPE_BYTES);
    }
  },

  async 'retries and dead-letters, whole, a body as large as the broker allows'(trial) {
    const group = await trial.subscribe();
    const body = Buffer.alloc(trial.harness.largestBodyBytes, 'abcdefghijklmnopqrstuvwxyz');
    body.write('largest ');
    const whole: boolean[] = [];
    await trial.harness.bare.publish(group.subscription, [{ body }]);
    await group.publish(['healthy']);
    await group.consume((name, context, message) => {
      if (name !== 'largest') return byName(name, context, message);
      whole.push(body.equals(message.body));
      return fail();
    });
    await group.ended(2);

    expect(group.attempts()).toEqual({ largest: [1, 2, 3], healthy: [1] });
    expect(whole).toEqual([true, true, true]);
    // A broker that moves a message itself may do so a moment after it has been settled.
    await group.expectDead(['largest']);
    const letters = await group.list();
    const views = [...(await trial.harness.bare.deadLetters(group.subscription)), ...letters];
    expect(views.map((letter) => body.equals(letter.body ?? Buffer.of()))).toEqual([true, true]);
    expect(['exhausted', 'broker']).toContain(letters[0]?.failure.reason);
  },
};
