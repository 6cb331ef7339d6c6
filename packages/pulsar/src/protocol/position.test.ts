import { expect, it } from 'vitest';
import { parsePosition } from './client-internals.ts';
import { formatPosition, HighWaterMark } from './position.ts';

const at = (ledger, entry, partition = -1, index = -1) => ({ ledger, entry, partition, index, chunked: false });

it('reads the ids that the client prints, and prints them as Java does', () => {
  expect(formatPosition(parsePosition('(7,12,-1,-1)'))).toBe('7:12:-1');
  expect(formatPosition(parsePosition('(7,12,3,0)'))).toBe('7:12:3:0');
  expect(parsePosition('(7,11,-1,-1);(7,12,-1,-1)')).toEqual({ ...at(7, 12), chunked: true });
  expect(parsePosition('7:12:-1')).toBeUndefined();
});

it('sees a position go backwards only within its partition', () => {
  const frontier = new HighWaterMark();
  const positions = [at(5, 9, 0), at(4, 0, 1), at(6, 0, 0, 0), at(6, 0, 0, 1), at(6, 0, 0, 1), at(5, 10, 0)];
  expect(positions.map((position) => frontier.advance(position))).toEqual([true, true, true, true, false, false]);
});
