import { expect, it } from 'vitest';
import { fromCommit, startingAt, toCommit } from './checkpoint.ts';
import { Progress } from './progress.ts';

const END = 100;
const after = (progress: Progress, end: 'crash' | 'stop') =>
  new Progress(fromCommit(toCommit(progress.checkpoint(end === 'crash'))), END);

it('suspects only what was open at a second crash', () => {
  const second = after(new Progress(startingAt(0), END), 'crash');
  expect(second.needsCommit(0)).toBe(true);
  expect([0, 1, 2].map((offset) => second.deliver(offset))).toEqual([2, 2, 2]);
  second.finish(1);

  const third = after(second, 'crash');
  expect(third.isFinished(1)).toBe(true);
  expect([0, 2, 3, END].map((offset) => third.deliver(offset))).toEqual([3, 3, 2, 1]);
  expect(third.needsCommit(END + 1)).toBe(false);
});

it('counts no clean stop', () => {
  const first = new Progress(startingAt(0), END);
  first.deliver(0);
  expect(after(after(first, 'stop'), 'stop').deliver(0)).toBe(1);
});

it('keeps a mark only when the process dies under it', () => {
  const first = new Progress(startingAt(0), END);
  first.deliver(0);
  expect(first.addCrashMarker(0)).toBe(0);
  const second = after(first, 'crash');
  expect(second.addCrashMarker(0)).toBe(1);
  expect(after(second, 'stop').addCrashMarker(0)).toBe(1);
  expect(after(second, 'crash').addCrashMarker(0)).toBe(2);
  second.clearCrashMarkers(0);
  expect(after(second, 'crash').addCrashMarker(0)).toBe(0);
});
