import { deadLetters, NonRetryableError } from '@redeliver/core';
import { expect } from 'vitest';
import { simulateWorker, spawnWorker } from '../child/process.ts';
import { taskFor } from '../child/task.ts';
import { edited, namesIn, storeLetters } from '../letters.ts';
import { numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';
import { PATIENCE_MS } from '../trial.ts';

const lockWait = PATIENCE_MS;

export const oneChangeAtATime: Scenarios = {
  async 'of two redrives and a purge at once, only one takes each letter'(trial) {
    const group = await trial.subscribe();
    const names = numbered('a', 30);
    await storeLetters(group, names);
    const elsewhere = () => deadLetters(trial.connect(), group.subscription);
    const [first, second, purge] = await Promise.all([
      elsewhere().redrive({ limit: 10, rate: 20, lockWait }),
      elsewhere().redrive({ limit: 10, rate: 20, lockWait }),
      elsewhere().purge({ limit: 10, rate: 20, lockWait }),
    ]);
    expect([first.moved, second.moved, purge.purged]).toEqual([10, 10, 10]);
    expect(await group.deadLetters.count()).toBe(0);
    await group.consume(() => {});
    await group.ended(20);
    expect(new Set(group.runs.map(({ name }) => name)).size).toBe(20);
    expect(group.runs).toHaveLength(20);
  },

  async 'a second change is refused while one runs, and may start as soon as that has stopped'(trial) {
    const group = await trial.subscribe();
    await storeLetters(group, numbered('a', 3));
    const stopping = new AbortController();
    let begun = false;
    const onProgress = () => (begun = true);
    const slow = group.deadLetters.purge({ rate: 0.001, signal: stopping.signal, onProgress });
    await trial.until('the first has begun', () => begun);
    const other = deadLetters(trial.connect(), group.subscription);
    await expect(other.redrive({ lockWait: 0 })).rejects.toMatchObject({ code: 'BUSY' });
    await expect(group.deadLetters.purge({ lockWait: 0 })).rejects.toMatchObject({ code: 'BUSY' });
    stopping.abort();
    expect(await slow).toMatchObject({ purged: 1, complete: false });
    expect(await other.purge({ lockWait: '10s' })).toMatchObject({ purged: 2, complete: true });
  },

  async 'one of two edits of a letter goes out, and a repair that dies again is kept'(trial) {
    const group = await trial.subscribe();
    await storeLetters(group, ['a-broken']);
    await group.consume(() => Promise.reject(new NonRetryableError('still wrong')));
    const [original] = await group.list();
    if (!original) throw new Error('The letter was not listed.');
    const repair = (body: string) =>
      deadLetters(trial.connect(), group.subscription).repair([edited(original, body)], { lockWait });
    const results = await Promise.all([repair('a-mine'), repair('a-yours')]);
    expect(results.map(({ moved, notFound }) => [moved, notFound]).sort()).toEqual([
      [0, ['a-broken']],
      [1, []],
    ]);
    await group.ended(1);
    expect(await repair('a-late')).toMatchObject({ moved: 0, notFound: ['a-broken'], complete: false });
    expect(group.runs).toMatchObject([{ id: 'a-broken' }]);
    expect(await namesIn(group.deadLetters.list())).toEqual([group.runs[0]?.name]);
  },
};

export const killedHolder: Scenarios = {
  async 'the lock of a killed operation is free within a minute'(trial) {
    const { harness } = trial;
    const group = await trial.subscribe();
    await storeLetters(group, numbered('a', 3));
    const task = taskFor(group.subscription, { leaseMs: 0, holdLock: true });
    let holding = false;
    const listen = () => (holding = true);
    const worker = harness.simulation
      ? simulateWorker(harness.simulation, task, listen)
      : spawnWorker(harness, task, listen);
    trial.own({ close: worker.kill });
    await Promise.race([trial.until('the other process has the lock', () => holding), worker.ended]);
    await expect(group.deadLetters.purge({ lockWait: 0 })).rejects.toMatchObject({ code: 'BUSY' });

    worker.kill();
    let { purged, complete } = await group.deadLetters.purge();
    // What the killed process held may stay hidden for a while longer.
    await group.onBroker('a purge is complete', async () => {
      if (complete) return true;
      const again = await group.deadLetters.purge();
      [purged, complete] = [purged + again.purged, again.complete];
      return complete;
    });
    expect(purged).toBeGreaterThanOrEqual(2);
    expect(await group.deadLetters.count()).toBe(0);
  },
};
