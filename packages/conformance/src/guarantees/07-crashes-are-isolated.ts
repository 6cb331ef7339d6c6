import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { Fleet } from '../child/fleet.ts';
import { JOB_POLICY } from '../child/job.ts';
import { each, keyOf, numbered } from '../messages.ts';
import type { Scenario, Scenarios } from '../scenario.ts';

const CRASHES_EACH = 10;

interface Setting {
  readonly fatal?: number;
  readonly processes?: number;
  /** How long a fatal message takes to kill. */
  readonly fuseMs?: number;
  readonly ordering?: 'key';
}

function isolates({ fatal: count = 1, processes = 1, fuseMs = 0, ordering }: Setting): Scenario {
  return async (trial) => {
    const group = await trial.subscribe(JOB_POLICY, ordering && { ordering });
    const healthy = Array.from(
      { length: 200 - count },
      (_, index) => `k${index % 25}-${String(index).padStart(3, '0')}`,
    );
    // With ordering, each has a key that healthy messages share, before and after it.
    const fatal = Array.from({ length: count }, (_, index) => `k${index}-fatal`);
    await group.publish(fatal.reduce((names, name, index) => names.toSpliced(50 + 45 * index, 0, name), healthy));
    const fleet = trial.own(new Fleet(trial, group, { processes, fuseMs }));
    await fleet.finish([...healthy, ...fatal], CRASHES_EACH * count);

    expect(await group.deadNames(), 'dead letters').toEqual(fatal);
    expect(await group.failures()).toMatchObject(each(fatal, { reason: 'crashed' }));
    expect(fleet.crashes).toBeGreaterThanOrEqual(count);
    if (!ordering) return;
    const firstRuns = [...fleet.handled];
    for (const key of new Set(healthy.map(keyOf))) {
      expect(firstRuns.filter((name) => keyOf(name) === key)).toEqual(healthy.filter((name) => keyOf(name) === key));
    }
  };
}

export const crashesAreIsolated: Scenarios = {
  'dead-letters one fatal message among 200, alone, in at most 10 crashes': isolates({}),
};

export const crashesAtLength: Scenarios = {
  'isolates a fatal message between two consumer processes': isolates({ processes: 2 }),
  'isolates three fatal messages': isolates({ fatal: 3 }),
  'isolates a message that takes a second to kill': isolates({ fuseMs: 1000 }),
  'isolates a fatal message on an ordered subscription, and keeps the order': isolates({ ordering: 'key' }),

  async 'dead-letters nothing when the process is killed five times from outside'(trial) {
    const group = await trial.subscribe(JOB_POLICY);
    const fleet = trial.own(new Fleet(trial, group, { processes: 1, handlerMs: 200 }));
    const names: string[] = [];
    for (let kill = 0; kill < 5; kill++) {
      const more = numbered(`round${kill}`, 40);
      const { started } = fleet;
      names.push(...more);
      await group.publish(more);
      await trial.until('the process is at work', () => fleet.started > started);
      await delay(30 * kill);
      await fleet.kill();
    }
    await fleet.finish(names, 5);

    expect(await group.deadNames()).toEqual([]);
  },
};
