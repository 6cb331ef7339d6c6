import { expect, it } from 'vitest';
import { Repeats } from './repeats.ts';

it('knows a message while it is held and for a while after its ack, but not after a nack', () => {
  const repeats = new Repeats();
  const admit = () => ['held', 'acked', 'nacked'].map((address) => repeats.admit(address));
  expect(admit()).toEqual(['new', 'new', 'new']);
  repeats.acknowledge('acked');
  repeats.release('nacked');
  expect(admit()).toEqual(['held', 'acknowledged', 'new']);
  for (let other = 0; other < 4000; other++) repeats.acknowledge(String(other));
  expect(admit()).toEqual(['held', 'new', 'held']);
});
