import { expect, it } from 'vitest';
import { decimal, wholeNumber } from './flags.ts';

it('reads plain numbers', () => {
  expect(['2500', '0.5', '.2', '0.125', '12.5'].map(decimal)).toEqual([2500, 0.5, 0.2, 0.125, 12.5]);
});

it.each(['', '-1', '1,000', '1.000', '1e3', '10k'])('refuses "%s" instead of guessing', (text) => {
  expect(() => decimal(text)).toThrow('It must be');
  expect(() => wholeNumber(text)).toThrow('It must be');
});
