import { setTimeout as wait } from 'node:timers/promises';
import { counts, fixed, RetryableError } from '@redeliver/core';
import { expect, it } from 'vitest';
import { fail, rig } from './rig.ts';

it.each(['copy', 'in-place'])('plays a day of %s retries, each at its due time', async (retries) => {
  const { broker, publish, start, elapsed, listed } = await rig(
    { policy: { attempts: 25, backoff: fixed('1h') } },
    { retries },
  );
  const runs = [];
  await start({
    lease: '1h',
    async handle(_, { attempt }) {
      await wait(2);
      runs.push([attempt, elapsed()]);
      throw new RetryableError();
    },
  });
  await publish('a');
  await broker.advance('1d');
  expect(runs).toEqual(Array.from({ length: 25 }, (_, hour) => [hour + 1, hour * 3_600_000]));
  expect((await listed())[0].failure).toMatchObject({ reason: 'exhausted', attempts: 25 });
});

it('can skip ahead while it runs with the real clock', async () => {
  const { broker, subscription, publish, start, events } = await rig(
    { policy: { backoff: fixed('10m') } },
    { frozen: false },
  );
  await start({ handle: (_, { attempt }) => attempt === 1 && fail(new RetryableError()) });
  await publish('a');
  await broker.advance('5m');
  expect(await counts(broker, subscription)).toEqual({ backlog: 0, waiting: 1, deadLetters: 0 });
  await broker.advance('5m');
  expect(events.handled).toMatchObject([{ attempt: 2 }]);
});

it('moves on past a handler that waits for its timeout', async () => {
  const { broker, publish, start, listed } = await rig({ policy: { attempts: 1 } });
  let signal: AbortSignal;
  await start({
    timeout: '1m',
    handle(_, context) {
      signal = context.signal;
      return new Promise(() => {});
    },
  });
  await publish('a');
  await broker.advance('1m');
  expect(signal.reason.name).toBe('TimeoutError');
  expect((await listed())[0].failure).toMatchObject({ reason: 'exhausted', error: { name: 'TimeoutError' } });
});
