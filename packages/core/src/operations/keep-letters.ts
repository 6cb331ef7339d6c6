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
import type { Binding } from '../topology/plan.ts';
import { MoveTracker } from './move-tracker.ts';

export interface KeepOptions {
  /** If not, it only warns. */
  readonly renew: boolean;
  readonly warn: (error: RedeliverError) => void;
}

const FIRST_LOOK_MS = 3000;
/** Also how long a consumer runs before its first reading, which on some brokers hides letters from other readers. */
const SOON_MS = 60_000;
const LONGEST_PAUSE_MS = 6 * 3_600_000;
const LOOKS_PER_RETENTION = 16;
const STOP_WAIT_MS = 2000;

/** Resolves to the check, and to why the letters were not renewed if they needed it. */
async function checkAndRenew(binding: Binding, expiry: Expiry, signal: AbortSignal): Promise<[ExpiryCheck, string]> {
  const tracker = new MoveTracker({ signal, lockWait: 0 });
  let check = { status: 'safe' } as ExpiryCheck;
  // The reading is under the lock too, so that it never hides letters from a redrive.
  const reachedEnd = await tracker.alone(binding, async () => {
    check = await checkExpiry(binding, expiry, signal);
    return check.status !== 'expiring' || renewLetters(binding, expiry, tracker, signal);
  });
  const { complete, failures, sentButPresent, partial = '' } = tracker.result(reachedEnd);
  if (complete && check.status === 'expiring') return [{ status: 'safe' }, ''];
  return [check, `Not all could be renewed. ${(failures[0] ?? sentButPresent)?.error.message ?? partial}`];
}

async function look(
  binding: Binding,
  expiry: Expiry,
  { renew, warn }: KeepOptions,
  signal: AbortSignal,
): Promise<void> {
  if (await isSurelySafe(binding, expiry, signal)) return;
  const refusal = renew ? whyNotRenewable(binding, expiry) : 'This consumer has renewDeadLetters: false.';
  const [check, why] = refusal
    ? [await checkExpiry(binding, expiry, signal), refusal]
    : await checkAndRenew(binding, expiry, signal);
  // A reading is often partial, as on a FIFO queue, but then it has seen the oldest of each key.
  if (check.status !== 'expiring' || signal.aborted) return;
  for (const { code, problem, fix } of expiryFindings(binding, expiry, check, why)) {
    warn(new RedeliverError(code, `${problem} ${fix}`));
  }
}

/**
 * Renews a subscription's dead letters if one has used half of its retention, and warns where it cannot. It never rejects,
 * and resolves to the pause before the next call. `justStarted` puts off a reading that the broker's figures cannot spare.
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
    everyMs = Math.min(expiry.retentionMs / LOOKS_PER_RETENTION, everyMs);
    if (justStarted && expiry.oldestStoredAt === undefined) return Math.min(SOON_MS, everyMs);
    await look(binding, expiry, options, signal);
  } catch (cause) {
    // The consumer reports an outage by itself.
    if (signal.aborted || hasCode(cause, 'BUSY') || hasCode(cause, 'BROKER_UNREACHABLE'))
      return Math.min(SOON_MS, everyMs);
    const problem = `Dead letters could not be checked or renewed, so they may expire. ${(cause as Error).message}`;
    options.warn(new RedeliverError('NOT_CHECKED', problem, { cause }));
  }
  return everyMs;
}

/** Does that for as long as a consumer runs. Returns the function that stops it. */
export function keepLetters(binding: Binding, options: KeepOptions): () => Promise<void> {
  const { clock, driver } = binding.runtime;
  const stopping = new AbortController();
  const { signal } = stopping;
  const run = async (): Promise<void> => {
    await sleep(clock, FIRST_LOOK_MS, signal);
    for (let first = true; !signal.aborted; first = false) {
      const pauseMs = await keepLettersOnce(binding, options, signal, first);
      // Spread, so that the consumers of a group do not all look at once.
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
