import { setTimeout as sleep } from 'node:timers/promises';
import { RetryableError } from '@redeliver/core';

export const WORKLOADS = ['publish', 'publish1', 'noop', 'noop100B', 'variable', 'fail10', 'fail100'] as const;
export type Workload = (typeof WORKLOADS)[number];

/** For each workload that publishes: how many callers there are, and how many messages each awaits at a time. */
export const PUBLISHING: Partial<Record<Workload, { readonly callers: number; readonly size: number }>> = {
  publish: { callers: 2, size: 500 },
  publish1: { callers: 200, size: 1 },
};

export const bytesOf = (workload: Workload): number => (workload === 'noop100B' ? 100 : 1024);

export const CONCURRENCY = 50;
/** The first wait of the default policy. Every other contender is given the same. */
export const RETRY_MS = 1000;

const FAST_MS = 5;
const SLOW_MS = 500;
const SLOW_EVERY = 50;
const MEAN_MS = FAST_MS + (SLOW_MS - FAST_MS) / SLOW_EVERY;
/** Messages a second, with no slot ever empty. */
export const VARIABLE_ALLOWS = (CONCURRENCY * 1000) / MEAN_MS;

/** With no handler run for this long, a failing workload is waiting for its retries to fall due. */
const PAUSE_MS = 250;

/** JSON of about `bytes`. The round tells a message from one that an earlier run left behind. */
export function bodiesOf(round: number, count: number, bytes = 1024): string[] {
  const line = { sku: 'A-1042-XL', title: 'A line of an order, as long as most', quantity: 2, cents: 1999 };
  const lines = JSON.stringify(Array(Math.floor(bytes / (JSON.stringify(line).length + 4))).fill(line));
  return Array.from({ length: count }, (_, n) => `{"round":${round},"n":${n},"lines":${lines}}`);
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)] ?? Number.NaN;

export function cpuUsSince(before: NodeJS.CpuUsage | undefined): number {
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** The handler that every contender runs, and the record of what they did with it. */
export class Ledger {
  /** Every message has succeeded. */
  readonly finished: Promise<void>;
  /** The rate is known. For `variable` that is once the last message has started. */
  readonly measured: Promise<void>;
  /** How long after it was due each retry started. */
  readonly latenessMs: number[] = [];
  /** The first thing that should not have happened. */
  fault: string | undefined;
  readonly #workload: Workload;
  readonly #round: number;
  readonly #concurrency: number;
  readonly #runs: Uint8Array;
  readonly #startedAt: Float64Array;
  #left: number;
  #running = 0;
  #firstAt = 0;
  #lastAt = 0;
  #lastIdleMs = 0;
  #pausedMs = 0;
  #unstarted: number;
  #cpuAtFirst: NodeJS.CpuUsage | undefined;
  #finish = (): void => {};
  #measure = (): void => {};

  /** With `awaitsAcks`, it is finished only once the broker has also confirmed every ack. */
  constructor(workload: Workload, round: number, count: number, awaitsAcks = false, concurrency = CONCURRENCY) {
    this.#workload = workload;
    this.#round = round;
    this.#concurrency = concurrency;
    this.#runs = new Uint8Array(count);
    this.#startedAt = new Float64Array(count);
    this.#left = awaitsAcks ? 2 * count : count;
    this.finished = new Promise((resolve) => {
      this.#finish = resolve;
    });
    this.#unstarted = count;
    this.measured = new Promise((resolve) => {
      this.#measure = resolve;
      void this.finished.then(resolve);
    });
  }

  readonly handle = (text: string): Promise<void> | undefined => {
    const { round, n } = JSON.parse(text) as { round: number; n: number };
    const fails = this.#workload === 'fail100' || (this.#workload === 'fail10' && isOneIn(10, n));
    const run = (this.#runs[n] ?? 0) + 1;
    if (round !== this.#round || run > (fails ? 2 : 1)) {
      this.fault ??= `message ${n} of round ${round} ran once too often`;
      return undefined;
    }
    const now = this.#tick();
    if (run === 2) this.latenessMs.push(now - (this.#startedAt[n] as number) - RETRY_MS);
    this.#runs[n] = run;
    this.#startedAt[n] = now;
    if (fails && run === 1) throw new RetryableError('The database is busy');
    if (this.#workload === 'variable') return this.#work(n);
    this.#countDown();
    return undefined;
  };

  readonly acked = (count = 1): void => {
    this.#tick();
    this.#countDown(count);
  };

  /** This process's CPU time for a message, in microseconds. */
  get cpuUs(): number {
    return cpuUsSince(this.#cpuAtFirst) / this.#runs.length;
  }

  /** Messages a second. */
  get rate(): number {
    if (this.#workload === 'variable') return this.#steadyRate();
    // No contender can shorten a retry's wait, so it is left out. With few failures it shows as a tail, not a pause.
    const waitedMs = { fail100: this.#pausedMs, fail10: Math.max(this.#pausedMs, RETRY_MS) }[this.#workload as string];
    return (this.#runs.length * 1000) / (this.#lastAt - this.#firstAt - (waitedMs ?? 0));
  }

  /**
   * The handler time that was served between the first slow message's end and the last message's start. Before that
   * no slot is slow yet, and after it slots stand empty for want of messages.
   */
  #steadyRate(): number {
    const to = this.#startedAt.reduce((a, b) => Math.max(a, b));
    const from = Math.min(this.#firstAt + SLOW_MS, (this.#firstAt + to) / 2);
    const served = (sum: number, at: number, n: number): number =>
      sum + Math.max(0, Math.min(at + durationOf(n), to) - Math.max(at, from));
    return (this.#startedAt.reduce(served, 0) * 1000) / MEAN_MS / (to - from);
  }

  async #work(n: number): Promise<void> {
    if (++this.#running > this.#concurrency) this.fault ??= `more than ${this.#concurrency} handlers ran at once`;
    if (--this.#unstarted === 0) this.#measure();
    await sleep(durationOf(n));
    this.#running--;
    this.#countDown();
  }

  #tick(): number {
    const now = performance.now();
    // Only the idle part of a pause is a wait. A contender may spend the rest on sending its retries.
    const idleMs = this.#workload.startsWith('fail') ? performance.nodeTiming.idleTime : 0;
    if (this.#firstAt === 0) [this.#firstAt, this.#cpuAtFirst] = [now, process.cpuUsage()];
    else if (now - this.#lastAt > PAUSE_MS) this.#pausedMs += idleMs - this.#lastIdleMs;
    this.#lastAt = now;
    this.#lastIdleMs = idleMs;
    return now;
  }

  #countDown(count = 1): void {
    this.#left -= count;
    if (this.#left === 0) this.#finish();
  }
}

/** Its place alternates, or messages that are dealt to six partitions in turn would all fall to three of them. */
const isOneIn = (every: number, n: number): boolean => n % every === 3 * (Math.floor(n / every) % 2);
const durationOf = (n: number): number => (isOneIn(SLOW_EVERY, n) ? SLOW_MS : FAST_MS);
