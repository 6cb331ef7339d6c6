import {
  consume,
  deadLetters,
  definePolicy,
  doctor,
  exponential,
  fixed,
  type Plan,
  plan,
  provision,
  publish,
} from '@redeliver/core';
import { expect } from 'vitest';
import { fail, succeed } from '../handlers.ts';
import { upTo } from '../messages.ts';
import { expectRefusal, unlessRefused } from '../refusal.ts';
import type { Scenarios } from '../scenario.ts';
import { SMALL_POLICY } from '../trial.ts';

const DAY_MS = 86_400_000;

function longestWaitOf({ ordered, limits }: Plan): number {
  return ordered ? Math.min(limits.waitMs, limits.holdMs) : limits.waitMs;
}

export const noSilentDowngrade: Scenarios = {
  async 'refuses, at every entry, a wait that the broker cannot hold'(trial) {
    const { broker } = trial;
    for (const ordering of ['none', 'key'] as const) {
      const longestMs = longestWaitOf(plan(broker, trial.describe({}, { ordering })));
      for (const waitMs of [30 * DAY_MS, longestMs + 1000].filter(Number.isFinite)) {
        const subscription = trial.describe({ attempts: 2, backoff: fixed(waitMs), maxDelay: waitMs }, { ordering });
        const accepted = await unlessRefused(() => plan(broker, subscription), ['WAIT_TOO_LONG'], /\d/);
        if (accepted) {
          // A driver may size its resources for the wait, and so raise its limit.
          expect(longestWaitOf(accepted)).toBeGreaterThanOrEqual(waitMs);
          continue;
        }
        await expectRefusal(() => provision(broker, subscription), ['WAIT_TOO_LONG']);
        await expectRefusal(() => consume(broker, { ...subscription, handle: succeed }), ['WAIT_TOO_LONG']);
      }
    }
  },

  async 'plans 2,000 attempts of an exponential backoff without overflow, or refuses them'(trial) {
    const backoff = exponential({ initial: '1s', factor: 10, max: '1m' });
    const subscription = trial.describe({ attempts: 2000, backoff, maxDelay: '1m' });
    const accepted = await unlessRefused(() => plan(trial.broker, subscription), ['WAIT_TOO_LONG', 'UNSUPPORTED']);
    if (!accepted) return;
    const settings = accepted.resources.flatMap((resource) => Object.values(resource.settings));
    expect(accepted.worstMs).toBeLessThan(2 * DAY_MS);
    expect(settings.filter((value) => typeof value === 'number' && !Number.isSafeInteger(value))).toEqual([]);
  },

  async 'creates nothing until it is asked to provision, which can be repeated'(trial) {
    const { broker } = trial;
    const subscription = trial.describe();
    const group = trial.watch(subscription);
    const errors = async () => (await doctor(broker, subscription)).filter(({ severity }) => severity === 'error');
    const notProvisioned = (call: () => unknown) => expectRefusal(call, ['NOT_PROVISIONED'], /provision/);
    await notProvisioned(() => group.consume(succeed));
    await notProvisioned(() => publish(broker, subscription.source, { body: 'early' }));
    await notProvisioned(() => deadLetters(broker, subscription).redrive());
    await notProvisioned(() => group.consume(succeed));
    expect(await errors()).toContainEqual(expect.objectContaining({ code: 'NOT_PROVISIONED' }));

    await Promise.all([provision(broker, subscription), provision(trial.connect(), subscription)]);
    await publish(broker, subscription.source, { body: 'first' });
    await provision(broker, subscription);
    expect(await errors()).toEqual([]);
    await group.consume(succeed);
    await group.ended(1);
    expect(group.attempts()).toEqual({ first: [1] });
  },

  async 'honours a policy that needs more than was provisioned, or refuses to start'(trial) {
    const group = await trial.subscribe({ attempts: 1 });
    const attempts = 24;
    const policy = definePolicy({
      ...SMALL_POLICY,
      attempts,
      backoff: (attempt) => (attempt === 1 ? 4000 : 0),
      maxDelay: '4s',
    });
    await group.publish(['hopeless']);
    const codes = ['NOT_PROVISIONED', 'RECEIVE_LIMIT_TOO_LOW', 'RETENTION_TOO_SHORT'] as const;
    const consumer = await unlessRefused(() => group.consume(fail, { policy }), codes, /provision/);
    if (!consumer) return expect(group.runs).toEqual([]);
    await group.ended(1, attempts * group.plan.latenessMs);
    expect(group.attempts()).toEqual({ hopeless: upTo(attempts) });
    group.expectWaits('hopeless', [4000, ...Array(attempts - 2).fill(0)]);
  },

  async 'refuses bad input with a code and the value, and goes on working'(trial) {
    const { broker } = trial;
    const group = await trial.subscribe();
    const { subscription } = group;
    const start = (options: object) => () => consume(broker, { ...subscription, handle: succeed, ...options });
    await expectRefusal(start({ concurency: 5 }), ['UNKNOWN_OPTION'], 'concurrency');
    await expectRefusal(start({ concurrency: -7 }), ['INVALID_OPTION'], '-7');
    await expectRefusal(start({ timeout: 'soon' }), ['INVALID_OPTION'], 'soon');
    await expectRefusal(start({ source: '' }), ['INVALID_NAME', 'INVALID_OPTION']);
    await expectRefusal(start({ group: 'a\0b' }), ['INVALID_NAME']);
    await expectRefusal(start({ source: 'x'.repeat(5000) }), ['INVALID_NAME']);
    await expectRefusal(() => publish(broker, subscription.source, { body: 5 as never }), ['INVALID_MESSAGE']);
    const body = Buffer.alloc(group.plan.limits.messageBytes + 1, 'x');
    await expectRefusal(() => publish(broker, subscription.source, { body }), ['MESSAGE_TOO_LARGE']);

    await publish(broker, subscription.source, { body: 'healthy' });
    await group.consume(succeed);
    await group.ended(1);
    expect(group.attempts()).toEqual({ healthy: [1] });
    await broker.close();
    await expectRefusal(() => publish(broker, subscription.source, { body: 'late' }), ['CLOSED']);
  },

  async 'says that a broker is unreachable, whether it refuses or never answers'(trial) {
    const group = await trial.subscribe();
    await Promise.all(
      (['refuse', 'stall'] as const).map(async (fault) => {
        const { broker, faults } = await trial.connectWithFaults();
        faults[fault]();
        await Promise.all([
          expectRefusal(() => publish(broker, group.subscription.source, { body: 'x' }), ['BROKER_UNREACHABLE']),
          expectRefusal(() => group.consume(succeed, { broker }), ['BROKER_UNREACHABLE']),
        ]);
      }),
    );
  },
};
