import { consume, provision } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { load } from './race.ts';
import { CONCURRENCY, percentile } from './workloads.ts';

const COUNT = 100_000;

/** Microseconds a message on the memory driver, with a handler that does nothing at all. */
export async function coreAlone(repetitions: number): Promise<number> {
  const results = [];
  while (results.length < repetitions) {
    await using broker = memory();
    const subscription = { source: 'orders', group: 'billing' };
    await provision(broker, subscription);
    await load(broker, 'orders', Array(COUNT).fill('{}'));
    const startedAt = performance.now();
    await new Promise<void>((resolve, reject) => {
      let left = COUNT;
      consume(broker, { ...subscription, concurrency: CONCURRENCY, handle: () => --left || resolve() }).catch(reject);
    });
    results.push(((performance.now() - startedAt) * 1000) / COUNT);
  }
  return percentile(results, 0.5);
}
