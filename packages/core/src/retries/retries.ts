import type { Broker } from '../broker.ts';
import type { Result } from '../contract/result.ts';
import { DeadLetter } from '../dead-letters/letter.ts';
import { reportMoves, sendFirstThatFits, sendToDeadLetters } from '../dead-letters/store.ts';
import { pack } from '../envelope/pack.ts';
import { type Listing, listing } from '../operations/listing.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { type SelectOptions, toSelection, toStrictSelection } from '../operations/selection.ts';
import { consumersOf } from '../operations/status.ts';
import { type Store, take } from '../operations/take.ts';
import { invalid, refuseExtra } from '../options.ts';
import { type Binding, bind } from '../topology/plan.ts';
import type { Subscription } from '../topology/subscription.ts';
import { RetryQueue, WaitingRetry } from './queue.ts';

export type RetryOptions = SelectOptions<WaitingRetry>;

export interface RetryListing extends Listing<WaitingRetry> {
  /** Once it has been read to its end: how many retries the broker hides, whether they match or not. */
  readonly unreachable: number;
}

export interface RetriesResult extends Moved {
  /** Retries that the broker hides, whether they match or not. They run when they are due. */
  readonly unreachable: number;
}

/** One subscription's waiting retries. It works beside running consumers. */
export interface Retries {
  /** It changes nothing. */
  list(options?: RetryOptions): RetryListing;
  /** Makes them due at once. They keep their attempts. */
  runNow(options?: RetryOptions & MoveOptions): Promise<RetriesResult>;
  /** Makes them dead letters, with the reason `'cancelled'`. */
  cancel(options?: RetryOptions & MoveOptions): Promise<RetriesResult>;
}

/** Filters one scan, and says afterwards which retries it may have missed. */
class RetrySelection {
  readonly queue: RetryQueue;
  readonly matches: (retry: WaitingRetry) => boolean;
  #undecided = 0;

  constructor(binding: Binding, { where = {} }: RetryOptions, matches: (retry: WaitingRetry) => boolean) {
    const { reason, name, code, message, text, since, until, ...rest } = typeof where === 'function' ? {} : where;
    if (reason !== undefined) invalid('where.reason', 'left out, since only a dead letter has a reason', reason);
    const needsFailure = [name, code, message, text, since, until].some((field) => field !== undefined);
    const mayMatch = toSelection('', { where: rest }, 0).matches;
    this.queue = new RetryQueue(binding);
    this.matches = (retry) => {
      if (matches(retry)) return true;
      if (needsFailure && retry.failure.failedAt === undefined && mayMatch(retry)) this.#undecided++;
      return false;
    };
  }

  async explain(signal: AbortSignal | undefined): Promise<string[]> {
    const { binding, unreachable } = this.queue;
    const inMemory = binding.plan.ordered && (await consumersOf(binding, signal)) !== 0;
    return [
      unreachable > 0 &&
        `Retries that ${binding.plan.broker} hides until they are due are out of reach (${unreachable}).`,
      inMemory && `With ordering: 'key', retries wait in their consumers' memory, out of reach.`,
      this.#undecided > 0 && `Retries that record no error or time could not be matched (${this.#undecided}).`,
    ].filter((why) => why !== false);
  }
}

function list(binding: Binding, options: RetryOptions): RetryListing {
  const { matches, limit, signal } = toSelection('list()', options, binding.runtime.clock.now());
  const selected = new RetrySelection(binding, options, matches);
  const result = {
    partial: undefined as string | undefined,
    unreachable: 0,
    async *[Symbol.asyncIterator](): AsyncGenerator<WaitingRetry> {
      const retries = listing(selected.queue, 'list()', { ...options, where: selected.matches });
      let found = 0;
      for await (const retry of retries) {
        found++;
        yield retry;
      }
      if (found === limit) return;
      result.unreachable = selected.queue.unreachable;
      result.partial = [retries.partial ?? [], await selected.explain(signal)].flat().join(' ') || undefined;
    },
  };
  return result;
}

async function move(
  binding: Binding,
  caller: string,
  options: RetryOptions & MoveOptions,
  store: Store<WaitingRetry>,
): Promise<RetriesResult> {
  const selection = toStrictSelection(caller, options, binding.runtime.clock.now(), MOVE_KEYS);
  const selected = new RetrySelection(binding, options, selection.matches);
  const tracker = new MoveTracker(options);
  const reachedEnd = await tracker.withLock(binding, async () => {
    const taken = await take(selected.queue, { ...selection, matches: selected.matches }, tracker, store);
    for (const why of [taken.partial, ...(await selected.explain(selection.signal))]) tracker.markPartial(why);
    return taken.reachedEnd;
  });
  return { ...tracker.result(reachedEnd), unreachable: selected.queue.unreachable };
}

function sendDueNow(binding: Binding, waiting: readonly WaitingRetry[]): Promise<Result[]> {
  // There is no smaller form, since one without the state would lose the attempts.
  return sendFirstThatFits(binding, 'inbox', waiting, function* (retry, rules) {
    yield pack(retry.content, rules, WaitingRetry.dueNow(retry));
  });
}

async function sendCancelled(binding: Binding, waiting: readonly WaitingRetry[]): Promise<Result[]> {
  const failedAt = binding.runtime.clock.now();
  const letters = waiting.map(
    ({ content, failure }) => new DeadLetter(content, { ...failure, reason: 'cancelled', failedAt }),
  );
  return reportMoves(binding, 'dead-letter', letters, await sendToDeadLetters(binding, letters));
}

/** A subscription's waiting retries. The subscription needs no policy. */
export function retries(broker: Broker, subscription: Subscription, ...extra: never[]): Retries {
  refuseExtra('retries()', extra, 'Options go to its methods, such as list().');
  const binding = bind(broker, subscription);
  return {
    list: (options = {}) => list(binding, options),
    runNow: (options = {}) => move(binding, 'runNow()', options, (waiting) => sendDueNow(binding, waiting)),
    cancel: (options = {}) => move(binding, 'cancel()', options, (waiting) => sendCancelled(binding, waiting)),
  };
}
