import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { serveConsole } from '@redeliver/console';
import { deadLetters, provision } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { billing } from '../../../packages/console/test/rig.ts';

function findChromium() {
  const paths = process.env.PATH.split(delimiter);
  const found = ['chromium', 'google-chrome'].flatMap((name) => paths.map((dir) => join(dir, name))).find(existsSync);
  if (found) return found;
  throw new Error("The console's browser tests need chromium or google-chrome on PATH: apt-get install chromium");
}

/** Returns a function that opens a link. A test fails if its page throws, breaks its policy or reaches outside. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() });
  });
  afterAll(() => browser?.close());

  return async (link, options = {}, atEnd = onTestFinished) => {
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(120_000);
    page
      .on('pageerror', (error) => faults.push(error.message))
      .on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()))
      .on('request', (sent) => new URL(sent.url()).origin !== new URL(link).origin && faults.push(sent.url()));
    atEnd(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return page;
  };
}

/** A console over the memory broker, which holds these dead letters. */
export async function serve(letters, { subscription = billing, ...options } = {}) {
  const broker = memory({ maxMessageBytes: 2 ** 22 });
  await provision(broker, billing);
  const store = deadLetters(broker, billing);
  await store.import(letters);
  const running = await serveConsole({ subscriptions: [{ ...subscription, broker }], ...options });
  onTestFinished(() => running.close().then(() => broker.close()));
  const { link } = running;
  return { broker, store, link, letters: link.replace('#', '?subscription=memory/orders/billing#') };
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole('link', { name }).click();
export const see = (scope, text) => scope.getByText(text).first().waitFor();
