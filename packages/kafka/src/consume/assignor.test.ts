import { expect, it } from 'vitest';
import { decodeAssignment, encodeAssignment, encodeSubscription } from '../protocol/groups.ts';
import { nameOf } from '../protocol/requests.ts';
import { assign, membersToReplaceAsLeader, protocolsFor, subscriberOf } from './assignor.ts';

function assignments(...members: [topics: string[], sweeps?: boolean][]) {
  const subscribers = members.map(([topics, sweeps = false], index) =>
    subscriberOf({
      memberId: `m${index}`,
      memberMetadata: protocolsFor(new Map(topics.map((topic) => [topic, []])), sweeps)[0]?.metadata as Buffer,
    }),
  );
  return assign(subscribers, () => 2).map(({ memberAssignment }) => decodeAssignment(memberAssignment).map(nameOf));
}

it('gives every partition to one member that asked for its topic', () => {
  expect(assignments([['a', 'inbox', 'old']], [['a', 'inbox']], [['b']])).toEqual([
    ['a-0', 'inbox-0', 'old-0', 'old-1'],
    ['a-1', 'inbox-1'],
    ['b-0', 'b-1'],
  ]);
});

it('gives a migration all of its topics', () => {
  expect(assignments([['a', 'b']], [['a'], true])).toEqual([
    ['b-0', 'b-1'],
    ['a-0', 'a-1'],
  ]);
});

it('gives nobody a partition that a cooperative member has to let go of first', () => {
  // Version 1, topic "a", no user data, and partitions 0 and 1 of "a" owned.
  const memberMetadata = Buffer.from(
    '0001 00000001000161 ffffffff 00000001000161 000000020000000000000001'.replaceAll(' ', ''),
    'hex',
  );
  const ours = subscriberOf({ memberId: 'm1', memberMetadata: encodeSubscription(['a'], '') });
  const assigned = assign([subscriberOf({ memberId: 'm0', memberMetadata }), ours], () => 4);
  expect(assigned.map(({ memberAssignment }) => decodeAssignment(memberAssignment).map(nameOf))).toEqual([
    ['a-0', 'a-2'],
    ['a-3'],
  ]);
});

it.each([
  ['all is read', ['a'], ['a'], []],
  ['it gives us a topic of its own', ['a'], ['a', 'b'], ['kafkajs']],
  ['it gives nobody our inbox', ['a', 'inbox'], ['a'], ['kafkajs']],
])('knows whether a kafkajs leader has to go when %s', (_, subscribed, given, rivals) => {
  const member = (memberId: string, topics: string[], userData: string, partition: number) => ({
    memberId,
    memberMetadata: encodeSubscription(topics, userData),
    memberAssignment: encodeAssignment(given.map((topic) => ({ topic, partition }))),
  });
  const members = [member('kafkajs', given, '', 0), member('ours', subscribed, 'redeliver1 consume 2', 1)];
  expect(membersToReplaceAsLeader({ errorCode: 0, groupId: 'g', state: 'Stable', members })).toEqual(rivals);
});
