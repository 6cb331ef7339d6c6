import { readFile } from 'node:fs/promises';
import { serveConsole } from '@redeliver/console';
import { deadLetters, fromExportLine, provision } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { expect, it, onTestFinished } from 'vitest';
import { billing, letter, numbered } from '../../../packages/console/test/rig.ts';
import { follow, press, see, useBrowser } from './browser.ts';

const open = useBrowser();

async function serve(letters, options = {}) {
  const broker = memory();
  await provision(broker, billing);
  await deadLetters(broker, billing).import(letters);
  const running = await serveConsole({ subscriptions: [{ ...billing, broker }], ...options });
  onTestFinished(() => running.close().then(() => broker.close()));
  return { broker, link: running.link, letters: running.link.replace('#', '?subscription=memory/orders/billing#') };
}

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

it('does a dry run, and cancels a slow redrive', async () => {
  const page = await open((await serve(numbered(500))).letters);
  await press(page, 'Redrive all');
  await press(page, 'Dry run');
  await see(page, 'would redrive 500 letters');
  await press(page, 'Redrive all');
  await page.getByLabel('Rate').fill('1');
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
  await press(page, 'Read again');
  await see(page, '2 letters');
});
