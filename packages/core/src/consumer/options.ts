import type { ErrorInfo } from '../envelope/error-info.ts';
import { RedeliverError } from '../errors.ts';
import { checkFunction, checkKeys, type Duration, invalid, oneOf, toInteger, toMs, toRate } from '../options.ts';
import { checkSchema } from '../schema.ts';
import type { Subscription } from '../topology/subscription.ts';
import type { BreakerSettings } from './dispatch/breaker.ts';
import type { Decoding } from './handler/decoding.ts';
import type { Context, Message } from './handler/message.ts';
import type { Middleware } from './handler/middleware.ts';

/** Gives the value by which messages are grouped, such as a tenant. It is called before decoding, and its result is taken as text. */
export type By = (message: Message<unknown>) => unknown;

export interface BreakerOptions {
  /** The share of recent runs that must fail, above 0 and up to 1. Default 0.5. */
  readonly threshold?: number;
  /** How many runs are recent. Default 20. */
  readonly window?: number;
  /** How long it stays open before it probes with one message. Default `'10s'`. */
  readonly cooldown?: Duration;
  /**
   * Keeps a breaker for each value. While one is open its messages wait, and the others go on. They wait on the broker,
   * or with `ordering: 'key'` in memory.
   */
  readonly by?: By;
}

export interface RateLimitOptions {
  readonly limit: number;
  readonly per: Duration;
  /** Applies the limit to each value by itself. Long waits for a turn are on the broker, or with ordering in memory. */
  readonly by?: By;
}

export interface ConsumeOptions<T = undefined> extends Subscription, Decoding<T> {
  /** Returning acknowledges the message. What it throws goes to the policy. */
  handle?(message: Message<T>, context: Context): unknown;
  /**
   * In place of `handle`. Returning nothing acknowledges all, and throwing fails all. To give each message its
   * own outcome, return one promise for each, or what `Promise.allSettled` makes of them. They must be in the order of
   * `messages`, also if you have sorted that array.
   */
  handleBatch?(messages: Message<T>[], context: Context): unknown;
  /** Wraps `handle`, for loggers, transactions and context. The first is the outermost. */
  readonly use?: readonly Middleware<T>[];
  /** The most messages for one `handleBatch`, which never waits for more. Default 10. */
  readonly batchSize?: number;
  /** Calls of the handler that run at once. Default 10. */
  readonly concurrency?: number;
  /** Aborts `signal`, frees the slot and fails the run with a retryable `TimeoutError`. Default none. */
  readonly timeout?: Duration;
  /** How long the broker waits for a silent consumer. It is renewed, so it does not limit a handler. Default `'30s'`. */
  readonly lease?: Duration;
  /** Stops receiving while too many runs fail, whatever the error. Default off. */
  readonly breaker?: boolean | BreakerOptions;
  /** The most runs to start, retries included, evenly spaced: a number a second, or such as `{ limit: 30, per: '1m' }`. */
  readonly rateLimit?: number | RateLimitOptions;
  /** Rewrites an error before a dead letter stores it, for example to remove personal data. */
  readonly redact?: (error: ErrorInfo) => ErrorInfo;
  /** Where the broker expires dead letters, stores fresh copies of them before they expire. Default true. */
  readonly renewDeadLetters?: boolean;
}

export interface Settings {
  readonly concurrency: number;
  /** 1 for `handle`. */
  readonly batchSize: number;
  readonly timeoutMs: number | undefined;
  readonly leaseMs: number;
  readonly breaker: BreakerSettings | undefined;
  readonly breakerBy: By | undefined;
  readonly perSecond: number | undefined;
  readonly rateBy: By | undefined;
  readonly renewDeadLetters: boolean;
}

function positiveMs(name: string, value: unknown, leastMs = 1): number {
  const parsed = toMs(name, value);
  return parsed >= leastMs ? parsed : invalid(name, `at least ${leastMs} ms`, value);
}

function toBreaker(options: BreakerOptions): BreakerSettings {
  checkKeys('breaker', options, ['threshold', 'window', 'cooldown', 'by']);
  const { threshold = 0.5, window = 20, cooldown = '10s' } = options;
  if (typeof threshold !== 'number' || !(threshold > 0 && threshold <= 1)) {
    invalid('breaker.threshold', 'above 0 and at most 1', threshold);
  }
  toInteger('breaker.window', window, 1);
  return { failures: Math.ceil(threshold * window), window, cooldownMs: positiveMs('breaker.cooldown', cooldown) };
}

function toPerSecond(name: string, rate: NonNullable<ConsumeOptions['rateLimit']>): number {
  if (typeof rate !== 'object') return toRate(name, rate);
  checkKeys(name, rate, ['limit', 'per', 'by']);
  return (toInteger(`${name}.limit`, rate.limit, 1) * 1000) / positiveMs(`${name}.per`, rate.per);
}

function toBy(name: string, options: unknown): By | undefined {
  const { by } = Object(options) as { by?: By };
  if (by === undefined) return undefined;
  checkFunction(name, by);
  return by.constructor.name === 'AsyncFunction' ? invalid(name, 'synchronous', by) : by;
}

function checkMiddleware({ use, handleBatch }: ConsumeOptions<unknown>): void {
  if (!Array.isArray(use)) invalid('use', 'an array of functions', use);
  for (const [index, middleware] of use.entries()) checkFunction(`use[${index}]`, middleware);
  if (handleBatch && use.length > 0) {
    throw new RedeliverError('INVALID_OPTION', '"use" wraps one message at a time. Wrap handleBatch yourself instead.');
  }
}

export function toSettings(options: ConsumeOptions<unknown>): Settings {
  const {
    handle,
    handleBatch,
    batchSize,
    concurrency = 10,
    timeout,
    lease = '30s',
    breaker = false,
    rateLimit,
  } = options;
  if ((handle === undefined) === (handleBatch === undefined)) {
    throw new RedeliverError('INVALID_OPTION', 'A consumer needs either handle or handleBatch, and not both.');
  }
  for (const name of ['handle', 'handleBatch', 'decode', 'redact'] as const) {
    if (options[name] !== undefined) checkFunction(name, options[name]);
  }
  if (handle && batchSize !== undefined) invalid('batchSize', 'left out, or used with handleBatch', batchSize);
  if (options.schema !== undefined) checkSchema('schema', options.schema);
  if (options.use !== undefined) checkMiddleware(options);
  if (options.unwrap !== undefined) oneOf('unwrap', options.unwrap, ['sns']);
  return {
    concurrency: toInteger('concurrency', concurrency, 1),
    batchSize: handle ? 1 : toInteger('batchSize', batchSize ?? 10, 1),
    timeoutMs: timeout === undefined ? undefined : positiveMs('timeout', timeout),
    leaseMs: positiveMs('lease', lease, 1000),
    breaker: breaker === false ? undefined : toBreaker(breaker === true ? {} : breaker),
    perSecond: rateLimit === undefined ? undefined : toPerSecond('rateLimit', rateLimit),
    breakerBy: toBy('breaker.by', breaker),
    rateBy: toBy('rateLimit.by', rateLimit),
    renewDeadLetters: oneOf('renewDeadLetters', options.renewDeadLetters ?? true, [true, false]),
  };
}
