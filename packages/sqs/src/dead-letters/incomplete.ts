import { depthOf } from '../protocol/attributes.ts';
import { LAG_MS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import type { HeldLetters } from './held-letters.ts';

/** How long a scan waits for letters that SQS counts but does not offer, or for the count to catch up. */
const PATIENCE_MS = 4000;

/** Where a scan stands when SQS offers it no more letters. */
export interface ScanProgress {
  readonly purpose: 'read' | 'remove';
  readonly mostSkipped: number;
  /** Letters not returned, by the count at the start. Below zero, that count was too low. */
  readonly missing: number;
  /** Letters that were returned and not removed. */
  readonly kept: number;
  /** The limit on messages in flight has ended it. */
  readonly stopped: boolean;
  /** It has skipped FIFO letters, which hide the later letters of their groups. */
  readonly blocksGroups: boolean;
}

/** Why a scan may have missed letters, and how long that is worth waiting out. */
export async function whyIncomplete(
  queue: SqsQueue,
  held: HeldLetters,
  { purpose, mostSkipped, missing, kept, stopped, blocksGroups }: ScanProgress,
  signal: AbortSignal,
): Promise<{ why: string; waitMs: number } | undefined> {
  const { name } = queue;
  if (stopped || (held.nearLimit && missing !== 0)) {
    const why = `SQS lets a reader hold ${mostSkipped} letters, so the rest of "${name}" may not have been read.`;
    return { why, waitMs: stopped ? 0 : PATIENCE_MS };
  }
  const tenOfAKey = `SQS shows at most ten letters of a key until they are removed, so "${name}" may hold more.`;
  if (blocksGroups && held.hidesLaterLetters) return { why: tenOfAKey, waitMs: 0 };
  if (missing === 0) return undefined;

  const { visible, hidden, total } = depthOf(await queue.attributes(signal));
  if (blocksGroups) {
    const why = `${tenOfAKey} It counts ${total}, and another reader may hold some.`;
    return total === held.skipped.size ? undefined : { why, waitMs: PATIENCE_MS };
  }
  // Only the count shows letters that another reader holds. It lags, so letters are unread only if both counts say so.
  const unread = missing > 0 ? Math.min(missing, total - kept) : hidden - held.skipped.size - held.deleted.size;
  if (unread <= 0) return undefined;
  const why = `About ${unread} letters of "${name}" were not read. Another reader holds them, or the count still lags.`;
  // Visible letters that no poll brings show that the count is behind, and it will catch up.
  return { why, waitMs: PATIENCE_MS + (visible > 0 && purpose === 'remove' ? LAG_MS : 0) };
}
