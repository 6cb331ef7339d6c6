import fc from 'fast-check';
import { expect, it } from 'vitest';
import { escapeControls, formatTime, oneLine, withoutSecrets } from './text.ts';

const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...'\x1b\x9b\x7f\r\n\t\\\u202e\u2066\u061c\u2028'), fc.string({ unit: 'binary' })),
});

it('leaves nothing that a terminal acts on, and keeps the meaning of JSON', () => {
  const property = fc.property(text, (value) => {
    expect(oneLine(value)).not.toMatch(/[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/u);
    expect(JSON.parse(escapeControls(JSON.stringify(value)))).toBe(value);
  });
  fc.assert(property, { seed: 1 });
});

it('clips between characters', () => {
  expect(oneLine('ab😀cd', 4)).toBe('ab…');
});

it.each([
  'amqp://user:hunter2@host',
  'amqp://user:a/b @c hunter2@host',
  'user:hunter2@host',
  '--url=amqp://user:hunter2@host',
  'pulsar://host?token=hunter2',
])('hides the secret of %s in an error that quotes it', (arg) => {
  expect(withoutSecrets(`unknown command '${arg}'`, ['dlq', arg])).toMatch(/^unknown command '[\w=:/-]*\*\*\*'$/);
});

it('prints a dash for a time that is missing or out of range', () => {
  expect([0, undefined, 1e18].map(formatTime)).toEqual(['1970-01-01T00:00:00Z', '-', '-']);
});
