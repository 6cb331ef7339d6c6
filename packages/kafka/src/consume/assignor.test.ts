import { expect, it } from 'vitest';
import { nameOf } from '../protocol/requests.ts';
import { assign, decodeShare, protocolsFor, subscriberOf } from './assignor.ts';

function shares(...members: [topics: string[], sweeps?: boolean][]) {
  const subscribers = members.map(([topics, sweeps = false], index) =>
    subscriberOf({
      memberId: `m${index}`,
      memberMetadata: protocolsFor(new Map(topics.map((topic) => [topic, []])), sweeps)[0]?.metadata as Buffer,
    }),
  );
  return assign(subscribers, () => 2).map(({ memberAssignment }) => decodeShare(memberAssignment).map(nameOf));
}

it('gives every partition to one member that asked for its topic', () => {
  expect(shares([['a', 'inbox', 'old']], [['a', 'inbox']], [['b']])).toEqual([
    ['a-0', 'inbox-0', 'old-0', 'old-1'],
    ['a-1', 'inbox-1'],
    ['b-0', 'b-1'],
  ]);
});

it('gives a migration all of its topics', () => {
  expect(shares([['a', 'b']], [['a'], true])).toEqual([
    ['b-0', 'b-1'],
    ['a-0', 'a-1'],
  ]);
});
