import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Harness } from '../harness.ts';
import { startProxy } from '../proxy.ts';
import type { Trial } from '../trial.ts';
import { spawnWorker } from './process.ts';
import { type Report, taskFor, WORKER_POLICY } from './task.ts';

async function redirect(trial: Trial, network: NonNullable<Harness['network']>) {
  const proxy = trial.own(await startProxy(network.port));
  const { port } = proxy;
  return { proxy, port, url: (await network.urlVia?.(port)) ?? network.url.replace(`:${network.port}`, `:${port}`) };
}

/** Has a process use every kind of connection, close its broker, and then exit without `process.exit`. */
export async function exitsByItself(trial: Trial, state: 'up' | 'down'): Promise<void> {
  const { harness } = trial;
  const via = state === 'down' && harness.network ? await redirect(trial, harness.network) : undefined;
  const task = taskFor(trial.describe(WORKER_POLICY), { leaseMs: trial.leaseMs(30_000), openEverything: true });
  const reports: Report[] = [];
  const worker = spawnWorker(harness, task, (report) => reports.push(report), via);
  trial.own({ close: worker.kill });
  let end: unknown;
  const record = (how: unknown) => (end = how);
  worker.ended.then(record, record);

  await trial.until('the process is ready', () => end ?? reports.some(({ kind }) => kind === 'ready'));
  if (via) {
    expect(end).toBeUndefined();
    expect(via.proxy.connections, 'connections through the proxy').toBeGreaterThan(0);
    via.proxy.refuse();
    // By then the client is in the middle of connecting again.
    await delay(1500);
  }
  worker.stop();
  await trial.until(`the process has exited, with the broker ${state}`, () => end);
  expect(end).toBe('exited');
}
