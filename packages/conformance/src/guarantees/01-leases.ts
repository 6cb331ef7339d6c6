import { setTimeout as delay } from 'node:timers/promises';
import { fixed } from '@redeliver/core';
import { expect } from 'vitest';
import type { Handler } from '../group.ts';
import { fail } from '../handlers.ts';
import { each, numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

export const leases: Scenarios = {
  async 'runs no message in two places when handlers and read-ahead outlast the lease'(trial) {
    const group = await trial.subscribe();
    const lease = trial.leaseMs(6000);
    let freeAt: number | undefined;
    const slow: Handler = () => {
      freeAt ??= Date.now() + lease * 1.5;
      return delay(Math.max(0, freeAt - Date.now()));
    };
    await group.consume(slow, { lease, concurrency: 2 });
    // The second has slots to spare, and would take whatever the first let go.
    await group.consume(slow, { lease, concurrency: 20, broker: trial.connect() });
    const names = numbered('slow', 10);
    await group.publish(names);
    await group.ended(names.length);

    expect(group.attempts()).toEqual(each(names, [1]));
  },

  async 'keeps the backoff of a handler that fails just as its lease is renewed'(trial) {
    const lease = trial.leaseMs(6000);
    const backoffMs = lease + 2000;
    const group = await trial.subscribe({ backoff: fixed(backoffMs), maxDelay: backoffMs });
    const names = numbered('edge', 20);
    await group.publish(names);
    await group.consume(
      async (name, { attempt }) => {
        if (attempt > 1) return;
        // A renewal comes after a third of the lease. The handlers end from just before it to some time after.
        await delay(lease / 3 + (names.indexOf(name) - 4) * 25);
        fail();
      },
      { lease, concurrency: names.length },
    );
    await group.ended(names.length);

    expect(group.attempts()).toEqual(each(names, [1, 2]));
    for (const name of names) group.expectWaits(name, [backoffMs]);
  },

  async 'settles a message whose handler ends while a renewal is failing'(trial) {
    const group = await trial.subscribe();
    const { broker, faults } = await trial.connectWithFaults();
    const lease = trial.leaseMs(6000);
    let renewing = false;
    await group.publish(['slow']);
    await group.consume(() => group.hold(() => renewing), { broker, lease });
    await group.started('slow');
    faults.stall('answers');
    await delay(lease / 2);
    renewing = true;
    await group.succeeded(['slow']);
    faults.cut();

    await group.expectDead([]);
    expect(group.events.retry).toEqual([]);
  },
};
