import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import type { Harness } from '../harness.ts';
import { type Report, runTask, type WorkerTask } from './task.ts';

/** The build, also when this file runs from the source. */
const MAIN = fileURLToPath(new URL('../../dist/child/main.js', import.meta.url));

/** The argument of `main.ts`. */
export interface Launch {
  readonly module: string;
  readonly name: string;
  readonly url: string | undefined;
  /** Sends to a proxy what the client addresses to the broker's port. */
  readonly redirect: { readonly from: number; readonly to: number } | undefined;
  readonly task: WorkerTask;
}

/** A running task, in a child process or in a simulated one. */
export interface Worker {
  /** Resolves to `'killed'` or `'exited'`. Any other end rejects, with what the process printed. */
  readonly ended: Promise<'killed' | 'exited'>;
  /** Has it close its broker. */
  stop(): void;
  kill(): void;
}

export function spawnWorker(
  harness: Harness,
  task: WorkerTask,
  listen: (report: Report) => void,
  via?: { port: number; url: string },
): Worker {
  const { name, network, module = `@redeliver/${name}` } = harness;
  const redirect = network && via ? { from: network.port, to: via.port } : undefined;
  const path = createRequire(String(expect.getState().testPath)).resolve(module);
  const launch: Launch = { module: pathToFileURL(path).href, name, url: via?.url ?? network?.url, redirect, task };

  const child = spawn(process.execPath, [MAIN, JSON.stringify(launch)], { stdio: ['pipe', 'ignore', 'pipe', 'pipe'] });
  let printed = '';
  child.stderr?.on('data', (chunk) => (printed += chunk));
  // Stopping a process that has just died is no fault.
  child.stdin?.on('error', () => {});
  createInterface(child.stdio[3] as Readable).on('line', (line) => listen(JSON.parse(line)));
  return {
    ended: once(child, 'close').then(([code, signal]) => {
      if (signal === 'SIGKILL') return 'killed';
      if (code === 0) return 'exited';
      throw new Error(`A consumer process ended with ${signal ?? `code ${code}`}.\n${printed.slice(-4000)}`);
    }),
    stop: () => child.stdin?.end(),
    kill: () => child.kill('SIGKILL'),
  };
}

/** For a broker that no other process can reach. */
export function simulateWorker(
  simulation: NonNullable<Harness['simulation']>,
  task: WorkerTask,
  listen: (report: Report) => void,
): Worker {
  const { broker, crash } = simulation.connect();
  let alive = true;
  let end: (how: 'killed' | 'exited') => void;
  const ended = new Promise<'killed' | 'exited'>((resolve, reject) => {
    end = resolve;
    runTask(broker, task, { report: (report) => alive && listen(report), die: kill }).catch(reject);
  });
  function kill(): void {
    alive = false;
    crash();
    // Only to end its timers: nothing that it does now reaches the broker.
    void broker.close();
    end('killed');
  }
  return { ended, kill, stop: () => void broker.close().then(() => end('exited')) };
}
