import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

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

  return async (link, options = {}) => {
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(120_000);
    page
      .on('pageerror', (error) => faults.push(error.message))
      .on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()))
      .on('request', (sent) => new URL(sent.url()).origin !== new URL(link).origin && faults.push(sent.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return page;
  };
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole('link', { name }).click();
export const see = (scope, text) => scope.getByText(text).first().waitFor();
