import { depthOf } from '../protocol/attributes.ts';
import { LAG_MS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import type { HeldLetters } from './held-letters.ts';

/** How long a pass waits for letters that SQS counts but does not offer, or for the count to catch up. */
const PATIENCE_MS = 4000;

/** Where a pass stands when SQS offers it no more letters. */
export interface Standing {
  readonly purpose: 'read' | 'remove';
  readonly mostAside: number;
  /** Letters not returned, by the count at the start. Below zero, that count was too low. */
  readonly missing: number;
  /** Letters that were returned and not removed. */
  readonly kept: number;
  /** By the limit on invisible messages. */
  readonly stopped: boolean;
  /** It keeps FIFO letters, behind which SQS shows nothing of their groups. */
  readonly blocksGroups: boolean;
}

/** Why a pass may have missed letters, and how long that is worth waiting out. */
export async function doubtOf(
  queue: SqsQueue,
  held: HeldLetters,
  { purpose, mostAside, missing, kept, stopped, blocksGroups }: Standing,
  signal: AbortSignal,
): Promise<{ why: string; waitMs: number } | undefined> {
  const { name } = queue;
  if (stopped || (held.crowded && missing !== 0)) {
    const why = `SQS lets a reader hold ${mostAside} letters, so the rest of "${name}" may not have been read.`;
    return { why, waitMs: stopped ? 0 : PATIENCE_MS };
  }
  const followers = `SQS shows at most ten letters of a key until they are removed, so "${name}" may hold more.`;
  if (blocksGroups && held.hidesFollowers) return { why: followers, waitMs: 0 };
  if (missing === 0) return undefined;

  const { visible, hidden, total } = depthOf(await queue.attributes(signal));
  if (blocksGroups) {
    const why = `${followers} It counts ${total}, and another reader may hold some.`;
    return total === held.aside.size ? undefined : { why, waitMs: PATIENCE_MS };
  }
  // Only the count can show what others hold. It lags, so both the first and the latest must show a gap.
  const unread = missing > 0 ? Math.min(missing, total - kept) : hidden - held.aside.size - held.deleted.size;
  if (unread <= 0) return undefined;
  const why = `About ${unread} letters of "${name}" were not read. Another reader holds them, or the count still lags.`;
  // Visible letters that no poll brings show that the count is behind, and it will catch up.
  return { why, waitMs: PATIENCE_MS + (visible > 0 && purpose === 'remove' ? LAG_MS : 0) };
}
