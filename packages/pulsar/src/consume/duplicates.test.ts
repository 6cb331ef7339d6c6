import { expect, it } from 'vitest';
import { Duplicates } from './duplicates.ts';

it('knows a message while it is held and for a while after its ack, but not after a nack', () => {
  const duplicates = new Duplicates();
  const admit = () => ['held', 'acked', 'nacked'].map((address) => duplicates.admit(address));
  expect(admit()).toEqual(['new', 'new', 'new']);
  duplicates.acknowledge('acked');
  duplicates.release('nacked');
  expect(admit()).toEqual(['held', 'acknowledged', 'new']);
  for (let other = 0; other < 4000; other++) duplicates.acknowledge(String(other));
  expect(admit()).toEqual(['held', 'new', 'held']);
});
