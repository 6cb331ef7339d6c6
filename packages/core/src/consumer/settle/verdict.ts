import type { Failure } from '../../dead-letters/failure.ts';

/** What the broker is to do with a delivery. */
export type Verdict =
  /** The handler succeeded. */
  | { readonly kind: 'handled' }
  /** The subscription's filter does not want it. */
  | { readonly kind: 'skip' }
  | { readonly kind: 'discard'; readonly error: unknown }
  /** Hold it until its due time. `attempt` is the run that failed. */
  | {
      readonly kind: 'retry';
      readonly error: unknown;
      readonly attempt: number;
      readonly delayMs: number;
      readonly dueAt: number;
    }
  /** Hold it until its due time, which is too far off to wait for in memory. It has not run. */
  | { readonly kind: 'park' }
  /** Deliver it again, with no attempt spent. */
  | { readonly kind: 'give-back' }
  /** `stored` is awaited once the letter is safe, and must not reject. */
  | { readonly kind: 'dead-letter'; readonly failure: Failure; readonly stored?: (() => Promise<void>) | undefined };

/**
 * How carrying out a verdict ended.
 * - `copy-refused`: the broker cannot hold this message's wait, and the delivery is still ours.
 * - `lost`: the broker will deliver the message again.
 */
export type Settlement = 'done' | 'copy-refused' | 'lost';

export const HANDLED: Verdict = { kind: 'handled' };
export const SKIP: Verdict = { kind: 'skip' };
export const PARK: Verdict = { kind: 'park' };
export const GIVE_BACK: Verdict = { kind: 'give-back' };
