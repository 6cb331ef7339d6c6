import { NonRetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, rig } from './rig.ts';

const charge = async (message) => message.text() === 'a' && fail(new NonRetryableError('declined'));

it.each([
  ['sorts its batch', (messages) => Promise.allSettled(messages.reverse().map(charge))],
  ['empties its batch', (messages) => Promise.allSettled(messages.splice(0).map(charge))],
  ['returns a promise for each message', (messages) => messages.map(charge)],
])('acknowledges no failed message when a handler %s', async (_, handleBatch) => {
  const { broker, publish, start, listed, events } = await rig();
  await publish('a', 'b', 'c');
  await start({ handleBatch });
  await broker.advance();
  expect((await listed()).map((letter) => letter.text())).toEqual(['a']);
  expect(events.handled).toHaveLength(2);
});
