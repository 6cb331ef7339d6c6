/** How one item of a batch ended. A call that throws has `failed` for all of its items. */
export type Result =
  | { readonly status: 'done' }
  /** The delivery is no longer ours, and the broker will deliver it again. That is no failure. */
  | { readonly status: 'lost' }
  /** This can never work for this message, as when it is too large. Core tries its next way. */
  | { readonly status: 'refused'; readonly cause: unknown }
  /** It may or may not have happened. A consumer always tries again, a publisher only if it is `transient`. */
  | { readonly status: 'failed'; readonly transient: boolean; readonly cause: unknown };

export const DONE: Result = { status: 'done' };
export const LOST: Result = { status: 'lost' };

/** The same result for every item. */
export function allEnd(items: readonly unknown[], result: Result): Result[] {
  return new Array<Result>(items.length).fill(result);
}

/** How core gathers items into calls. It calls at once when idle, and fills batches only under load. */
export interface Batching {
  /** Most items in one call. */
  readonly size: number;
  /** Most calls open at once. */
  readonly concurrent: number;
}
