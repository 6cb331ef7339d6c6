import { expect, it } from 'vitest';
import { PrefetchTuner } from './prefetch.ts';

it('grows at once, with room to spare, up to what AMQP can say', () => {
  const tuner = new PrefetchTuner();
  expect(tuner.next(10, 100, 0)).toBe(150);
  expect(tuner.next(150, 149, 1)).toBe(150);
  expect(tuner.next(150, 100_000, 2)).toBe(65_535);
});

it('shrinks only after the need has stayed low for a while', () => {
  const tuner = new PrefetchTuner();
  tuner.next(0, 1000, 0);
  expect([500, 1000, 1500].map((now) => tuner.next(1500, 10, now))).toEqual([1500, 1500, 1500]);
  expect(tuner.next(1500, 10, 2000)).toBe(15);
});
