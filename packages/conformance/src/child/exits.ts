import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Harness } from '../harness.ts';
import { startProxy } from '../proxy.ts';
import type { Trial } from '../trial.ts';
import { JOB_POLICY, jobFor, type Report } from './job.ts';
import { spawnWorker } from './process.ts';

async function detour(trial: Trial, network: NonNullable<Harness['network']>) {
  const proxy = trial.own(await startProxy(network.port));
  const { port } = proxy;
  return { proxy, port, url: (await network.urlVia?.(port)) ?? network.url.replace(`:${network.port}`, `:${port}`) };
}

/** Has a process use every kind of connection, close its broker, and then end with nothing else to make it. */
export async function exitsByItself(trial: Trial, state: 'up' | 'down'): Promise<void> {
  const { harness } = trial;
  const via = state === 'down' && harness.network ? await detour(trial, harness.network) : undefined;
  const job = jobFor(trial.describe(JOB_POLICY), { leaseMs: trial.leaseMs(30_000), tour: true });
  const reports: Report[] = [];
  const worker = spawnWorker(harness, job, (report) => reports.push(report), via);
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
  worker.dismiss();
  await trial.until(`the process has exited, with the broker ${state}`, () => end);
  expect(end).toBe('exited');
}
