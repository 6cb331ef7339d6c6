import type { BrokerRuntime } from '../broker.ts';
import { sleep, systemClock } from '../clock.ts';
import type { Result } from '../contract/result.ts';
import type { RedeliverError } from '../errors.ts';
import { checkFunction, oneOf, toRate, toSignal } from '../options.ts';
import { Pace } from '../pace.ts';
import { publicError } from '../secrets.ts';
import { PAGE } from './pass.ts';

export interface MoveProgress {
  /** Messages read, matching or not. */
  readonly scanned: number;
  readonly moved: number;
  readonly failed: number;
}

export interface MoveOptions {
  /** The most messages a second. */
  readonly rate?: number | undefined;
  /** Counts what it would do, and changes nothing. */
  readonly dryRun?: boolean | undefined;
  readonly onProgress?: ((progress: MoveProgress) => void) | undefined;
  /** Ends the work after the messages in hand. The result then says that it is not complete. */
  readonly signal?: AbortSignal | undefined;
}

export const MOVE_KEYS = ['rate', 'dryRun', 'onProgress'];

export interface Moved {
  readonly moved: number;
  /** These are still where they were. */
  readonly failed: number;
  /** The first 1,000 of them. */
  readonly failures: readonly { readonly id: string; readonly error: RedeliverError }[];
  /** Nothing that was asked for is left. */
  readonly complete: boolean;
}

const MAX_FAILURES = 1000;

/** Counts and paces one move. */
export class Tally {
  scanned = 0;
  moved = 0;
  failed = 0;
  /** A broker is down or refuses us, so going on would only fail every other message too. */
  blocked = false;
  readonly dryRun: boolean;
  /** The most messages to move at once: with a rate, a tenth of a second's worth. */
  readonly step: number;
  readonly #options: MoveOptions;
  readonly #pace: Pace | undefined;
  readonly #failures: { id: string; error: RedeliverError }[] = [];

  constructor(options: MoveOptions) {
    const { rate, dryRun = false, onProgress } = options;
    if (onProgress !== undefined) checkFunction('onProgress', onProgress);
    toSignal(options.signal);
    this.#options = options;
    this.dryRun = oneOf('dryRun', dryRun, [true, false]);
    this.#pace = rate === undefined ? undefined : new Pace(toRate('rate', rate));
    this.step = this.dryRun ? PAGE : Math.min(PAGE, Math.ceil((rate ?? Number.POSITIVE_INFINITY) / 10));
  }

  get paced(): boolean {
    return this.#pace !== undefined;
  }

  get stopped(): boolean {
    return this.blocked || this.#options.signal?.aborted === true;
  }

  /** Waits until the rate allows `count` more. */
  async pace(count: number): Promise<void> {
    if (!this.#pace || this.dryRun) return;
    await sleep(systemClock, this.#pace.waitMs(Date.now()), this.#options.signal);
    this.#pace.spend(Date.now(), count);
  }

  /** Returns whether the result is `done`, and counts a failure if not. */
  check(runtime: BrokerRuntime, id: string, result: Result): boolean {
    if (result.status === 'done') return true;
    this.failed++;
    if (result.status === 'failed') this.blocked = true;
    if (this.#failures.length === MAX_FAILURES) return false;
    const cause = 'cause' in result ? result.cause : 'it took the message back before it could be removed';
    this.#failures.push({ id, error: publicError(cause, runtime.scrub) });
    return false;
  }

  report(): void {
    this.#options.onProgress?.({ scanned: this.scanned, moved: this.moved, failed: this.failed });
  }

  result(reachedEnd: boolean): Moved {
    const { moved, failed } = this;
    return { moved, failed, failures: this.#failures, complete: reachedEnd && failed === 0 };
  }
}
