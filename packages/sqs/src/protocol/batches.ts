import { allEnd, type Result, resultOf } from '@redeliver/core/driver';
import { chunks } from '@redeliver/core/internal';
import pMap from 'p-map';
import { BATCH } from './limits.ts';

export const CONCURRENT_REQUESTS = 16;

/** Makes a call that takes ten items on any number of them. A call that throws gives its items that failure. */
export async function inBatches<T>(
  items: readonly T[],
  call: (batch: T[]) => Promise<Result[]>,
  concurrency = CONCURRENT_REQUESTS,
): Promise<Result[]> {
  const batches = chunks(items, { count: BATCH, bytes: 0, sizeOf: () => 0 });
  const each = (batch: T[]): Promise<Result[]> => call(batch).catch((thrown) => allEnd(batch, resultOf(thrown)));
  return (await pMap(batches, each, { concurrency })).flat();
}
