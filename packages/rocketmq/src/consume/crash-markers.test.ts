import { expect, it } from 'vitest';
import { decodeControl } from '../protocol/control-records.ts';
import { merge } from './crash-markers.ts';

it('keeps a mark cleared, in whichever order its notes come', () => {
  const [mark, other, cleared] = [
    ['a', 'orders f', 1],
    ['b', 'orders f', 2],
    ['a', null, 3],
  ] as const;
  expect(merge([mark, other, cleared, mark], 10)).toEqual([other, cleared]);
  expect(merge([cleared, other, mark, other], 10)).toEqual([other, cleared]);
  expect(merge([mark, other, cleared], 3_600_000)).toEqual([other]);
});

it('reads version 1 notes, and passes over anything else', () => {
  expect(decodeControl('removed', Buffer.from('{"v":1,"queue":"q","positions":[7]}'))).toMatchObject({
    positions: [7],
  });
  for (const text of ['{"v":2,"entries":[]}', '{"v":1,"entries":[1]}', '{"v":1}', 'null', 'x']) {
    expect(decodeControl('marks', Buffer.from(text))).toBeUndefined();
  }
});
