import { counts, fromExportLine, migrate, NonRetryableError, toExportLine } from '@redeliver/core';
import { expect, it } from 'vitest';
import { memory } from '../src/index.ts';
import { fail, rig } from './rig.ts';

async function withLetters() {
  const made = await rig();
  const consumer = await made.start({ handle: () => fail(new NonRetryableError()) });
  await made.publish('a', 'b');
  await made.broker.advance();
  await consumer.stop();
  return made;
}

const signal = new AbortController();

it.each([
  ['a regular expression for where', ({ letters }) => letters.purge({ where: /timeout/ })],
  ['a set for where', ({ letters }) => letters.purge({ where: new Set(['m-1']) })],
  ['a promise for the options', ({ letters }) => letters.purge(Promise.resolve({ limit: 1 }))],
  ['null for a time', ({ letters }) => letters.purge({ where: { since: null } })],
  ['an age in milliseconds', ({ letters }) => letters.purge({ where: { since: 3_600_000 } })],
  ['a day that does not exist', ({ letters }) => letters.purge({ where: { until: '2999-02-30' } })],
  ['epoch seconds', ({ letters }) => letters.purge({ where: { since: 1_900_000_000 } })],
  ['an object for a rate', ({ letters }) => letters.redrive({ rate: { limit: 1, per: '1s' } })],
  ['a controller as the signal of a reading', ({ letters }) => letters.count({ signal })],
  ['a controller as the signal of an import', ({ letters }) => letters.import([], { signal })],
  ['a controller as the signal of counts', ({ broker, subscription }) => counts(broker, subscription, { signal })],
  [
    'a controller as the signal of a migration',
    ({ broker, subscription }) => migrate({ from: broker, to: memory(), subscription, signal }),
  ],
  ['text for onProgress', ({ letters }) => letters.summary({ onProgress: 'bar' })],
  ['one letter to import', async ({ letters, listed }) => letters.import((await listed())[0])],
  ['unread lines to import', async ({ letters, listed }) => letters.import((await listed()).map(toExportLine))],
  ['text for redrive', async ({ letters, listed }) => letters.import(await listed(), { redrive: 'false' })],
])('refuses %s, and changes nothing', async (_, call) => {
  const made = await withLetters();
  await expect(call(made)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  expect(await counts(made.broker, made.subscription)).toEqual({ backlog: 0, waiting: 0, deadLetters: 2 });
});

it('resolves a move as not complete when its signal has aborted before it began', async () => {
  const { letters } = await withLetters();
  expect(await letters.redrive({ signal: AbortSignal.abort() })).toMatchObject({ moved: 0, complete: false });
});

it('ends a listing at the next letter when its signal aborts', async () => {
  const { letters } = await withLetters();
  const controller = new AbortController();
  const listing = letters.list({ signal: controller.signal })[Symbol.asyncIterator]();
  await listing.next();
  controller.abort();
  await expect(listing.next()).rejects.toMatchObject({ name: 'AbortError' });
});

it('reads an export line as an editor on Windows saves it', async () => {
  const [letter] = await (await withLetters()).listed();
  expect(fromExportLine(`\ufeff${toExportLine(letter)}\r`).id).toBe(letter.id);
});

it('keeps the failure of a foreign letter whose time or count is nonsense', async () => {
  const { broker, subscription, letters, listed } = await rig();
  const foreign = { attempts: -1, error: { name: 'Theirs', message: 'no' } };
  const stored = broker.internals().store.deadLettersOf(subscription);
  stored.add({ body: Buffer.from('a'), headers: {}, sequence: 0, storedAt: -1, foreign });
  await letters.import(await listed());
  expect((await listed()).map(({ failure }) => failure.error?.name)).toEqual(['Theirs', 'Theirs']);
});
