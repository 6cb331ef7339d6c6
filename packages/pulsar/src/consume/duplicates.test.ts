import { expect, it, onTestFinished, vi } from 'vitest';
import { Duplicates, RecentAcks } from './duplicates.ts';

const stored = (address: string, storedAt = 1) => ({ address, storedAt });

it('knows a message while it is held and for a while after its ack, but not after a nack', () => {
  const duplicates = new Duplicates(new RecentAcks());
  const admit = () => ['held', 'acked', 'nacked'].map((address) => duplicates.admit(stored(address)));
  expect(admit()).toEqual(['new', 'new', 'new']);
  duplicates.acknowledge(stored('acked'));
  duplicates.release(stored('nacked'));
  expect(admit()).toEqual(['held', 'acknowledged', 'new']);
  for (let other = 0; other < 50_000; other++) duplicates.acknowledge(stored(String(other)));
  expect(admit()).toEqual(['held', 'new', 'held']);
});

it('takes no other message at the same position for one that was acknowledged', () => {
  const acks = new RecentAcks();
  acks.add(stored('a', 1));
  expect([acks.has(stored('a', 1)), acks.has(stored('a', 2))]).toEqual([true, false]);
});

it('forgets an ack within seconds, but not during an outage or just after it', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const acks = new RecentAcks();
  const remembersAfter = async (receivingMs: number) => {
    const receiver = new AbortController();
    void acks.ageUntil(receiver.signal);
    if (acks.empty) acks.add(stored('a'));
    await vi.advanceTimersByTimeAsync(receivingMs);
    receiver.abort();
    await vi.advanceTimersByTimeAsync(60_000);
    return acks.has(stored('a'));
  };
  expect(await remembersAfter(4500)).toBe(false);
  expect(await remembersAfter(3000)).toBe(true);
  expect(await remembersAfter(9000)).toBe(true);
  expect(await remembersAfter(11_000)).toBe(false);
});
