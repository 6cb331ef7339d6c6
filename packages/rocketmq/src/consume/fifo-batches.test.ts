import { DONE, LOST } from '@redeliver/core/driver';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { FifoBatches } from './fifo-batches.ts';

const LEASE_MS = 30_000;
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Messages are named by their queue and offset, such as "0:1". */
function fifo() {
  const seen = { sizes: [], delivered: [], renewed: [], allowed: true, result: DONE };
  const all = {};
  const reader = {
    async poll(names, size) {
      seen.sizes.push(size);
      for (const name of names) {
        const handle = `0 1000 30 999 0 broker-a ${name.replace(':', ' ')} 99`;
        all[name] = { name, handle, topic: 'orders', count: 5, leasedAt: performance.now() };
      }
      return names.map((name) => all[name]);
    },
    ack: async (deliveries) => deliveries.map(() => seen.result),
  };
  const batches = new FifoBatches(reader, LEASE_MS, {
    allowsBatches: async () => seen.allowed,
    deliver: ({ name }) => seen.delivered.push(name),
    renew: async ({ name }) => seen.renewed.push(name) && seen.result,
  });
  const poll = async (...names) => (await batches.poll(names)).map(({ name }) => name);
  return { seen, all, batches, poll, ack: (name) => batches.ack([all[name]]) };
}

it("passes on a queue's next message only once the broker has confirmed the last", async () => {
  const { seen, all, poll, ack } = fifo();
  expect(await poll('0:1', '0:2', '0:3', '1:1', '1:2')).toEqual(['0:1', '1:1']);
  expect([all['0:1'].count, all['0:2'].count]).toEqual([5, 1]);
  await ack('1:1');
  seen.result = LOST;
  await ack('0:1');
  expect(seen.delivered).toEqual(['1:2']);
});

it('asks for what the handler does in half a second, and for one at first or where batches are not allowed', async () => {
  const { seen, poll, ack } = fifo();
  for (const ms of [1, 100, 5000, 1]) {
    await poll('0:1');
    vi.advanceTimersByTime(ms);
    await ack('0:1');
  }
  seen.allowed = false;
  await poll();
  expect(seen.sizes).toEqual([1, 32, 5, 1, 1]);
});

it('renews those that wait, with the first and before their turn, and drops them if that fails', async () => {
  const { seen, all, batches, poll, ack } = fifo();
  await poll('0:1', '0:2', '0:3');
  vi.advanceTimersByTime(LEASE_MS / 5);
  await ack('0:1');
  expect(seen.renewed.splice(0)).toEqual(['0:2', '0:3']);
  seen.result = LOST;
  await batches.renew(all['0:2']);
  expect(seen.renewed).toEqual(['0:2', '0:3']);
  seen.result = DONE;
  await ack('0:2');
  expect(seen.delivered).toEqual(['0:2']);
});

it('passes on nothing that it has given up, or that the broker has delivered again', async () => {
  const { seen, all, batches, poll, ack } = fifo();
  await poll('0:1', '0:2');
  expect(batches.takeWaiting()).toEqual([all['0:2']]);
  await ack('0:1');
  await poll('1:1', '1:2');
  const stale = all['1:1'];
  await poll('1:1', '1:2');
  await batches.ack([stale]);
  expect(seen.delivered).toEqual([]);
});
