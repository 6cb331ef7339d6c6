import type { BrokerRuntime } from '../broker.ts';
import { sleep, systemClock } from '../clock.ts';
import type { Result } from '../contract/result.ts';
import type { RedeliverError } from '../errors.ts';
import { checkFunction, type Duration, oneOf, toMs, toRate, toSignal } from '../options.ts';
import { Pace } from '../pace.ts';
import { publicError } from '../secrets.ts';
import type { Binding } from '../topology/plan.ts';
import { acquire, type HeldLock, LOCK_WAIT_MS } from './lock.ts';
import { PAGE } from './scan.ts';
import type { MoveProgress } from './selection.ts';

export interface MoveOptions {
  /** The most messages a second. */
  readonly rate?: number | undefined;
  /** Counts what it would do, and changes nothing. */
  readonly dryRun?: boolean | undefined;
  /** How long to wait for another operation on the subscription to end, before throwing `BUSY`. Default 1 minute. */
  readonly lockWait?: Duration | undefined;
  /** Called once, if it has to wait for that. */
  readonly onWait?: (() => void) | undefined;
  readonly onProgress?: ((progress: MoveProgress) => void) | undefined;
  /** Ends the work after the messages in hand. The result then says that it is not complete. */
  readonly signal?: AbortSignal | undefined;
}

export const MOVE_KEYS = ['rate', 'dryRun', 'lockWait', 'onWait', 'onProgress'];

export interface Moved {
  readonly moved: number;
  /** These are still where they were. */
  readonly failed: number;
  /** The first 1,000 of them. */
  readonly failures: readonly { readonly id: string; readonly error: RedeliverError }[];
  /**
   * Set if some were sent, but could not be removed afterwards. They are in neither `moved` nor `failed`, and the same
   * operation would send them again. `ids` has the first 1,000, and `error` is the first one's.
   */
  readonly sentButPresent?: { readonly count: number; readonly ids: readonly string[]; readonly error: RedeliverError };
  /** Nothing that was asked for is left. */
  readonly complete: boolean;
  /** Set if it could not see, or had to leave, what may have been asked for: why, in whole sentences. */
  readonly partial?: string;
}

const MAX_FAILURES = 1000;

/** The progress, rate limit and lock of one operation that moves or deletes messages. */
export class MoveTracker {
  scanned = 0;
  moved = 0;
  failed = 0;
  /** A broker is down or refuses us, so going on would only fail every other message too. */
  blocked = false;
  readonly dryRun: boolean;
  /** The most messages to move at once: with a rate, a tenth of a second's worth. */
  readonly batchSize: number;
  readonly #options: MoveOptions;
  readonly #pace: Pace | undefined;
  readonly #failures: { id: string; error: RedeliverError }[] = [];
  readonly #lockWaitMs: number;
  readonly #partialReasons = new Set<string>();
  #sentButPresent: { count: number; ids: string[]; error: RedeliverError } | undefined;
  #lock: HeldLock | undefined;

  constructor(options: MoveOptions) {
    const { rate, dryRun = false, onProgress } = options;
    if (onProgress !== undefined) checkFunction('onProgress', onProgress);
    if (options.onWait !== undefined) checkFunction('onWait', options.onWait);
    toSignal(options.signal);
    this.#options = options;
    this.#lockWaitMs = toMs('lockWait', options.lockWait ?? LOCK_WAIT_MS);
    this.dryRun = oneOf('dryRun', dryRun, [true, false]);
    this.#pace = rate === undefined ? undefined : new Pace(toRate('rate', rate));
    this.batchSize = this.dryRun ? PAGE : Math.min(PAGE, Math.ceil((rate ?? Number.POSITIVE_INFINITY) / 10));
  }

  get paced(): boolean {
    return this.#pace !== undefined;
  }

  get stopped(): boolean {
    return this.blocked || this.#options.signal?.aborted === true;
  }

  /**
   * Runs `work` under the subscription's lock, which a dry run does not take. It resolves to whether it reached its end.
   * `outlastsLock` is for work that is safe beside another move, and so goes on if an outage costs it the lock.
   */
  async withLock(binding: Binding, work: () => Promise<boolean>, { outlastsLock = false } = {}): Promise<boolean> {
    const { signal, onWait } = this.#options;
    let lock: HeldLock | undefined;
    try {
      if (!this.dryRun) lock = await acquire(binding, this.#lockWaitMs, signal, onWait);
      this.#lock = outlastsLock ? undefined : lock;
      return await work();
    } catch (error) {
      if (signal?.aborted && error === signal.reason) return false;
      throw error;
    } finally {
      await lock?.release();
    }
  }

  /** Waits until the rate allows `count` more, and checks that the lock is still held. Check `stopped` afterwards. */
  async beforeBatch(count: number): Promise<void> {
    if (this.#pace && !this.dryRun) {
      await sleep(systemClock, this.#pace.waitMs(performance.now()), this.#options.signal);
      this.#pace.spend(performance.now(), count);
    }
    const problem = await this.#lock?.check();
    this.blocked ||= problem !== undefined;
    this.markPartial(problem);
  }

  /** Adds a reason to the result's `partial`. */
  markPartial(why: string | undefined): void {
    if (why !== undefined) this.#partialReasons.add(why);
  }

  /** Returns whether the result is `done`, and counts a failure if not. */
  record(runtime: BrokerRuntime, id: string, result: Result): boolean {
    if (result.status === 'done') return true;
    this.failed++;
    this.blocked ||= result.status === 'failed';
    if (this.#failures.length < MAX_FAILURES) this.#failures.push({ id, error: errorOf(runtime, result) });
    return false;
  }

  /** The same for the removal of a message whose copy has been sent. */
  recordRemoval(runtime: BrokerRuntime, id: string, result: Result): boolean {
    if (result.status === 'done') return true;
    this.blocked ||= result.status === 'failed';
    this.#sentButPresent ??= { count: 0, ids: [], error: errorOf(runtime, result) };
    if (this.#sentButPresent.count++ < MAX_FAILURES) this.#sentButPresent.ids.push(id);
    return false;
  }

  report(): void {
    this.#options.onProgress?.({ scanned: this.scanned, moved: this.moved, failed: this.failed });
  }

  result(reachedEnd: boolean): Moved {
    const { moved, failed } = this;
    const sentButPresent = this.#sentButPresent;
    const partial = [...this.#partialReasons].join(' ');
    return {
      moved,
      failed,
      failures: this.#failures,
      ...(sentButPresent && { sentButPresent }),
      complete: reachedEnd && failed === 0 && !sentButPresent && !partial,
      ...(partial && { partial }),
    };
  }
}

function errorOf({ scrub }: BrokerRuntime, result: Result): RedeliverError {
  return publicError('cause' in result ? result.cause : 'it took the message back before it could be removed', scrub);
}
