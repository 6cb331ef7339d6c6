import { afterEach, expect, it, vi } from 'vitest';
import { readBatches, writeBatch } from '../protocol/batches.ts';
import { Assignment } from './assignment.ts';
import { type Checkpoint, fromCommit, startingAt } from './checkpoint.ts';
import { Partition } from './partition.ts';

afterEach(() => vi.useRealTimers());

/** A partition that has fetched records with these timestamps, from offset 0, in leader epoch 4. */
async function fetched(topic: string, timestamps: number[], delayMs = 0, checkpoint: Partial<Checkpoint> = {}) {
  const info = { topic, topicId: '', partition: 0, leader: undefined, leaderEpoch: 4, replicas: 1 };
  const position = {
    range: { ...info, start: 0, end: timestamps.length },
    leaderEpoch: -1,
    checkpoint: { ...startingAt(0), ...checkpoint },
  };
  const partition = new Partition(position, { isSource: topic.startsWith('source'), delayMs, bufferBytes: 1000 });
  const batch = writeBatch(timestamps.map((timestamp) => ({ timestamp, key: null, value: 'v', headers: [] })));
  partition.accept(await readBatches(batch.fill(4, 15, 16), partition.offset, [], topic), 10_000);
  return partition;
}

function holding(...partitions: Partition[]) {
  const store = vi.fn(async (_commits) => {});
  const failed = vi.fn();
  const resumed = vi.fn();
  const assignment = new Assignment(store, partitions, failed, resumed);
  const ids = (max: number, now = 0) => assignment.deliver(max, now).map(({ id }) => id);
  return { assignment, store, failed, resumed, ids, last: () => store.mock.lastCall?.[0] };
}

it('delivers due retries first, withholds the others, and takes the sources in turn', async () => {
  const { assignment, ids } = holding(
    await fetched('source-a', [0, 0]),
    await fetched('source-b', [0]),
    await fetched('tier', [100, 500], 1000),
  );
  expect(ids(2, 1100)).toEqual(['tier:0:0', 'source-a:0:0']);
  expect(ids(9, 1499)).toEqual(['source-b:0:0', 'source-a:0:1']);
  expect(assignment.nextDueAt(1499)).toBe(1500);
  expect(ids(9, 1500)).toEqual(['tier:0:1']);
});

it('delivers only what an earlier consumer left open, and what follows it', async () => {
  const { ids } = holding(await fetched('source', [0, 0, 0, 0, 0], 0, { next: 4, unfinished: [1, 3] }));
  expect(ids(9)).toEqual(['source:0:1', 'source:0:3', 'source:0:4']);
});

it('commits the first unfinished record with the epoch that it has read, and says when it stops', async () => {
  const partition = await fetched('source', [0, 0, 0]);
  const { assignment, ids, last } = holding(partition);
  ids(3);
  for (const offset of [0, 2]) partition.progress.finish(offset);
  await assignment.commit();
  expect(last()).toMatchObject([{ offset: 1, leaderEpoch: 4 }]);
  expect(fromCommit(last()[0])).toMatchObject({ running: true, next: 3, unfinished: [1] });
  await assignment.release();
  expect(fromCommit(last()[0]).running).toBe(false);
});

it('repeats a commit that has failed, and makes none once it is abandoned', async () => {
  const { assignment, store, failed, ids } = holding(await fetched('source', [0]));
  vi.useFakeTimers();
  store.mockRejectedValueOnce(new Error('no coordinator'));
  assignment.commitSoon();
  await vi.runAllTimersAsync();
  expect([store.mock.calls.length, failed.mock.calls.length]).toEqual([2, 1]);

  ids(1);
  assignment.commitSoon();
  assignment.abandon();
  await vi.runAllTimersAsync();
  expect(store).toHaveBeenCalledTimes(2);
});

it('delivers only so many records while commits fail, and resumes after one succeeds', async () => {
  const { assignment, store, resumed, ids } = holding(await fetched('source', Array(500).fill(0)));
  vi.useFakeTimers();
  store.mockRejectedValueOnce(new Error('no coordinator'));
  await expect(assignment.commit()).rejects.toThrow();
  expect([ids(100).length, ids(100).length, ids(100).length, assignment.hasReady(0)]).toEqual([100, 100, 0, false]);
  await vi.runAllTimersAsync();
  expect([resumed.mock.calls.length, ids(500).length]).toEqual([1, 300]);
});

it('backs up only the partitions that have moved', async () => {
  const { assignment, store, ids, last } = holding(await fetched('source-a', [0]), await fetched('source-b', [0]));
  await assignment.backUp(store);
  ids(1);
  await assignment.backUp(store);
  expect(last()).toMatchObject([{ topic: 'source-a' }]);
});

it('says once that a partition has been blocked by one record for long', async () => {
  const partition = await fetched('source', new Array(20_001).fill(0));
  const { assignment, ids } = holding(partition);
  expect(ids(30_000)).toHaveLength(20_000);
  const reports = [0, 10_000, 20_000, 60_000].map((now) => assignment.stalls(now).map(({ code }) => code));
  expect(reports).toEqual([[], [], ['STALLED'], []]);
  partition.progress.finish(0);
  expect(ids(9)).toEqual(['source:0:20000']);
});
