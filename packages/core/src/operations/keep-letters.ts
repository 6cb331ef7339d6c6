import { sleep } from '../clock.ts';
import type { Expiry } from '../contract/operations.ts';
import {
  checkExpiry,
  type ExpiryCheck,
  expiryFindings,
  expiryOf,
  isSurelySafe,
  renewLetters,
  whyNotRenewable,
} from '../dead-letters/expiry.ts';
import { withDeadline } from '../deadline.ts';
import { RedeliverError } from '../errors.ts';
import { hasCode } from '../kit/has-code.ts';
import { refusal } from '../kit/refusals.ts';
import type { Binding } from '../topology/plan.ts';
import { MoveTracker } from './move-tracker.ts';

export interface KeepOptions {
  /** With `false` it only warns. */
  readonly renew: boolean;
  readonly warn: (error: RedeliverError) => void;
}

const FIRST_CHECK_MS = 3000;
/** The pause after an outage or a busy lock. A new consumer also waits this long to scan, since on some brokers that hides letters from other readers. */
const RECHECK_MS = 60_000;
const LONGEST_PAUSE_MS = 6 * 3_600_000;
const CHECKS_PER_RETENTION = 16;
const STOP_WAIT_MS = 2000;

/** Resolves to the check, and to why the letters were not renewed if they needed it. */
async function checkAndRenew(binding: Binding, expiry: Expiry, signal: AbortSignal): Promise<[ExpiryCheck, string]> {
  const tracker = new MoveTracker({ signal, lockWait: 0 });
  let check = { status: 'safe' } as ExpiryCheck;
  // The scan is under the lock too, so that it never hides letters from a redrive.
  const reachedEnd = await tracker.withLock(binding, async () => {
    check = await checkExpiry(binding, expiry, signal);
    return check.status !== 'expiring' || renewLetters(binding, expiry, tracker, signal);
  });
  const { complete, failures, sentButPresent, partial = '' } = tracker.result(reachedEnd);
  if (complete && check.status === 'expiring') return [{ status: 'safe' }, ''];
  return [check, `Not all could be renewed. ${(failures[0] ?? sentButPresent)?.error.message ?? partial}`];
}

async function renewOrWarn(
  binding: Binding,
  expiry: Expiry,
  { renew, warn }: KeepOptions,
  signal: AbortSignal,
): Promise<void> {
  if (await isSurelySafe(binding, expiry, signal)) return;
  const whyNot = renew ? whyNotRenewable(binding, expiry) : 'This consumer has renewDeadLetters: false.';
  const [check, why] = whyNot
    ? [await checkExpiry(binding, expiry, signal), whyNot]
    : await checkAndRenew(binding, expiry, signal);
  // A partial scan is no cause for a warning: on a FIFO queue it is usual, and it has still seen each key's oldest letter.
  if (check.status !== 'expiring' || signal.aborted) return;
  for (const finding of expiryFindings(binding, expiry, check, why)) warn(refusal(finding));
}

/**
 * Renews a subscription's dead letters if one has used half of its retention, and warns where it cannot. It never rejects,
 * and resolves to the pause before the next call. With `justStarted` it does nothing yet, unless the broker tells the oldest letter's age.
 */
export async function keepLettersOnce(
  binding: Binding,
  options: KeepOptions,
  signal: AbortSignal,
  justStarted = false,
): Promise<number> {
  let everyMs = LONGEST_PAUSE_MS;
  try {
    const expiry = await expiryOf(binding, signal);
    if (!expiry) return everyMs;
    everyMs = Math.min(expiry.retentionMs / CHECKS_PER_RETENTION, everyMs);
    if (justStarted && expiry.oldestStoredAt === undefined) return Math.min(RECHECK_MS, everyMs);
    await renewOrWarn(binding, expiry, options, signal);
  } catch (cause) {
    // The consumer reports an outage by itself.
    if (signal.aborted || hasCode(cause, 'BUSY', 'BROKER_UNREACHABLE')) return Math.min(RECHECK_MS, everyMs);
    const problem = `Dead letters could not be checked or renewed, so they may expire. ${(cause as Error).message}`;
    options.warn(new RedeliverError('NOT_CHECKED', problem, { cause }));
  }
  return everyMs;
}

/** Calls `keepLettersOnce` for as long as a consumer runs. Returns the function that stops it. */
export function keepLetters(binding: Binding, options: KeepOptions): () => Promise<void> {
  const { clock, driver } = binding.runtime;
  const stopping = new AbortController();
  const { signal } = stopping;
  const run = async (): Promise<void> => {
    await sleep(clock, FIRST_CHECK_MS, signal);
    for (let first = true; !signal.aborted; first = false) {
      const pauseMs = await keepLettersOnce(binding, options, signal, first);
      // With jitter, so that the consumers of a group do not all check at once.
      await sleep(clock, pauseMs * (1 - Math.random() / 4), signal);
    }
  };

  const running = driver.expiry ? run() : Promise.resolve();
  return async () => {
    stopping.abort();
    // A renewal that is cut off loses nothing, so a broker that is down must not hold up the stop.
    await withDeadline(STOP_WAIT_MS, undefined, () => running).catch(() => {});
  };
}
