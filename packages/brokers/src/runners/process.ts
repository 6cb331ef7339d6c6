import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describeBroker } from '../catalog.ts';
import { download, downloaders } from '../downloads.ts';
import { requirePrograms } from '../programs.ts';
import type { Instance, InstanceSpec, Runner } from '../runner.ts';

/** Runs each broker as a process group of its own, in a temporary folder. */
export const processRunner: Runner = {
  async check(names) {
    const programs = names.flatMap((name) => {
      const description = describeBroker(name);
      return [...description.programs, ...downloaders(name, description.download)];
    });
    requirePrograms(
      `Running ${names.join(', ')} without containers`,
      programs,
      'Or use a Docker engine, with the package testcontainers installed.',
    );
  },

  async create(spec) {
    const home = await download(spec.name, describeBroker(spec.name).download);
    const dir = await realpath(await mkdtemp(join(tmpdir(), `redeliver-${spec.name}-`)));
    try {
      return await createIn(dir, home, spec);
    } catch (error) {
      await removeDir(dir);
      throw error;
    }
  },
};

async function createIn(dir: string, home: string, spec: InstanceSpec): Promise<Instance> {
  const launch = spec.launch({ dir, bind: '127.0.0.1' });
  for (const [name, content] of Object.entries({ ...launch.files, 'start.sh': launch.script })) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  const log = join(dir, 'output.log');
  const PATH = join(home, 'env', 'bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, JARS: join(home, 'lib', '*') };
  const watchdog = startWatchdog(dir);
  let child: ChildProcess | undefined;
  let pid = 0;

  async function halt(graceMs: number) {
    if (!child) return;
    const exit = once(child, 'exit');
    const timer = setTimeout(killGroup, graceMs, pid);
    child.ref();
    if (graceMs > 0) child.kill('SIGTERM');
    await exit;
    clearTimeout(timer);
  }

  return {
    launch,
    handle: () => ({ runner: 'process', pid, dir }),
    async start() {
      const out = openSync(log, 'w');
      const started = spawn('/bin/sh', ['-e', join(dir, 'start.sh')], {
        cwd: dir,
        env,
        detached: true,
        stdio: ['ignore', out, out],
      });
      closeSync(out);
      if (started.pid === undefined) throw (await once(started, 'error'))[0];
      child = started;
      pid = started.pid;
      watchdog.pipe.write(`${pid}\n`);
      started.unref();
      started.once('exit', () => {
        child = undefined;
        killGroup(pid);
        watchdog.pipe.write('\n');
      });
    },
    running: async () => child !== undefined,
    output: () => readFile(log, 'utf8'),
    halt,
    signal: async (signal) => child && killGroup(pid, signal),
    detach: watchdog.dismiss,
    async remove() {
      await halt(0);
      await removeDir(dir);
      watchdog.pipe.end();
    },
  };
}

/**
 * Kills the process group last written to the returned pipe, and deletes the folder, when that pipe closes.
 * The system closes it however this process ends, so it works after SIGKILL, where an exit handler would not run.
 */
function startWatchdog(dir: string): { pipe: Socket; dismiss(): void } {
  const script = `
    while read -r line; do group=$line; done
    if [ -n "$group" ]; then kill -s KILL -- "-$group"; sleep 1; fi
    rm -rf "$0"`;
  const watchdog = spawn('/bin/sh', ['-c', script, dir], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  watchdog.unref();
  // Without its watchdog the broker still works, and `stop` still cleans up.
  const pipe = (watchdog.stdin as Socket).unref().on('error', () => {});
  return { pipe, dismiss: () => watchdog.kill('SIGKILL') };
}

/** A pid may have been given to another program since. Only the broker has its folder on its command line. */
export async function processRuns({ pid, dir }: { pid: number; dir: string }): Promise<boolean> {
  const { stdout } = await promisify(execFile)('ps', ['-ww', '-o', 'args=', '-p', String(pid)]).catch((error) => {
    if (error.code === 1) return { stdout: '' };
    throw error;
  });
  return stdout.includes(dir);
}

export async function removeProcess(handle: { pid: number; dir: string }): Promise<void> {
  while (await processRuns(handle)) {
    killGroup(handle.pid);
    await delay(50);
  }
  await removeDir(handle.dir);
}

function killGroup(pid: number, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

function removeDir(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true, maxRetries: 5 });
}
