import { expect, it } from 'vitest';
import { stillOpen } from './journal.ts';

it('keeps a record open until a later one ends its key, or its time is over', () => {
  const records = [
    { key: 'a' },
    { key: 'b', until: 99 },
    { key: 'c', until: 100, end: ['a'] },
    { key: 'a' },
    {},
    undefined,
  ];
  expect(stillOpen(records, 100)).toEqual(new Set([records[2], records[3]]));
});
