// What the runs on one node and on a cluster have in common: publishing the load, and auditing it afterwards.
import { setTimeout as delay } from 'node:timers/promises';
import { publish } from '@redeliver/core';
import { expect } from 'vitest';
import { audit, CLEAN } from '../../src/faults/ledger.ts';
import { toMessage } from '../../src/faults/workload.ts';
import { harnessFor } from '../harnesses.ts';

/** A run is stuck once nothing has happened for this long. */
export const STALL_MS = 120_000;
/** A publish holds one message of each key, so that repeating a part of it cannot reorder a key. */
export const KEYS = 500;

/** Every kind once, in a seeded order, then again until there are enough. */
export function shuffled(kinds, count, random) {
  const round = () =>
    kinds
      .map((kind) => [random(), kind])
      .sort(([a], [b]) => a - b)
      .map(([, kind]) => kind);
  return Array.from({ length: Math.ceil(count / kinds.length) })
    .flatMap(round)
    .slice(0, count);
}

export async function publishAll(broker, source, orders) {
  for (let at = 0; at < orders.length; at += KEYS) {
    let pending = orders.slice(at, at + KEYS).map(toMessage);
    for (let tries = 1; pending.length > 0; tries++) {
      const error = await publish(broker, source, pending).catch((thrown) => thrown);
      if (error && (!error.failed || tries === 100)) throw error;
      pending = error?.failed.map(({ index }) => pending[index]) ?? [];
      if (error) await delay(1000);
    }
  }
}

/** Waits until the fleet has nothing more to do, then compares its runs and the broker's dead letters with the orders. */
export async function expectCleanBooks({ name, url, subscription, orders, fleet, story, keepsOrder = true }) {
  const harness = await harnessFor(name, url);
  // A FIFO queue hides the letters behind one that has been read, so there they are taken out.
  const taken = [];
  const readLetters = async () => {
    if (!harness.takeDeadLetters) return harness.bare.deadLetters(subscription);
    taken.push(...(await harness.takeDeadLetters(subscription)));
    return taken;
  };
  let result: ReturnType<typeof audit>;
  let stranded: number;
  let progress = { runs: 0, at: performance.now() };
  try {
    do {
      await delay(1000);
      const runs = await fleet.runs();
      if (runs.length > progress.runs) {
        progress = { runs: runs.length, at: performance.now() };
        continue;
      }
      const deadLetters = (await readLetters()).map(({ body }) => JSON.parse(Buffer.from(body).toString()).n);
      result = audit({
        orders,
        runs: await fleet.runs(),
        ordered: keepsOrder && subscription.ordering === 'key',
        deadLetters,
      });
      stranded = await harness.bare.unsettled(subscription);
    } while ((result?.violations.lost.length !== 0 || stranded > 0) && performance.now() - progress.at < STALL_MS);
  } finally {
    await harness.close();
  }

  const context = `${name}, ${story}\n${fleet.errors.join('\n')}`;
  expect(fleet.unexpectedExits, context).toEqual([]);
  // A diff of thousands of numbers would bury the context.
  const firstFew = Object.entries(result.violations).map(([kind, all]) => [
    kind,
    all.length > 20 ? [...all.slice(0, 20), `${all.length} in all`] : all,
  ]);
  expect({ ...Object.fromEntries(firstFew), stranded }, context).toEqual({ ...CLEAN, stranded: 0 });
  return result;
}
