import { checkKeys, type Duration, oneOf, toMs } from '../options.ts';
import { fieldOf } from './thrown.ts';

/** Errors are told apart by a registered symbol, since `instanceof` fails across two installed copies. */
const KIND: unique symbol = Symbol.for('redeliver.kind');

/** `malformed` is undecodable for certain. `undecodable` came from the user's decoder, which may only be down. */
export type Kind = 'retryable' | 'non-retryable' | 'undecodable' | 'malformed';

export interface RetryableErrorOptions extends ErrorOptions {
  /** Wait this long instead of the backoff. Only a `maxDelay` that the policy sets shortens it. */
  readonly after?: Duration | undefined;
  /** With `false` the message is postponed: this run does not count, until `giveUpAfter` or the broker's retention. */
  readonly spendAttempt?: boolean | undefined;
}

/** Throw it to have the message retried, while it has attempts left. */
export class RetryableError extends Error {
  readonly afterMs: number | undefined;
  // These two exist only when set, so that an ordinary error logs without them.
  declare readonly spendAttempt?: false;
  /** Why an option was not used. The consumer reports it in an `error` event. */
  declare readonly problem?: unknown;

  constructor(message?: string, options?: RetryableErrorOptions) {
    super(message, options);
    // Our own names are written out, since a minifier renames classes.
    this.name = new.target === RetryableError ? 'RetryableError' : new.target.name;
    if (options == null) return;
    const { after, spendAttempt = true } = options;
    if (spendAttempt === false) this.spendAttempt = false;
    try {
      if (after != null) this.afterMs = toMs(`"after" of a RetryableError`, after);
      oneOf(`"spendAttempt" of a RetryableError`, spendAttempt, [true, false]);
      // A subclass may pass on options of its own.
      if (new.target === RetryableError) checkKeys('a RetryableError', options, ['after', 'spendAttempt', 'cause']);
    } catch (problem) {
      // `after` often comes from a server's header. Throwing here would turn a retry into a dead letter.
      this.problem = problem;
    }
  }

  get [KIND](): Kind {
    return 'retryable';
  }
}

/** Throw it to have the message dead-lettered at once. */
export class NonRetryableError extends Error {
  constructor(message?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target === NonRetryableError ? 'NonRetryableError' : new.target.name;
  }

  get [KIND](): Kind {
    return 'non-retryable';
  }
}

/** The handler ran past the consumer's `timeout`. */
export class TimeoutError extends RetryableError {
  constructor(message?: string, options?: RetryableErrorOptions) {
    super(message, options);
    if (new.target === TimeoutError) this.name = 'TimeoutError';
  }
}

/** `json()`, `schema` or `decode` failed. */
export class UndecodableError extends Error {
  override name = 'UndecodableError';
  readonly [KIND]: Kind;

  constructor(message: string, kind: 'undecodable' | 'malformed', options?: ErrorOptions) {
    super(message, options);
    this[KIND] = kind;
  }
}

export function kindOf(thrown: unknown): Kind | undefined {
  return fieldOf(thrown, KIND) as Kind | undefined;
}
