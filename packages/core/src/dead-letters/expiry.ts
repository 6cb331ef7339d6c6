import { adminCall } from '../admin-call.ts';
import type { StoredLetter } from '../contract/letters.ts';
import type { Expiry } from '../contract/operations.ts';
import type { Finding } from '../contract/topology.ts';
import { notChecked } from '../kit/findings.ts';
import { listing } from '../operations/listing.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { toSelection } from '../operations/selection.ts';
import { checkKeys, formatMs } from '../options.ts';
import { countsOf } from '../topology/counts.ts';
import type { Binding } from '../topology/plan.ts';
import type { DeadLetter } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';
import { sendToDeadLetters } from './store.ts';
import { takeLetters } from './take-letters.ts';

/** A queue that remembers when each letter's retention began. */
class TimedQueue extends DeadLetterQueue {
  readonly storedAt = new WeakMap<DeadLetter, number | undefined>();

  override read(stored: StoredLetter): DeadLetter | undefined {
    const letter = super.read(stored);
    if (letter) this.storedAt.set(letter, stored.retainedSince ?? stored.storedAt);
    return letter;
  }
}

export type ExpiryCheck =
  | { readonly status: 'safe' }
  /** A letter is in the second half of its retention. Others may have less time left than it has. */
  | { readonly status: 'expiring'; readonly leftMs: number }
  | { readonly status: 'unknown'; readonly why: string };

export function expiryOf({ runtime, route }: Binding, signal?: AbortSignal): Promise<Expiry | undefined> {
  return adminCall(runtime, signal, async (limited) => runtime.driver.expiry?.(route, limited));
}

/** Whether the broker's own figures show, without a scan, that no letter is near its expiry. */
export async function isSurelySafe(binding: Binding, expiry: Expiry, signal?: AbortSignal): Promise<boolean> {
  const { oldestStoredAt, retentionMs } = expiry;
  if (oldestStoredAt !== undefined) return binding.runtime.clock.now() - oldestStoredAt < retentionMs / 2;
  const { deadLetters, partial } = await countsOf(binding, signal);
  return deadLetters === 0 && partial?.deadLetters === undefined;
}

/** Reads up to `limit` letters, until it finds one that is near its expiry. */
export async function checkExpiry(
  binding: Binding,
  expiry: Expiry,
  signal?: AbortSignal,
  limit?: number,
): Promise<ExpiryCheck> {
  const queue = new TimedQueue(binding);
  const letters = listing(queue, '', { signal, limit });
  let read = 0;
  let why: string | undefined;
  for await (const letter of letters) {
    const storedAt = queue.storedAt.get(letter);
    const leftMs = (storedAt ?? Number.NaN) + expiry.retentionMs - binding.runtime.clock.now();
    if (leftMs <= expiry.retentionMs / 2) return { status: 'expiring', leftMs: Math.max(0, leftMs) };
    if (storedAt === undefined) why = 'Some letters have no time.';
    if (++read === limit) why = `Only the first ${limit} were read.`;
  }
  why ??= letters.partial;
  return why === undefined ? { status: 'safe' } : { status: 'unknown', why };
}

/** Why consumers do not renew this subscription's letters. */
export function whyNotRenewable({ plan }: Binding, { notRenewable }: Expiry): string | undefined {
  const adopted = plan.resources.some(({ role, adopted }) => role === 'dead-letters' && adopted);
  return adopted ? 'Consumers leave an adopted dead-letter queue alone.' : notRenewable;
}

export function expiryFindings(
  { route }: Binding,
  expiry: Expiry,
  check: ExpiryCheck,
  whyNotRenewed: string,
): Finding[] {
  const letters = `dead letters of "${route.group}" of "${route.source}"`;
  const fix = 'Redrive, export or purge them, or run "redeliver dlq renew".';
  if (check.status === 'safe') return [];
  if (check.status === 'unknown') {
    const what = `Whether ${letters} are near the end of their ${formatMs(expiry.retentionMs)}`;
    return [notChecked(what, check.why.replace(/\.$/, ''), 'Run "redeliver dlq summary" to see their age.')];
  }
  const problem = `The broker keeps ${letters} for ${formatMs(expiry.retentionMs)}, and deletes some within ${formatMs(check.leftMs)}.`;
  return [{ severity: 'warning', code: 'LETTERS_EXPIRING', problem: `${problem} ${whyNotRenewed}`, fix }];
}

/** A letter that was stored longer than this after it failed is a renewed copy, not an original. */
const COPY_GAP_MS = 60_000;

/**
 * Stores letters anew, which restarts their retention. Recent letters are renewed too, to keep the queue's order. Only
 * recent copies are skipped, which an interrupted renewal has made. Call it within `tracker.withLock`.
 */
export function renewLetters(
  binding: Binding,
  { retentionMs }: Expiry,
  tracker: MoveTracker,
  signal?: AbortSignal,
): Promise<boolean> {
  const queue = new TimedQueue(binding);
  const now = binding.runtime.clock.now();
  const where = (letter: DeadLetter): boolean => {
    const storedAt = queue.storedAt.get(letter) ?? 0;
    return now - storedAt > retentionMs / 8 || storedAt - (letter.failure.failedAt ?? storedAt) < COPY_GAP_MS;
  };
  const selection = { ...toSelection('', { where, signal }, now), includeUnowned: false };
  return takeLetters(queue, selection, tracker, (letters) => sendToDeadLetters(binding, letters));
}

export async function renew(binding: Binding, options: MoveOptions): Promise<Moved> {
  checkKeys('renew()', options, [...MOVE_KEYS, 'signal']);
  const tracker = new MoveTracker(options);
  const work = async (): Promise<boolean> => {
    const expiry = await expiryOf(binding, options.signal);
    return !expiry || renewLetters(binding, expiry, tracker, options.signal);
  };
  return tracker.result(await tracker.withLock(binding, work));
}
