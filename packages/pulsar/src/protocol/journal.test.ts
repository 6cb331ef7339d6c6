import { expect, it } from 'vitest';
import { stillOpen } from './journal.ts';

it('keeps a note open until a later one ends its key, or its time is over', () => {
  const notes = [
    { key: 'a' },
    { key: 'b', until: 99 },
    { key: 'c', until: 100, end: ['a'] },
    { key: 'a' },
    {},
    undefined,
  ];
  expect(stillOpen(notes, 100)).toEqual(new Set([notes[2], notes[3]]));
});
