import { readFile } from 'node:fs/promises';
import { consume, fromExportLine, provision, publish, RetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { billing, letter, numbered } from '../../../packages/console/test/rig.ts';
import { follow, press, see, serve, useBrowser } from './browser.ts';

const open = useBrowser();

it('shows any place among 200,000 letters, with few rows in the page', async () => {
  const page = await open((await serve(numbered(200_000))).letters);
  await see(page, '200,000 letters');
  for (const share of [0.5, 0.123, 0.999, 0]) {
    await page.locator('.list').evaluate((list, at) => list.scrollTo(0, list.scrollHeight * at), share);
    await see(page, `order m${200_000 * share + 1} failed`);
    expect(await page.getByRole('listitem').count()).toBeLessThan(50);
  }
  await page.getByRole('link', { name: 'order m0 failed' }).press('End');
  await page.locator('a:focus', { hasText: 'm199999' }).waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'm199999' }).waitFor();
  await page.keyboard.press('Escape');
  await page.locator('a:focus', { hasText: 'm199999' }).waitFor();
});

it('shows markup and control characters in a message as text', async () => {
  const markup = '<img id="made" src="x">';
  const page = await open((await serve([letter(markup, { body: `${markup}\u202e`, message: markup })])).letters);
  await page.getByRole('listitem').getByRole('link').click();
  expect(await page.getByRole('region', { name: 'Body' }).innerText()).toContain(`${markup}\\u202e`);
  expect(await page.locator('#made').count()).toBe(0);
});

it('keeps filters in the address, and the token out of it', async () => {
  const page = await open((await serve(numbered(30))).letters);
  await page.getByRole('searchbox').pressSequentially('m2');
  await see(page, '11 letters');
  await page.reload();
  await see(page, '11 letters');
  expect(page.url()).not.toContain('token');
  await see(await open(page.url()), 'Open the link that the console printed');
});

