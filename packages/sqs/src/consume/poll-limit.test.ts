import { expect, it } from 'vitest';
import { PollLimit } from './poll-limit.ts';

/** The limit after each of these polls, which end at `at`. */
function after(limit: PollLimit, durationsMs: number[], at = 1000): number[] {
  return durationsMs.map((ms) => {
    limit.record(at - ms, at);
    return limit.current;
  });
}

it('rises to its most through ordinary jitter', () => {
  expect(after(new PollLimit(5), [10, 25, 8, 30, 12])).toEqual([3, 4, 5, 5, 5]);
});

it('falls while polls queue, but keeps two open', () => {
  expect(after(new PollLimit(25), [10, 10, 50, 90, 200])).toEqual([3, 4, 3, 2, 2]);
});

it('gets used to a network that has become slower', () => {
  const limit = new PollLimit(25);
  after(limit, [10, 80]);
  expect(after(limit, [80, 90], 20_000)).toEqual([3, 4]);
});
