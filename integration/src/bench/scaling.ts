// How the rate grows with the number of consumer processes, when the handler is slow.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type Broker, provision } from '@redeliver/core';
import { connect, withParameters } from './contender.ts';
import { load, uniqueName } from './race.ts';
import { figure } from './report.ts';
import { bodiesOf } from './workloads.ts';

const FLEETS = [1, 2, 4, 8];
/** One process can handle 200 a second. */
const HANDLER = { concurrency: 20, ms: 100 };
/** Five seconds of work for each process. */
const SHARE = 1000;
/** Where a partition belongs to one consumer, there must be as many as there are processes. */
const PARAMETERS: Record<string, string> = { kafka: 'partitions=8' };

export type ScalingJob = { name: string; url: string; source: string; group: string } & typeof HANDLER;

/** Publishes `count` messages to idle consumers. Resolves to when each ended, and how many of the consumers ran one. */
async function work(broker: Broker, source: string, fleet: ChildProcess[], count: number) {
  const ends: number[] = [];
  const busy = new Set<ChildProcess>();
  const finished = new Promise<void>((resolve) => {
    for (const child of fleet) {
      child.removeAllListeners('message').on('message', (at: number) => {
        busy.add(child);
        if (ends.push(at) === count) resolve();
      });
    }
  });
  await Promise.all([load(broker, source, bodiesOf(0, count)), finished]);
  return { ms: Math.max(...ends) - Math.min(...ends) + HANDLER.ms, busy: busy.size };
}

export async function scaling(name: string, url: string, scale: number): Promise<Map<string, string>> {
  const figures = new Map<string, string>();
  await using broker = await connect(name, withParameters(url, PARAMETERS[name]));
  const job: ScalingJob = { name, url, source: uniqueName(), group: uniqueName(), ...HANDLER };
  await provision(broker, { source: job.source, group: job.group });
  const fleet: ChildProcess[] = [];
  let alone: number | undefined;
  try {
    for (const size of FLEETS) {
      while (fleet.length < size) {
        fleet.push(fork(new URL('scaling-worker.js', import.meta.url), [JSON.stringify(job)]));
        await once(fleet.at(-1) as ChildProcess, 'message');
      }
      // Until the broker has shared the source among all of them.
      for (let tries = 1; (await work(broker, job.source, fleet, size * 200)).busy < size; tries++) {
        if (tries === 15) throw new Error(`Some of ${size} consumers never got a message.`);
      }
      const count = Math.round(size * SHARE * scale);
      const rate = (count * 1000) / (await work(broker, job.source, fleet, count)).ms;
      alone ??= rate;
      figures.set(`${size}`, `${figure(rate)} (${figure((100 * rate) / size / alone)}%)`);
      console.error(`${name}: ${size} processes: ${figures.get(`${size}`)}`);
    }
  } finally {
    for (const child of fleet) child.kill();
  }
  return figures;
}
