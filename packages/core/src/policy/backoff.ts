import { checkKeys, type Duration, invalid, refuseExtra, toMs } from '../options.ts';

/** The wait after a failed run. `attempt` is that run's number, from 1, and `error` is whatever it threw. */
export type Backoff = (attempt: number, error: Error & Record<string, unknown>) => Duration;

/** No wait is longer. A backoff without `max` levels off here instead of overflowing, and a policy may not reach it. */
export const CEILING_MS = 365 * 24 * 3_600_000;

const KNOWN = Symbol.for('redeliver.backoff');

/** Whether it is one of ours, whose waits can be listed in advance. */
export function isKnown(backoff: Backoff): boolean {
  return KNOWN in backoff;
}

function known(waitMs: (attempt: number) => number, maxMs = CEILING_MS): (attempt: number) => number {
  return Object.assign((attempt: number) => Math.ceil(Math.min(waitMs(attempt), maxMs)), { [KNOWN]: true });
}

const ON_THE_POLICY = 'attempts and jitter are options of the policy.';

const duration = (name: string, value: unknown): number => toMs(name, value, 'INVALID_POLICY');

function maximum(max: Duration | undefined, initialMs: number): number {
  const maxMs = max === undefined ? CEILING_MS : duration('max', max);
  return maxMs >= initialMs ? maxMs : invalid('max', `at least initial (${initialMs} ms)`, max, 'INVALID_POLICY');
}

export function fixed(wait: Duration, ...extra: never[]): (attempt: number) => number {
  refuseExtra('fixed()', extra, ON_THE_POLICY);
  const waitMs = duration('The wait of fixed()', wait);
  return known(() => waitMs);
}

export interface LinearOptions {
  readonly initial: Duration;
  /** Added after each further failure. Default `initial`. */
  readonly step?: Duration;
  readonly max?: Duration;
}

export function linear(options: LinearOptions, ...extra: never[]): (attempt: number) => number {
  refuseExtra('linear()', extra, ON_THE_POLICY);
  checkKeys('linear()', options, ['initial', 'step', 'max']);
  const initialMs = duration('initial', options.initial);
  const stepMs = duration('step', options.step ?? initialMs);
  return known((attempt) => initialMs + stepMs * (attempt - 1), maximum(options.max, initialMs));
}

export interface ExponentialOptions {
  readonly initial: Duration;
  /** Default 2. */
  readonly factor?: number;
  readonly max?: Duration;
}

export function exponential(options: ExponentialOptions, ...extra: never[]): (attempt: number) => number {
  refuseExtra('exponential()', extra, ON_THE_POLICY);
  checkKeys('exponential()', options, ['initial', 'factor', 'max']);
  const { factor = 2 } = options;
  const initialMs = duration('initial', options.initial);
  if (initialMs === 0) invalid('initial', 'above zero (fixed(0) never waits)', options.initial, 'INVALID_POLICY');
  if (!Number.isFinite(factor) || factor < 1) invalid('factor', 'a number, 1 or more', factor, 'INVALID_POLICY');
  return known((attempt) => initialMs * factor ** (attempt - 1), maximum(options.max, initialMs));
}

/** Each wait in turn. The last one repeats. */
export function steps(...waits: readonly Duration[]): (attempt: number) => number {
  if (waits.length === 0) invalid('The number of steps()', 'at least 1', 0, 'INVALID_POLICY');
  const waitsMs = waits.map((wait, index) => duration(`Step ${index + 1} of steps()`, wait));
  return known((attempt) => waitsMs[Math.min(attempt, waitsMs.length) - 1] as number);
}

/** RocketMQ's sixteen default waits, on any broker. `attempts: 17` uses them all. */
export function rocketmqLadder(...extra: never[]): (attempt: number) => number {
  refuseExtra('rocketmqLadder()', extra, ON_THE_POLICY);
  return steps(...'10s 30s 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m 20m 30m 1h 2h'.split(' '));
}
