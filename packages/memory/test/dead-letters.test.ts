import {
  counts,
  deadLetters,
  fromExportLine,
  migrate,
  NonRetryableError,
  provision,
  RetryableError,
  toExportLine,
} from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, numbered, rig } from './rig.ts';

/** Every third has the code DB, in a cause. */
async function withLetters(count, brokerOptions?) {
  const made = await rig({}, brokerOptions);
  const consumer = await made.start({
    handle(message) {
      const number = Number(message.text());
      const cause = Object.assign(new Error('pool'), { code: 'DB' });
      throw number % 3 === 0
        ? new Error(`No row ${number} for user-a${number}f`, { cause })
        : new NonRetryableError(`Card ${number}`);
    },
  });
  await made.publish(numbered(count));
  await made.broker.advance();
  await consumer.stop();
  return made;
}

it('groups errors that differ only in ids and numbers', async () => {
  const { broker, letters } = await withLetters(30);
  await broker.advance('2h');
  expect(await letters.summary()).toMatchObject({
    total: 30,
    oldestAgeMs: 7_200_000,
    groups: [
      { reason: 'non-retryable', pattern: 'Card #', count: 20 },
      { reason: 'unclassified', pattern: 'No row # for #', count: 10 },
    ],
  });
});

it('selects by every field', async () => {
  const { broker, letters, listed } = await withLetters(30);
  const [first] = await listed({ limit: 1 });
  await broker.advance('2h');
  const count = (where) => letters.count({ where });
  expect(await count({ code: 'DB' })).toBe(10);
  expect(await count({ name: 'NonRetryableError', reason: ['non-retryable'] })).toBe(20);
  expect(await count({ ids: [first.id] })).toBe(1);
  expect([await count({ message: 'Card #' }), await count({ message: 'row 2' })]).toEqual([20, 3]);
  expect(await count({ ids: [] })).toBe(0);
  expect([await count({ since: '1h' }), await count({ until: '1h' })]).toEqual([0, 30]);
  expect(await count((letter) => letter.json() < 4)).toBe(4);
});

it.each([
  { cod: 'DB' },
  { reason: 'exausted' },
  { since: '2027-01-01 09:00' },
  { since: 'yesterday' },
  async () => false,
  null,
])('purges nothing on a selection that it cannot be sure of: %#', async (where) => {
  const { letters } = await withLetters(3);
  await expect(letters.purge({ where })).rejects.toHaveProperty('code');
  expect(await letters.count()).toBe(3);
});

it('redrives a selection once, and says when a limit left some', async () => {
  const { broker, subscription, letters } = await withLetters(1200);
  const where = { code: 'DB' };
  expect(await letters.redrive({ where, dryRun: true })).toMatchObject({ moved: 400, complete: true });
  expect(await letters.redrive({ where, limit: 350 })).toMatchObject({ moved: 350, complete: false });
  expect(await letters.redrive({ where, limit: 50 })).toMatchObject({ moved: 50, complete: true });
  expect(await letters.redrive({ where })).toEqual({ moved: 0, failed: 0, failures: [], complete: true });
  expect(await counts(broker, subscription)).toEqual({ backlog: 400, waiting: 0, deadLetters: 800 });
});

it('stops on its signal with a report that adds up', async () => {
  const { broker, subscription, letters } = await withLetters(30);
  const controller = new AbortController();
  const result = await letters.redrive({ rate: 100, signal: controller.signal, onProgress: () => controller.abort() });
  expect(result).toMatchObject({ moved: 10, complete: false });
  expect(await counts(broker, subscription)).toEqual({ backlog: 10, waiting: 0, deadLetters: 20 });
});

it.each([
  [true, { moved: 3, complete: false, deadCanaries: expect.any(Array) }, 30],
  [false, { moved: 30, complete: true }, 0],
])('sends canaries first (still broken: %s)', async (broken, expected, left) => {
  const { broker, start, letters } = await withLetters(30);
  await start({ handle: () => broken && fail(new RetryableError()) });
  const redriving = letters.redrive({ canary: 3, canaryWait: '4m' });
  await broker.advance('5m');
  expect(await redriving).toMatchObject(expected);
  expect(await letters.count()).toBe(left);
});

it('repairs a letter through an edited export', async () => {
  const { broker, start, letters, listed } = await withLetters(1);
  const [letter] = await listed();
  const seen = [];
  await start({ handle: (message) => seen.push([message.id, message.text()]) });
  await letters.import([fromExportLine(toExportLine(letter).replace('"body":"0"', '"body":"fixed"'))], {
    redrive: true,
  });
  await broker.advance();
  expect(seen).toEqual([[letter.id, 'fixed']]);
});

it('migrates what fits, and names what stays', async () => {
  const from = await withLetters(5, { frozen: false });
  const to = await rig({}, { frozen: false, maxMessageBytes: 10_000 });
  const consumer = await from.start({ handle: () => fail(new RetryableError('', { after: '10m' })) });
  await from.publish({ id: 'waiting', body: 'w' });
  await from.broker.advance();
  await consumer.stop();
  await from.publish({ id: 'huge', body: 'x'.repeat(20_000) }, numbered(2500));
  const bystander = { source: 'orders', group: 'audit' };
  await provision(to.broker, bystander);

  const options = { from: from.broker, to: to.broker, subscription: from.subscription };
  expect(await migrate({ ...options, dryRun: true })).toMatchObject({
    parts: { backlog: 2501, waiting: 1, deadLetters: 5 },
    differences: [{ aspect: 'Largest message, in bytes', to: '10,000', worse: true }],
  });
  expect(await migrate(options)).toMatchObject({
    moved: 2506,
    failures: [{ id: 'huge', error: { code: 'MESSAGE_TOO_LARGE' } }],
    parts: { backlog: 2500, waiting: 1, deadLetters: 5 },
    remaining: { backlog: 1, waiting: 0, deadLetters: 0 },
    complete: false,
  });
  expect(await counts(to.broker, bystander)).toEqual({ backlog: 0, waiting: 0, deadLetters: 0 });
  expect(await deadLetters(to.broker, to.subscription).count({ where: { code: 'DB' } })).toBe(2);

  const seen = [];
  await to.start({ concurrency: 1, handle: (message) => seen.push(`${message.text()}@${message.attempt}`) });
  await to.broker.advance('9m');
  expect(seen).toEqual(numbered(2500).map((body) => `${body}@1`));
  await to.broker.advance('1m');
  expect(seen.at(-1)).toBe('w@2');
});
