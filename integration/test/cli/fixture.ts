import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { counts, DeadLetter, deadLetters, type Failure, provision } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { inject, type TestContext, vi } from 'vitest';
import { linkRedeliver } from '../docs/manual.ts';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const bin = join(root, 'packages/cli/bin/redeliver.js');
export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 150_000, interval: 50 });
export const uniqueName = () => `cli-${randomBytes(5).toString('hex')}`;
export const jsonLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export function watch(child: ChildProcessWithoutNullStreams) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {});
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** A directory to run the built command in, where modules can import `redeliver`. */
export async function workspace({ onTestFinished }: TestContext, variables: Record<string, string> = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'redeliver-cli-'));
  await linkRedeliver(join(dir, 'node_modules'));
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }');
  const env = { ...process.env, REDELIVER_URL: undefined, REDELIVER_TO_URL: undefined, ...variables };
  const children: ChildProcessWithoutNullStreams[] = [];
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL');
    await rm(dir, { recursive: true });
  });
  const launch = (program: string, args: string[]) => {
    const started = watch(spawn(program, args, { cwd: dir, env }));
    children.push(started.child);
    return started;
  };
  const start = (line: string, nodeFlags: string[] = []) =>
    launch(process.execPath, [...nodeFlags, bin, ...line.split(' ')]);
  return {
    dir,
    launch,
    start,
    write: (name: string, content: string | Buffer) => writeFile(join(dir, name), content),
    run(line: string, input: string | Buffer = '') {
      const { child, ended } = start(line);
      child.stdin.end(input);
      return ended;
    },
  };
}

export function letter(id: string, failure: Partial<Failure> = {}, content = {}): DeadLetter {
  const error = { name: 'Error', code: 'ECONNREFUSED', message: `connect failed for ${id}` };
  const times = { publishedAt: Date.now() - 2000, failedAt: Date.now() - 1000 };
  return new DeadLetter(
    { id, body: Buffer.from(JSON.stringify({ id })), headers: {}, ...content },
    { reason: 'exhausted', attempts: 5, error, source: 'orders', group: 'billing', redrives: 0, ...times, ...failure },
  );
}

export const letters = (length: number, content = {}) =>
  Array.from({ length }, (_, index) => letter(`order-${index}`, {}, content));

/** A subscription on RabbitMQ with these dead letters, and a workspace whose REDELIVER_URL points at it. */
export async function withLetters(context: TestContext, stored: DeadLetter[], variables = {}) {
  const url = inject('brokers').rabbitmq;
  const broker = rabbitmq(url);
  context.onTestFinished(() => broker.close());
  const subscription = { source: uniqueName(), group: 'billing', policy: { attempts: 1 } };
  await provision(broker, subscription);
  const store = deadLetters(broker, subscription);
  await store.import(stored);
  return {
    ...(await workspace(context, { REDELIVER_URL: url, ...variables })),
    broker,
    subscription,
    store,
    flags: `-s ${subscription.source} -g billing`,
    counts: () => counts(broker, subscription),
    async ids() {
      const ids = [];
      for await (const { id } of store.list()) ids.push(id);
      return ids;
    },
  };
}
