// What an operator does, through the API, the command and the console.
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createConsole } from '@redeliver/console';
import {
  consume,
  counts,
  DeadLetter,
  deadLetters,
  doctor,
  publish,
  RetryableError,
  retries,
  type Subscription,
  status,
} from '@redeliver/core';
import { slices } from '../by-hand.ts';
import { bodiesOf, CONCURRENCY } from '../workloads.ts';
import { expectCount, type Survey, subscribe } from './survey.ts';

const COMMAND = fileURLToPath(new URL('../../../../packages/cli/bin/redeliver.js', import.meta.url));
/** Only the first letter has it. */
const NEEDLE = '"n":0,';

function lettersFor({ source, group }: Subscription, count: number): DeadLetter[] {
  const now = Date.now();
  return bodiesOf(0, count).map((body, n) => {
    const error = { name: 'Error', message: `Order ${n} was refused with status code ${500 + (n % 4)}` };
    const failure = { reason: 'exhausted', attempts: 5, error, source, group, redrives: 0 } as const;
    return new DeadLetter(
      { id: `order-${n}`, body: Buffer.from(body), headers: {} },
      { ...failure, publishedAt: now, failedAt: now },
    );
  });
}

async function lengthOf(messages: AsyncIterable<unknown>): Promise<number> {
  let length = 0;
  for await (const _ of messages) length++;
  return length;
}

async function inConsole({ broker, count, time }: Survey, subscription: Subscription): Promise<void> {
  await using web = createConsole({
    subscriptions: [{ ...subscription, broker }],
    url: 'http://localhost/',
    token: false,
  });
  const call = async (path: string, query: object, body?: object) => {
    const params = new URLSearchParams({
      subscription: `${broker.name}/${subscription.source}/${subscription.group}`,
      ...query,
    });
    const post = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await web.fetch(new Request(`http://localhost/api/${path}?${params}`, post));
    if (!response.ok) throw new Error(await response.text());
    return response;
  };
  const found = async (query = {}) =>
    (await (await call('letters', query)).json()) as { view: string; matching: number };
  await time('Console: read the letters', async () => {
    await call('scan', {}, {});
    while (((await (await call('status', {})).json()) as { busy: boolean }).busy) await sleep(5);
  });
  expectCount('The console', (await found()).matching, count);
  const { matching } = await time('Console: search them', () => found({ search: NEEDLE }));
  expectCount("The console's search", matching, 1);
}

/** It leaves twice the letters that it found. */
async function byCommand({ url, time }: Survey, { source, group }: Subscription): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'redeliver-bench-'));
  const run = (words: string, ...flags: string[]) =>
    time(`\`redeliver ${words}\``, () =>
      promisify(execFile)(process.execPath, [COMMAND, ...words.split(' '), url, '-s', source, '-g', group, ...flags]),
    );
  try {
    await run('dlq export', '--file', join(folder, 'letters.jsonl'));
    await run('dlq import', '--file', join(folder, 'letters.jsonl'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

export async function onDeadLetters(survey: Survey): Promise<void> {
  const { broker, count, time } = survey;
  const subscription = await subscribe(survey);
  const letters = deadLetters(broker, subscription);
  await time('Take the lock and release it', () => letters.import([]));
  const stored = lettersFor(subscription, count);
  expectCount('import', (await time('`import`', () => letters.import(stored))).moved, count);
  await time('`counts`', () => counts(broker, subscription));
  await time('`doctor`', () => doctor(broker, subscription));
  await time('`status`', () => status(broker, subscription));
  expectCount(
    'where.text',
    await time('Search by `where.text`', () => lengthOf(letters.list({ where: { text: NEEDLE } }))),
    1,
  );
  await inConsole(survey, subscription);
  // Another process cannot reach the memory broker.
  const reachable = broker.name !== 'memory';
  if (reachable) await byCommand(survey, subscription);
  else await letters.import(stored);

  await consume(broker, { ...subscription, concurrency: CONCURRENCY, handle() {} });
  const { moved } = await time('`redrive` of twice as many, with 5 canaries', () => letters.redrive({ canary: 5 }));
  expectCount('redrive', moved, 2 * count);
}

/** Where the broker hides waiting retries, this times how long it takes to say so. */
export async function onRetries(survey: Survey): Promise<void> {
  const { broker, count, time } = survey;
  const subscription = await subscribe(survey, '5m');
  const messages = bodiesOf(0, count).map((body) => ({ body }));
  for (const slice of slices(messages, 5000)) await publish(broker, subscription.source, slice);
  const handle = () => Promise.reject(new RetryableError('down', { after: '5m' }));
  const consumer = await consume(broker, { ...subscription, concurrency: CONCURRENCY, handle });
  let left = count;
  await new Promise<void>((resolve) => consumer.on('retry', () => --left === 0 && resolve()));
  await consumer.stop();

  const waiting = retries(broker, subscription);
  const listed = await time('Waiting retries: list', () => lengthOf(waiting.list()));
  const cancelled = await time('Waiting retries: cancel half', () => waiting.cancel({ limit: Math.floor(count / 2) }));
  const run = await time('Waiting retries: run the rest now', () => waiting.runNow());
  expectCount('Waiting retries', cancelled.moved + run.moved, listed);
}
