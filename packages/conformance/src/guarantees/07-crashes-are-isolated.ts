import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { Supervisor } from '../child/supervisor.ts';
import { WORKER_POLICY } from '../child/task.ts';
import { each, keyOf, numbered } from '../messages.ts';
import type { Scenario, Scenarios } from '../scenario.ts';

const CRASHES_EACH = 10;

interface Setting {
  readonly fatal?: number;
  readonly processes?: number;
  /** How long a fatal message takes to kill. */
  readonly killAfterMs?: number;
  readonly ordering?: 'key';
}

function isolates({ fatal: count = 1, processes = 1, killAfterMs = 0, ordering }: Setting): Scenario {
  return async (trial) => {
    const group = await trial.subscribe(WORKER_POLICY, ordering && { ordering });
    const healthy = Array.from(
      { length: 200 - count },
      (_, index) => `k${index % 25}-${String(index).padStart(3, '0')}`,
    );
    // With ordering, each has a key that healthy messages share, before and after it.
    const fatal = Array.from({ length: count }, (_, index) => `k${index}-fatal`);
    await group.publish(fatal.reduce((names, name, index) => names.toSpliced(50 + 45 * index, 0, name), healthy));
    const supervisor = trial.own(new Supervisor(trial, group, { processes, killAfterMs }));
    await supervisor.finish([...healthy, ...fatal], CRASHES_EACH * count);

    expect(await group.deadNames(), 'dead letters').toEqual(fatal);
    expect(await group.failures()).toMatchObject(each(fatal, { reason: 'crashed' }));
    expect(supervisor.crashes).toBeGreaterThanOrEqual(count);
    if (!ordering) return;
    const firstRuns = [...supervisor.handled];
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
  'isolates a message that takes a second to kill': isolates({ killAfterMs: 1000 }),
  'isolates a fatal message on an ordered subscription, and keeps the order': isolates({ ordering: 'key' }),

  async 'dead-letters nothing when the process is killed five times from outside'(trial) {
    const group = await trial.subscribe(WORKER_POLICY);
    const supervisor = trial.own(new Supervisor(trial, group, { processes: 1, handlerMs: 200 }));
    const names: string[] = [];
    for (let kill = 0; kill < 5; kill++) {
      const more = numbered(`round${kill}`, 40);
      const { started } = supervisor;
      names.push(...more);
      await group.publish(more);
      await trial.until('the process is at work', () => supervisor.started > started);
      await delay(30 * kill);
      await supervisor.kill();
    }
    await supervisor.finish(names, 5);

    expect(await group.deadNames()).toEqual([]);
  },
};
