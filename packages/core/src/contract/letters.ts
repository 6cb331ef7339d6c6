import type { Result } from './result.ts';
import type { Wire } from './wire.ts';

/**
 * What the broker or its own client wrote on a dead letter. Core uses it where there is no failure of our own. What
 * frameworks such as Spring and NServiceBus write, core reads by itself from `headers`.
 */
export interface ForeignFailure {
  /**
   * Where it failed, as the route would name it. Core leaves alone a letter whose `source` or `group` is another's, so
   * give them only when sure.
   */
  readonly source?: string | undefined;
  readonly group?: string | undefined;
  readonly attempts?: number | undefined;
  readonly error?: { readonly name: string; readonly message: string; readonly stack?: string | undefined } | undefined;
}

export interface StoredLetter extends Wire {
  /** When it reached the dead-letter queue, or failing that when it was first stored, in epoch milliseconds. */
  readonly storedAt: number | undefined;
  /** When the broker's retention began for this copy, if that is not `storedAt`. */
  readonly retainedSince?: number | undefined;
  readonly foreign?: ForeignFailure | undefined;
}

/**
 * One scan of the letters that were in a dead-letter queue when it opened, each once, oldest first where the broker
 * has an order. Letters that arrive later must not keep it going. Its memory may grow with the number of letters, but not
 * with their bodies. If the process is killed, every letter that was not removed is still there.
 *
 * Core gives each letter of a page to `remove` or `keep` before it asks for the next page, unless it closes first. That may
 * take minutes, when a redrive has a rate.
 */
export interface LetterCursor<L extends StoredLetter = StoredLetter> {
  /** The next 1 to `max` letters, within about 16 MiB. None means the end. */
  next(max: number, signal: AbortSignal): Promise<L[]>;
  /** Durably, by the time that it resolves: a later cursor must not see them. */
  remove(letters: readonly L[], signal: AbortSignal): Promise<Result[]>;
  /** They stay in the queue, and this cursor does not return them again. */
  keep(letters: readonly L[], signal: AbortSignal): Promise<void>;
  /**
   * After the end: why letters may have been missed, such as another reader holding some. `undefined` is a promise that
   * none was, so it must not rest on an approximate count.
   */
  readonly partial: string | undefined;
  /** Every letter that was not removed is visible to the next cursor when this resolves. */
  close(signal: AbortSignal): Promise<void>;
}
