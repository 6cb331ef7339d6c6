import { expect, it } from 'vitest';
import { NO_EPOCH } from '../protocol/metadata.ts';
import { startingAt, toCommit } from './checkpoint.ts';
import { positionIn } from './position.ts';

const topicId = 'first_id_of_the_topicA';
const range = {
  topic: 'orders',
  topicId,
  partition: 0,
  leader: undefined,
  leaderEpoch: 5,
  replicas: 1,
  start: 2,
  end: 1005,
};
const commitAt = (next: number, unfinished: number[] = [], id = topicId) => ({
  leaderEpoch: 3,
  ...toCommit({ ...startingAt(unfinished[0] ?? next), next, unfinished }, id),
});

it('goes on from a commit whose epoch reaches that far, also past an end that lags', () => {
  for (const end of [1005, 900]) {
    const position = positionIn({ ...range, end }, commitAt(1000, [7]), { epoch: 3, offset: 1000 });
    expect(position).toEqual({
      range: { ...range, end },
      leaderEpoch: 3,
      checkpoint: { ...startingAt(7), next: 1000, unfinished: [7] },
    });
  }
});

it('goes back to where a truncated log ends, and no further, whether or not it has grown again', () => {
  for (const end of [990, 1005]) {
    expect(positionIn({ ...range, end }, commitAt(1000, [7, 995]), { epoch: 2, offset: 990 })).toMatchObject({
      checkpoint: { next: 990, unfinished: [7] },
      leaderEpoch: 2,
      warning: { code: 'MESSAGES_LOST', message: expect.stringContaining('offsets 990 to 999 of orders-0') },
    });
  }
});

it.each([
  ['there is no commit', undefined, undefined],
  ['kafkajs has reset it to the earliest', { offset: -2, leaderEpoch: NO_EPOCH, metadata: '' }, undefined],
  ['the commit is from an earlier topic', commitAt(10, [], 'other_id_of_the_topicA'), 'MESSAGES_LOST'],
  [
    'the commit is past the end and has no epoch',
    { offset: 2000, leaderEpoch: NO_EPOCH, metadata: '' },
    'POSITION_LOST',
  ],
  ['retention has passed the commit', commitAt(1), 'RETENTION_TOO_SHORT'],
])('starts at the first record when %s', (_, commit, code) => {
  const { checkpoint, warning } = positionIn(range, commit);
  expect([checkpoint.next, checkpoint.unfinished, warning?.code]).toEqual([2, [], code]);
});
