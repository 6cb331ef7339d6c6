import fc from 'fast-check';
import { expect, it } from 'vitest';
import { indented } from '../src/page/body-text.ts';

const pretty = (json) =>
  indented(json)
    .map(({ text }) => text)
    .join('');

it('indents JSON as JSON.stringify does', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => {
    expect(pretty(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, { seed: 1 });
});

it('shows numbers as they are written', () => {
  expect(pretty('[12345678901234567890, 1.10]')).toBe('[\n  12345678901234567890,\n  1.10\n]');
});
