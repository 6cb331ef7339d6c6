import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describeBroker, download } from '@redeliver/brokers/internal';
import { until } from '../fixture.ts';
import { hostsOf } from './bare.ts';

/** Kafka's own client, from the broker's jars, in one process for any number of consumers. */
export async function startJava(url: string) {
  const jars = join(await download('kafka', describeBroker('kafka').download), 'lib', '*');
  const program = fileURLToPath(new URL('JavaClient.java', import.meta.url));
  const child = spawn(
    'java',
    ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', jars, program, String(hostsOf(url))],
    {
      stdio: ['pipe', 'pipe', 'ignore'],
    },
  );
  const exited = once(child, 'exit');
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  const said = (start: string) =>
    lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length + 1));
  const command = (...words: unknown[]) => child.stdin.write(`${words.join(' ')}\n`);

  return {
    consume(group: string, topic: string, strategy = 'RangeAssignor') {
      const name = randomUUID();
      command('consume', name, group, topic, strategy);
      return {
        texts: () => said(`${name} value`),
        held: () => Number(said(`${name} holds`).at(-1) ?? 0),
        async stop() {
          command('stop', name);
          await until(() => said(`${name} stopped`).length > 0);
        },
      };
    },
    async limit(clientId: string, bytesPerSecond: number) {
      command('quota', clientId, bytesPerSecond);
      await until(() => said(`${clientId} limited`).length > 0);
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await exited;
    },
  };
}
