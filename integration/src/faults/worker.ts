// A consumer for the fault suite to kill. It appends each run to a file that all workers share.
import { openSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { type Broker, consume, type Subscription } from '@redeliver/core';
import { bind } from '@redeliver/core/internal';
import { failBatchesInPart } from './partial.ts';
import { POLICY, seeded, work } from './workload.ts';

export interface WorkerJob {
  readonly name: string;
  readonly url: string;
  /** The port in `url`, if that is a proxy's. */
  readonly proxyPort?: number;
  readonly subscription: Omit<Subscription, 'policy'>;
  readonly leaseMs: number;
  readonly seed: number;
  readonly file: string;
}

export type Command = 'fail in part' | 'heal' | 'stop';

const { name, url, proxyPort, subscription, leaseMs, seed, file } = JSON.parse(String(process.argv[2])) as WorkerJob;
// A Kafka client leaves the address in its URL for the one that the broker advertises.
const socketFactory = ({ onConnect }: { onConnect(): void }): unknown =>
  connect(Number(proxyPort), '127.0.0.1', onConnect);
const broker: Broker = (await import(`@redeliver/${name}`))[name](
  name === 'kafka' && proxyPort ? { url, socketFactory } : url,
);

let last: Command = 'heal';
process.on('disconnect', () => process.exit());
process.on('message', async (command: Command) => {
  last = command;
  if (command !== 'stop') return;
  await broker.close();
  process.exit();
});
failBatchesInPart(bind(broker, subscription).runtime.driver, seeded(seed), () => last === 'fail in part');

const log = openSync(file, 'a');
for (;;) {
  try {
    const consumer = await consume(broker, {
      ...subscription,
      policy: POLICY,
      concurrency: 50,
      lease: leaseMs,
      async handle(message) {
        await delay(2);
        // Synchronously, so that a kill loses no entry.
        work(message, Date.now(), (run) => writeSync(log, `${JSON.stringify(run)}\n`));
      },
    });
    consumer.on('error', ({ code, message }) => process.send?.(`${code}: ${message}`));
    process.send?.('ready');
    break;
  } catch (error) {
    // A start during an outage fails, as it should, and a supervisor would try again.
    process.send?.(`At start: ${(error as Error).message}`);
    await delay(500);
  }
}
