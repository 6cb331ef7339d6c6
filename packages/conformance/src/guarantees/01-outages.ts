import { setTimeout as delay } from 'node:timers/promises';
import { publish } from '@redeliver/core';
import { expect } from 'vitest';
import { byName, fail, refuse } from '../handlers.ts';
import { numbered } from '../messages.ts';
import type { Scenario, Scenarios } from '../scenario.ts';

/** Long enough for a consumer to send what it has to send into a stalled connection. */
const STALL_MS = 1000;

/** Two handlers fail just as the connection stalls, so that a retry and a dead letter are unconfirmed at the cut. */
function cutBeforeTheConfirm(stalled: 'everything' | 'answers'): Scenario {
  return async (trial) => {
    const group = await trial.subscribe();
    const { broker, faults } = await trial.connectWithFaults();
    let stalling = false;
    await group.publish(['retried', 'refused']);
    await group.consume(
      async (name) => {
        await group.hold(() => stalling);
        if (name === 'refused') refuse();
        if (group.runsOf(name).length === 1) fail();
      },
      { broker, lease: trial.leaseMs(5000) },
    );
    await Promise.all([group.started('retried'), group.started('refused')]);
    faults.stall(stalled);
    stalling = true;
    await delay(STALL_MS);
    expect(group.events['dead-letter'], 'dead letters reported without a confirm').toEqual([]);
    faults.cut();

    await group.succeeded(['retried']);
    await group.expectDead(['refused']);
  };
}

export const outages: Scenarios = {
  'loses nothing when the connection is cut before a copy arrives': cutBeforeTheConfirm('everything'),
  'loses nothing when the connection is cut before the confirm returns': cutBeforeTheConfirm('answers'),

  async 'goes on by itself after a stall, a cut and an outage, as consumer and as publisher'(trial) {
    const group = await trial.subscribe();
    const { broker, faults } = await trial.connectWithFaults();
    const good = [...numbered('healthy', 45), ...numbered('once', 9)];
    const bad = [...numbered('hopeless', 3), ...numbered('refused', 3)];
    const disruptions = [
      { begin: () => faults.stall(), end: () => faults.restore() },
      { begin: () => faults.stall(), end: () => faults.cut() },
      { begin: () => faults.refuse(), end: () => faults.restore() },
    ];
    await group.consume((...run) => delay(20).then(() => byName(...run)), { broker, lease: trial.leaseMs(5000) });

    for (const [round, { begin, end }] of disruptions.entries()) {
      const names = [...good, ...bad].filter((_, index) => index % disruptions.length === round);
      await publish(
        broker,
        group.subscription.source,
        names.map((body) => ({ body })),
      );
      await trial.until('the round has begun', () => group.runs.some(({ name }) => names.includes(name)));
      begin();
      const late = publish(broker, group.subscription.source, { body: `late-${round}` });
      await Promise.all([late, delay(STALL_MS).then(end)]);
    }

    await group.succeeded([...good, 'late-0', 'late-1', 'late-2']);
    await group.expectDead(bad);
  },
};
