import { setTimeout as delay } from 'node:timers/promises';
import { brokerNames } from '@redeliver/brokers';
import { consume, provision, publish } from '@redeliver/core';
import { expect, inject, it, onTestFinished, vi } from 'vitest';
import { until } from '../fixture.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';

// One test for all five, since they share the process's clock.
it('runs no message twice when the wall clock is set back during a handler that outlasts its lease', async () => {
  const runs = Object.fromEntries(brokerNames.map((name) => [name, []]));
  let setBack = false;
  await Promise.all(
    brokerNames.map(async (name) => {
      const harness = await harnessFor(name, inject('brokers')[name]);
      const broker = harness.connect();
      onTestFinished(() => broker.close().then(() => harness.close()));
      const subscription = { source: harness.sourceName(uniqueName('clock'), 'none'), group: uniqueName('g') };
      const lease = Math.max(6000, harness.shortestLeaseMs);
      await provision(broker, subscription, { onWarning() {} });
      const handle = async () => {
        runs[name].push('started');
        await until(() => setBack);
        await delay(lease * 1.5);
      };
      const consumer = await consume(broker, { ...subscription, lease, handle });
      consumer.on('warning', () => {}).on('handled', () => runs[name].push('handled'));
      await publish(broker, subscription.source, { body: 'long' });
    }),
  );
  await until(() => Object.values(runs).every((each) => each.length > 0));
  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() - 60_000);
  onTestFinished(() => clock.mockRestore());
  setBack = true;
  await until(() => Object.values(runs).every((each) => each.length > 1));

  expect(runs).toEqual(Object.fromEntries(brokerNames.map((name) => [name, ['started', 'handled']])));
});
