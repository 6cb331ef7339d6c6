import type { ErrorInfo } from '../envelope/error-info.ts';
import { RedeliverError } from '../errors.ts';
import { checkFunction, checkKeys, type Duration, invalid, oneOf, toInteger, toMs, toRate } from '../options.ts';
import type { Subscription } from '../topology/subscription.ts';
import type { Decoding } from './decoding.ts';
import type { Message } from './message.ts';

export interface Context {
  /** This run's number, from 1. In a batch, the first message's. */
  readonly attempt: number;
  /** Aborts on `timeout`, when `stop` has run out of time, and when the broker takes the message back. */
  readonly signal: AbortSignal;
}

export interface BreakerOptions {
  /** The share of recent runs that must fail, above 0 and up to 1. Default 0.5. */
  readonly threshold?: number;
  /** How many runs are recent. Default 20. */
  readonly window?: number;
  /** How long it stays open before it probes with one message. Default `'10s'`. */
  readonly cooldown?: Duration;
}

export interface ConsumeOptions<T = undefined> extends Subscription, Decoding<T> {
  /** Returning acknowledges the message. What it throws goes to the policy. */
  handle?(message: Message<T>, context: Context): unknown;
  /**
   * In place of `handle`. Returning nothing acknowledges all, and throwing fails all. For an outcome each, return what
   * `Promise.allSettled` does, or the promises: one a message, in the array's order, which is the new one if you sort it.
   */
  handleBatch?(messages: Message<T>[], context: Context): unknown;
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
  readonly rateLimit?: number | { readonly limit: number; readonly per: Duration };
  /** Rewrites an error before a dead letter stores it, as to remove personal data. */
  readonly redact?: (error: ErrorInfo) => ErrorInfo;
}

export interface BreakerSettings {
  readonly failures: number;
  readonly window: number;
  readonly cooldownMs: number;
}

export interface Settings {
  readonly concurrency: number;
  /** 1 for `handle`. */
  readonly batchSize: number;
  readonly timeoutMs: number | undefined;
  readonly leaseMs: number;
  readonly breaker: BreakerSettings | undefined;
  readonly perSecond: number | undefined;
}

function positiveMs(name: string, value: unknown, leastMs = 1): number {
  const parsed = toMs(name, value);
  return parsed >= leastMs ? parsed : invalid(name, `at least ${leastMs} ms`, value);
}

function toBreaker(options: BreakerOptions): BreakerSettings {
  checkKeys('breaker', options, ['threshold', 'window', 'cooldown']);
  const { threshold = 0.5, window = 20, cooldown = '10s' } = options;
  if (typeof threshold !== 'number' || !(threshold > 0 && threshold <= 1)) {
    invalid('breaker.threshold', 'above 0 and at most 1', threshold);
  }
  toInteger('breaker.window', window, 1);
  return { failures: Math.ceil(threshold * window), window, cooldownMs: positiveMs('breaker.cooldown', cooldown) };
}

function toPerSecond(name: string, rate: NonNullable<ConsumeOptions['rateLimit']>): number {
  if (typeof rate !== 'object') return toRate(name, rate);
  checkKeys(name, rate, ['limit', 'per']);
  return (toInteger(`${name}.limit`, rate.limit, 1) * 1000) / positiveMs(`${name}.per`, rate.per);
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
  if (options.schema !== undefined && typeof options.schema?.['~standard']?.validate !== 'function') {
    invalid('schema', `a Standard Schema, such as one of zod's or valibot's`, options.schema);
  }
  if (options.unwrap !== undefined) oneOf('unwrap', options.unwrap, ['sns']);
  return {
    concurrency: toInteger('concurrency', concurrency, 1),
    batchSize: handle ? 1 : toInteger('batchSize', batchSize ?? 10, 1),
    timeoutMs: timeout === undefined ? undefined : positiveMs('timeout', timeout),
    leaseMs: positiveMs('lease', lease, 1000),
    breaker: breaker === false ? undefined : toBreaker(breaker === true ? {} : breaker),
    perSecond: rateLimit === undefined ? undefined : toPerSecond('rateLimit', rateLimit),
  };
}
