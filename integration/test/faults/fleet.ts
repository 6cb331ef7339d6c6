import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const WORKER = fileURLToPath(new URL('../../dist/faults/worker.js', import.meta.url));

/** Two consumer processes, and the runs that they have recorded. */
export async function startFleet(job) {
  const dir = await mkdtemp(join(tmpdir(), 'redeliver-faults-'));
  const file = join(dir, 'runs.jsonl');
  await writeFile(file, '');
  /** What the workers have said lately, for the report of a failure. */
  const errors = [];
  const unexpectedExits = [];

  function spawn() {
    const child = fork(WORKER, [JSON.stringify({ ...job, file })], { execArgv: ['--no-warnings'] });
    const worker = { child, dismissed: false, exited: once(child, 'exit'), ready: undefined };
    worker.ready = new Promise((resolve) =>
      child.on('message', (text) => (text === 'ready' ? resolve() : errors.push(text) > 10 && errors.shift())),
    );
    worker.exited.then((how) => worker.dismissed || unexpectedExits.push(how));
    return worker;
  }

  async function dismiss(worker, how) {
    worker.dismissed = true;
    if (how === 'kill') worker.child.kill('SIGKILL');
    else worker.child.send('stop');
    await worker.exited;
  }

  const workers = [spawn(), spawn()];
  const ready = () => Promise.all(workers.map((worker) => Promise.race([worker.ready, worker.exited])));
  const recorded = [];
  let position = 0;
  let rest = '';
  async function readOn() {
    for await (const chunk of createReadStream(file, { start: position, encoding: 'latin1' })) {
      position += chunk.length;
      const lines = (rest + chunk).split('\n');
      rest = lines.pop();
      for (const line of lines) recorded.push(JSON.parse(line));
    }
    return recorded;
  }
  let reading = Promise.resolve(recorded);
  function runs() {
    reading = reading.then(readOn);
    return reading;
  }
  await ready();
  return {
    errors,
    unexpectedExits,
    async replace(index, how) {
      await dismiss(workers[index], how);
      workers[index] = spawn();
      await ready();
    },
    tell(command) {
      for (const { child } of workers) child.send(command);
    },
    runs,
    /** Waits a while for a message from `n` on to run, so that a fault strikes with messages in flight. */
    async reached(n) {
      for (let waited = 0; waited < 20_000 && !((await runs()).at(-1)?.n >= n); waited += 10) await delay(10);
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(workers.map((worker) => dismiss(worker, 'kill')));
      await rm(dir, { recursive: true });
    },
  };
}

export const consumerFaults = (fleet, random) => ({
  'kill a consumer': () => fleet.replace(Math.floor(random() * 2), 'kill'),
  'deploy a consumer': () => fleet.replace(Math.floor(random() * 2), 'stop'),
});
