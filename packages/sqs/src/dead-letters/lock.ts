import { randomUUID } from 'node:crypto';
import type { Lock } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { SqsQueue } from '../protocol/queue.ts';
import type { Records } from '../protocol/records.ts';

// A stored format: the texts `<holder>` and `<expiry in epoch milliseconds>`, under this key.
const KEY = 'lock';
const LEASE_MS = 35_000;
/** A renewal sooner than this only reads the lock, which takes one call in place of five. */
const EXTEND_AFTER_MS = 9000;

/** With no records to keep a lock in, operations may overlap. SQS still gives each letter to only one of them. */
const NO_LOCK: Lock = { renew: async () => true, release: async () => {} };

/** A lease in the group's records. It runs on the clock of SQS, read from `queue`, since operators' clocks may differ. */
export async function lock(
  records: Records | undefined,
  queue: SqsQueue,
  signal: AbortSignal,
): Promise<Lock | undefined> {
  if (!records) return NO_LOCK;
  const me = randomUUID();
  let extendedAt = 0;

  const extend = async (takesOver: boolean, signal: AbortSignal): Promise<boolean> => {
    const askedAt = performance.now();
    const { at: now } = await queue.snapshot(signal);
    const [holder] = await records.update(
      KEY,
      (texts) => {
        const [holder, expiry] = texts;
        const free = !(Number(expiry) > now);
        return holder === me || (takesOver && free) ? [me, String(now + LEASE_MS)] : texts;
      },
      signal,
    );
    extendedAt = askedAt;
    return holder === me;
  };
  const renew = async (signal: AbortSignal): Promise<boolean> =>
    performance.now() - extendedAt < EXTEND_AFTER_MS
      ? (await records.read(KEY, signal))[0] === me
      : extend(false, signal);
  const release = async (signal: AbortSignal): Promise<void> => {
    await records.update(KEY, (texts) => (texts[0] === me ? [] : texts), signal);
  };

  try {
    return (await extend(true, signal)) ? { renew, release } : undefined;
  } catch (thrown) {
    if (hasCode(thrown, 'ACCESS_DENIED')) return NO_LOCK;
    // It may have been taken although the answer was lost.
    await release(signal).catch(() => {});
    throw thrown;
  }
}
