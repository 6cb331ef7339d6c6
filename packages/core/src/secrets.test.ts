import { expect, it } from 'vitest';
import { show } from './options.ts';
import { scrubber } from './secrets.ts';

it('leaves no part of a secret that contains another', () => {
  expect(scrubber(['billing', 'billing-x7Kq92'])('refused billing-x7Kq92')).toBe('refused ***');
});

it('quotes no password from a URL that was given in the wrong place', () => {
  const url = 'amqp://app:x7Kq92@localhost';
  expect([url, new URL(url), [url], { url }].map(show).join()).not.toContain('x7Kq92');
});
