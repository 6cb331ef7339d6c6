import { expect, it } from 'vitest';
import { OrderGuard } from './order-guard.ts';

const [ORDERED, UNORDERED] = [999, 0];
const at = (offset, reviveQueue) => ({ offset, handle: `0 1000 30 ${reviveQueue} 0 broker-a 0 ${offset} 99` });

function guarded() {
  const answers = [];
  const guard = new OrderGuard({ poll: () => new Promise((answer) => answers.push(answer)) }, 'billing');
  return { answers, poll: async () => (await guard.poll()).map(({ offset }) => offset) };
}

it('hands over an ordered poll at once, while others are open', async () => {
  const { answers, poll } = guarded();
  const [first] = [poll(), poll()];
  answers[0]([at(5, ORDERED)]);
  expect(await first).toEqual([5]);
});

it('puts what unordered polls have taken back in order, and then refuses to poll', async () => {
  const { answers, poll } = guarded();
  const polls = [poll(), poll(), poll(), poll()];
  answers[0]([at(7, UNORDERED)]);
  answers[1]([at(8, ORDERED)]);
  answers[2]([]);
  answers[3]([at(6, UNORDERED)]);
  expect((await Promise.all(polls)).flat()).toEqual([6, 7, 8]);
  await expect(poll()).rejects.toMatchObject({ code: 'TOPOLOGY_DIFFERS' });
});