it('exports a selection when read-only, at phone width', async () => {
  const { letters } = await serve(numbered(3), { readOnly: true });
  const page = await open(letters, { viewport: { width: 360, height: 740 } });
  await page.getByLabel('Select m1').check();
  expect(await page.getByRole('button', { name: /Redrive|Purge/ }).count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await press(page, 'Export');
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Export 1 letter')]);
  expect(file.suggestedFilename()).toBe('orders-billing.jsonl');
  expect(fromExportLine(await readFile(await file.path(), 'utf8')).id).toBe('m1');
});

it('does a dry run, keeps its rate, and cancels a slow redrive', async () => {
  const page = await open((await serve(numbered(500))).letters);
  await press(page, 'Redrive all');
  await page.getByLabel('Rate').fill('1');
  await press(page, 'Dry run');
  await see(page, 'would redrive 500 letters');
  await press(page, 'Redrive all');
  expect(await page.getByLabel('Rate').inputValue()).toBe('1');
  await press(page, 'Redrive 500 letters');
  await page.getByRole('progressbar').waitFor();
  await press(page.getByRole('status'), 'Cancel');
  await see(page, 'of 500 letters. Cancelled.');
});

it('says that the broker is down, and recovers', async () => {
  const { broker, link } = await serve(numbered(2));
  broker.faults.down();
  const page = await open(link);
  await page.getByRole('alert').waitFor();
  await follow(page, 'Dead letters');
  await see(page, 'The dead letters could not be read');
  broker.faults.up();
  await page.reload();
  await see(page, '2 letters');
});

it('finds text anywhere in a letter, and offers to search the queue where the view cannot tell', async () => {
  const caused = letter('caused', {
    error: { name: 'Error', message: 'outer', causes: [{ name: 'Error', message: 'no ord-2' }] },
  });
  const stored = [
    letter('late', { body: `${'x'.repeat(2000)}ORD-1` }),
    caused,
    letter('huge', { body: `${'x'.repeat(2 ** 20)}ord-3` }),
  ];
  const page = await open((await serve(stored)).letters);
  for (const [text, id] of Object.entries({ 'ord-1 ': 'late', 'ord-2': 'caused' })) {
    await page.getByRole('searchbox').fill(text);
    await page.getByRole('heading', { name: '1 letter' }).waitFor();
    await page.getByLabel(`Select ${id}`).waitFor();
  }
  await page.getByRole('searchbox').fill('acme');
  await page.getByLabel('Select late').waitFor();
  await page.getByRole('searchbox').fill('ord-3');
  await see(page, 'No match in this view');
  await press(page, 'Search the queue');
  await page.getByLabel('Select huge').waitFor();
});

it('opens and ticks by itself each of two letters with one id', async () => {
  const twins = ['first', 'second'].map((body) => letter('twin', { body, reason: 'broker' }));
  const { letters, store } = await serve(twins);
  const page = await open(letters);
  await follow(page.getByRole('listitem'), 'first');
  expect(await page.getByRole('region', { name: 'Body' }).innerText()).toContain('first');
  await page.keyboard.press('Escape');
  await page.getByLabel('Select twin').first().check();
  await press(page, 'Purge');
  await press(page, 'Purge 1 letter');
  await see(page, 'Purged 1 letter.');
  expect([await store.count(), await store.count({ where: { text: 'second' } })]).toEqual([1, 1]);
});

it('names what a dialog acts on, and closes it on Back', async () => {
  const stored = [401, 503].map((status) =>
    letter(`m${status}`, { message: `Request failed with status code ${status}` }),
  );
  const page = await open((await serve(stored)).letters);
  const groups = page.getByRole('navigation', { name: 'Errors' });
  await follow(groups, 'status code 401');
  await follow(groups, 'status code 503');
  await press(page, 'Purge');
  await see(page.getByRole('dialog'), 'status code 503');
  await page.goBack();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

it('saves an export whatever fails after it, and says so when the export itself fails', async () => {
  const page = await open((await serve(numbered(19))).letters);
  await press(page, 'Export');
  await page.getByRole('dialog', { name: 'Export 19 letters?' }).waitFor();
  await page.route('**/api/**', (route) => route.abort());
  await press(page, 'Export 19 letters');
  await see(page.getByRole('dialog'), 'does not answer');
  await page.route('**/api/export*', (route) => route.continue());
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Export 19 letters')]);
  expect(file.suggestedFilename()).toBe('orders-billing.jsonl');
});

it.each([
  { status: 302, headers: { location: '/login' } },
  { status: 200, contentType: 'text/html', body: '<form></form>' },
  { status: 401, json: { error: 'expired' } },
])('asks to sign in again when a login answers $status to a purge', async (answer) => {
  const page = await open((await serve(numbered(2))).letters);
  await press(page, 'Purge');
  await page.route('**/api/purge*', (route) => route.fulfill(answer));
  await press(page, 'Purge 2 letters');
  await see(page.getByRole('dialog'), 'Sign in again');
});

it(`does not stop a colleague's redrive from a tab that is behind`, async () => {
  const { letters } = await serve(numbered(500));
  const [stale, colleague] = [await open(letters), await open(letters)];
  const redriveSlowly = async (page) => {
    await press(page, 'Redrive all');
    await page.getByLabel('Rate').fill('1');
    await page.getByRole('button', { name: /^Redrive \d+ letters$/ }).click();
    await page.getByRole('progressbar').waitFor();
  };
  await redriveSlowly(stale);
  await stale.route(/api\/(letters|follow)/, () => {});
  await press(colleague.getByRole('status'), 'Cancel');
  await see(colleague, 'Cancelled.');
  await redriveSlowly(colleague);
  const [answer] = await Promise.all([
    stale.waitForResponse('**/api/cancel*'),
    press(stale.getByRole('status'), 'Cancel'),
  ]);
  expect((await answer.json()).action.state).toBe('running');
});

it('keeps an edit on Escape, and the working token after a wrong one', async () => {
  const { letters } = await serve(numbered(1));
  const page = await open(letters);
  await follow(page.getByRole('listitem'), 'm0');
  await press(page, 'Edit and redrive');
  const editor = page.getByRole('textbox', { name: 'Body' });
  await editor.fill('typed');
  for (const _ of 'twice') await page.keyboard.press('Escape');
  expect(await editor.inputValue()).toBe('typed');
  await page.goto(letters.replace(/token=.*/, 'token=an-old-token-of-mine'));
  await see(page, '1 letter');
  await page.reload();
  await see(page, '1 letter');
});

it('shows text as it is: right to left, with its spaces, whole characters and whole keys', async () => {
  const id = 'customer-0d6f1c3e-5b7a-4c1d-9e2f-8a7b6c5d4e3f';
  const hebrew = letter(id, {
    body: '{"name":"שלום","n":12}',
    message: 'two  spaces',
    failedAt: Date.now() - 92.5 * 60_000,
  });
  const page = await open((await serve([hebrew, letter('cut', { body: `x${'é'.repeat(200_000)}` })])).letters);
  await see(page, /1 h 3[2-9] min ago/);
  const name = page.locator('.name', { hasText: id });
  expect(await name.evaluate((cell) => cell.scrollWidth <= cell.clientWidth)).toBe(true);
  expect(await page.locator('.preview bdi').allInnerTexts()).toEqual(['שלום']);
  await name.click();
  expect(await page.getByRole('region', { name: 'Error' }).innerText()).toContain('two  spaces');
  await page.keyboard.press('Escape');
  await follow(page.getByRole('listitem'), 'order cut failed');
  expect(await page.getByRole('region', { name: 'Body' }).innerText()).toMatch(/é$/);
  expect(await page.locator('.list').textContent()).not.toContain('\ufffd');
});

it('filters by time with the keyboard alone', async () => {
  const minutesAgo = [5, 30, 3000].map((minutes) => letter(`m${minutes}`, { failedAt: Date.now() - minutes * 60_000 }));
  const page = await open((await serve(minutesAgo)).letters, { timezoneId: 'UTC' });
  const shows = (name) => page.getByRole('heading', { name }).waitFor();
  await page.getByLabel('Time').press('ArrowDown');
  await shows('1 letter');
  await page.keyboard.press('ArrowDown');
  await shows('2 letters');
  await page.keyboard.press('End');
  await page.getByLabel('From', { exact: true }).fill('2020-01-01T00:00');
  await shows('3 letters');
  await page.getByLabel('Until').fill(new Date(Date.now() - 86_400_000).toISOString().slice(0, 16));
  await shows('1 letter');
});

it('follows provisioning and an outage on the overview, with one notice for all that is missing', async () => {
  const { broker, link } = await serve([], { subscription: { ...billing, group: 'late' } });
  const page = await open(link);
  await see(page, 'NOT_PROVISIONED');
  expect(await page.getByRole('alert').count()).toBe(1);
  await provision(broker, { ...billing, group: 'late' });
  await see(page, 'The broker agrees with the plan');
  broker.faults.down();
  await see(page, 'Not compared with the plan');
});

it('finds a message across subscriptions, runs and cancels retries, and reports each action with its user', async () => {
  const actions = [];
  const { broker, link } = await serve([letter('order-7')], {
    user: () => 'on-call',
    onAction: (it) => actions.push(it),
  });
  const handled = [];
  const wait = new RetryableError('gateway down', { after: '10m' });
  await consume(broker, {
    ...billing,
    handle: ({ id }, { attempt }) => (attempt === 1 ? Promise.reject(wait) : handled.push(id)),
  });
  await publish(
    broker,
    billing.source,
    ['order-77', 'order-8'].map((id) => ({ id, body: '{}' })),
  );
  await broker.advance();

  const page = await open(link);
  await page.getByText('Consumers1').waitFor();
  await page.getByRole('searchbox').fill('order-7');
  await press(page, 'Find');
  await page.getByRole('link', { name: '1 dead letter' }).waitFor();
  await follow(page, '1 waiting retry');
  await see(page, /in \d+ min/);
  await press(page, 'Run now');
  await press(page, 'Run 1 retry');
  await see(page, 'Made due 1 retry.');
  await page.getByRole('searchbox').fill('');
  await press(page, 'Search');
  await page.getByLabel('Select order-8').check();
  await press(page, 'Cancel retries');
  await press(page, 'Cancel 1 retry');
  await see(page, 'No waiting retries');
  await follow(page, 'Dead letters');
  await see(page, '2 letters');

  expect(handled).toEqual(['order-77']);
  expect(actions.map(({ kind, state, user, ids }) => [kind, state, user, ...ids].join(' '))).toEqual([
    'run-retries running on-call order-77',
    'run-retries done on-call order-77',
    'cancel-retries running on-call order-8',
    'cancel-retries done on-call order-8',
  ]);
});

it.each([1, 30])('calls a canary that hangs inconclusive, among %i letters', async (count) => {
  const { broker, letters, store } = await serve(numbered(count));
  const consumer = await consume(broker, { ...billing, handle: () => new Promise(() => {}) });
  const page = await open(letters);
  await press(page, 'Redrive all');
  await page.getByLabel('Canary').fill('1');
  await page.getByLabel(/^Wait/).fill('1');
  await page.getByRole('button', { name: /^Redrive \d+ letter/ }).click();
  await page.locator('.notice.warn', { hasText: /Inconclusive.*within 1s/ }).waitFor();
  expect(await store.count()).toBe(count - 1);
  await consumer.stop({ drain: 0 });
});

it('catches up when letters that it is to export or edit have been taken', async () => {
  const { letters, store } = await serve(numbered(3));
  const page = await open(letters);
  await press(page, 'Export');
  await page.getByRole('dialog', { name: 'Export 3 letters?' }).waitFor();
  await store.purge({ where: { ids: 'm0' } });
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Export 3 letters')]);
  expect(file.suggestedFilename()).toBe('orders-billing.jsonl.partial');
  await page.getByRole('heading', { name: '2 letters' }).waitFor();

  await follow(page.getByRole('listitem'), 'm1');
  await press(page, 'Edit and redrive');
  await store.purge({ where: { ids: 'm1' } });
  await press(page, 'Redrive edited letter');
  await see(page, 'The broker no longer has the other 1.');
  await page.getByRole('heading', { name: '1 letter' }).waitFor();
});
