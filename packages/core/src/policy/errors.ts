import { type Duration, toMs } from '../options.ts';

/** Errors are told apart by a registered symbol, since `instanceof` fails across two installed copies. */
const KIND: unique symbol = Symbol.for('redeliver.kind');

/** `malformed` is undecodable for certain. `undecodable` came from the user's decoder, which may only be down. */
export type Kind = 'retryable' | 'non-retryable' | 'undecodable' | 'malformed';

export interface RetryableErrorOptions extends ErrorOptions {
  /** Wait this long instead of the backoff, up to the policy's `maxDelay`. */
  readonly after?: Duration | undefined;
}

/** Throw it to have the message retried, while it has attempts left. */
export class RetryableError extends Error {
  readonly afterMs: number | undefined;

  constructor(message?: string, options?: RetryableErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.afterMs = afterMs(options?.after);
  }

  get [KIND](): Kind {
    return 'retryable';
  }
}

/** `after` often comes from a server's header. Throwing here would turn a retry into a dead letter. */
function afterMs(after: Duration | undefined): number | undefined {
  try {
    return after === undefined ? undefined : toMs('after', after);
  } catch {
    return undefined;
  }
}

/** Throw it to have the message dead-lettered at once. */
export class NonRetryableError extends Error {
  constructor(message?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }

  get [KIND](): Kind {
    return 'non-retryable';
  }
}

/** The handler ran past the consumer's `timeout`. */
export class TimeoutError extends RetryableError {}

/** `json()`, `schema` or `decode` failed. */
export class UndecodableError extends Error {
  override name = 'UndecodableError';
  readonly [KIND]: Kind;

  constructor(message: string, kind: 'undecodable' | 'malformed', options?: ErrorOptions) {
    super(message, options);
    this[KIND] = kind;
  }
}

/** Reads a field of whatever a handler threw, where even that can throw. */
export function fieldOf(thrown: unknown, field: PropertyKey): unknown {
  try {
    return (thrown as Record<PropertyKey, unknown> | undefined)?.[field];
  } catch {
    return undefined;
  }
}

export function kindOf(thrown: unknown): Kind | undefined {
  return fieldOf(thrown, KIND) as Kind | undefined;
}

const MAX_CHAIN = 16;

/** The error and its causes, outermost first. */
export function chainOf(thrown: unknown): unknown[] {
  const chain = [thrown];
  for (let cause = fieldOf(thrown, 'cause'); cause != null; cause = fieldOf(cause, 'cause')) {
    if (chain.includes(cause) || chain.push(cause) === MAX_CHAIN) break;
  }
  return chain;
}
