import type { LetterCursor, StoredLetter } from './letters.ts';
import type { Route } from './topology.ts';

/**
 * The right to change one subscription's dead letters and waiting retries. At most one process has it at a time.
 *
 * Core calls `renew` every 5 s, and again before it changes anything. So a driver needs no timer. The broker must keep
 * the lock for at least 20 s after `lock` or `renew` was called, unless it sees the holder's connection close, and must
 * free it within 50 s of the holder's death.
 */
export interface Lock {
  /** Asks the broker. `false` means that the lock has been lost for good. If the driver cannot tell, it throws. */
  renew(signal: AbortSignal): Promise<boolean>;
  /** The next `lock` succeeds at once. Also called after a loss, when it must not free another holder's lock. */
  release(signal: AbortSignal): Promise<void>;
}

/** A waiting retry. Core reads its attempts, due time and last error from the envelope. */
export interface StoredRetry extends Omit<StoredLetter, 'foreign'> {
  /** For a retry in place, whose envelope knows nothing of this wait. `count` is that of the delivery that was deferred. */
  readonly inPlace?: { readonly count: number; readonly dueAt: number } | undefined;
}

/**
 * One scan of the retries that were waiting when it opened, whichever policy parked them, while consumers run. The
 * rules of `LetterCursor` hold, and these:
 * - A retry that is kept runs when it would have, with the attempts and the delivery count that it had, apart from the
 *   time that the scan holds it. It is returned once, also if it moves to a shorter wait meanwhile.
 * - Core sends a copy, to the inbox or the dead letters, and then calls `remove`. After `done` no consumer runs the
 *   original. If one has it already, the result is `lost`.
 * - It may return other messages of the inbox, such as redriven ones. Core keeps all that are not waiting.
 */
export interface RetryCursor<R extends StoredRetry = StoredRetry> extends LetterCursor<R> {
  /** After the end: waiting retries that the broker counts but did not hand over. */
  readonly hidden: number;
}

/** Where one operation hears from the group's consumers. */
export interface ReplyBox {
  /** At most 200 printable ASCII characters, and empty if the route says it all. Core takes it to the consumer. */
  readonly address: string;
  /**
   * Replies that were sent since the box opened. It may repeat earlier ones, or include other operations'. It answers
   * within about 2 s, with none if need be, and core calls it again every 200 ms.
   */
  read(signal: AbortSignal): Promise<string[]>;
  close(signal: AbortSignal): Promise<void>;
}

/**
 * Short texts from consumers to an operation in another process. A redrive learns from them how each canary ended,
 * which no count can show on a busy queue. They are rare, and need not be durable: one that is lost only makes the
 * canary inconclusive. They must not pile up, nor show among dead letters, crash markers or counts.
 */
export interface Replies {
  /** Called with the lock held, before any canary is sent. `UNSUPPORTED` if consumers have nowhere to reply. */
  open(route: Route, signal: AbortSignal): Promise<ReplyBox>;
  /**
   * Runs in a consumer, with a consumer's permissions. `text` is at most 100 printable ASCII characters. `address` has
   * come in a message, so ignore one that `open` cannot have made. A box that has closed is no error.
   */
  send(route: Route, address: string, text: string, signal: AbortSignal): Promise<void>;
}

/** When the live broker deletes a subscription's dead letters by itself. */
export interface Expiry {
  /** A letter is deleted this long after it was stored. Where the setting cannot be read, the broker's default. */
  readonly retentionMs: number;
  /**
   * If the broker tells without a scan: no letter that is still there was stored before this, in epoch milliseconds.
   * `Infinity` if there are none.
   */
  readonly oldestStoredAt?: number | undefined;
  /**
   * Why consumers must not store the letters anew, as in a mode where they send nothing. A whole sentence. Core knows
   * by itself to leave an adopted queue alone.
   */
  readonly notRenewable?: string | undefined;
}
