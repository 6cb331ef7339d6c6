import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fromCommit, isForTopic, startingAt, toCommit } from './checkpoint.ts';
import { Progress } from './progress.ts';

const seeded = { seed: 1, numRuns: 60 };

it('reads the format that is stored', () => {
  expect(fromCommit({ offset: 100, metadata: 'redeliver1 running 2s a 5 2 1:3 0,1,6' })).toEqual({
    running: true,
    next: 110,
    unfinished: [100, 101, 107],
    oneCrashBefore: 105,
    twoCrashesBefore: 102,
    crashMarkers: [[101, 3]],
  });
  expect(fromCommit({ offset: 100, metadata: 'redeliver1 clean 2s a 0 0  =gwI' }).unfinished).toEqual([
    100, 101, 107, 109,
  ]);
});

it('takes the offset alone when the metadata is foreign, or was written for another offset', () => {
  const moved = toCommit({ ...startingAt(50), running: true, next: 90, unfinished: [50] }).metadata;
  for (const metadata of ['', moved, 'redeliver2 running 7'])
    expect(fromCommit({ offset: 7, metadata })).toEqual(startingAt(7));
  fc.assert(
    fc.property(fc.string(), (metadata) => fromCommit({ offset: 7, metadata }).next === 7),
    seeded,
  );
});

it("keeps the topic's id as a mark that is on no unfinished record, where earlier releases ignore it", () => {
  const checkpoint = { ...startingAt(100), next: 110, unfinished: [100, 101], crashMarkers: [[101, 3] as const] };
  const commit = toCommit(checkpoint, 'AAAAAAABAAAAAAAAAAAAAA');
  expect(commit.metadata).toBe('redeliver1 clean 2s a 0 0 1:3,a:1 0,1');
  expect(fromCommit(commit)).toEqual(checkpoint);
  expect(['AAAAAAABAAAAAAAAAAAAAA', 'AAAAAAACAAAAAAAAAAAAAA'].map((id) => isForTopic(commit, id))).toEqual([
    true,
    false,
  ]);
  expect(isForTopic(toCommit(checkpoint), 'AAAAAAACAAAAAAAAAAAAAA')).toBe(true);
});

it('always fits in the metadata, and says exactly what is unfinished', () => {
  const step = fc.record({
    records: fc.integer({ min: 1, max: 12_000 }),
    gap: fc.constantFrom(1, 1, 1, 7, 2 ** 21, 2 ** 31),
    openEvery: fc.constantFrom(1, 2, 50, 5000),
  });
  const property = fc.property(fc.array(step, { maxLength: 4 }), (steps) => {
    let offset = 2 ** 50;
    const progress = new Progress(startingAt(offset), offset);
    const unfinished: number[] = [];
    for (const { records, gap, openEvery } of steps) {
      for (let index = 0; index < records && progress.hasRoomFor(offset); index++, offset += gap) {
        progress.deliver(offset);
        if (index % openEvery === 0) unfinished.push(offset);
        else progress.finish(offset);
      }
    }
    const crashMarkers = unfinished.slice(-40).map((at) => [at, 1000] as const);
    const commit = toCommit({ ...progress.checkpoint(true), crashMarkers }, '_'.repeat(22));
    expect(commit.metadata.length).toBeLessThanOrEqual(4096);
    expect(String(fromCommit(commit).unfinished)).toBe(String(unfinished));
  });
  fc.assert(property, seeded);
});
