import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { errorFor } from '../errors.ts';
import { keepAlive } from './heartbeats.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function beating(send: () => Promise<void>) {
  const host = { send, rebalancing: vi.fn(), heard: vi.fn(), ended: vi.fn() };
  keepAlive(host, 6000, new AbortController().signal).catch(host.ended);
  return host;
}

it('reports an outage at once, and ends after a session of it, whatever the wall clock does', async () => {
  const failure = new Error('unreachable');
  const { heard, ended } = beating(() => Promise.reject(failure));
  await vi.advanceTimersByTimeAsync(1000);
  expect(heard).toHaveBeenCalledWith(failure);
  vi.setSystemTime(Date.now() + 60_000);
  await vi.advanceTimersByTimeAsync(4000);
  expect(ended).not.toHaveBeenCalled();
  vi.setSystemTime(Date.now() - 120_000);
  await vi.advanceTimersByTimeAsync(1000);
  expect(ended).toHaveBeenCalledWith(failure);
});

it('ends after a session of heartbeats that are never answered', async () => {
  const { ended } = beating(() => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(6000);
  expect(ended).toHaveBeenCalledWith(expect.objectContaining({ code: 'BROKER_UNREACHABLE' }));
});

it('goes on through a rebalance, and ends at once when the member is expelled', async () => {
  let errorCode = 27;
  const { rebalancing, ended } = beating(() => Promise.reject(errorFor(errorCode, 'The group')));
  await vi.advanceTimersByTimeAsync(20_000);
  expect([rebalancing.mock.calls.length, ended.mock.calls.length]).toEqual([20, 0]);
  errorCode = 25;
  await vi.advanceTimersByTimeAsync(1000);
  expect(ended).toHaveBeenCalledOnce();
});
