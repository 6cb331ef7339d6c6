import { sleep, systemClock } from '../clock.ts';
import type { Counts, Finding } from '../contract/topology.ts';
import { DeadLetterQueue } from '../dead-letters/queue.ts';
import { sendToDeadLetters } from '../dead-letters/store.ts';
import { summarise } from '../dead-letters/summary.ts';
import { type OwnerOptions, takeLetters, withOwners } from '../dead-letters/take-letters.ts';
import type { RedeliverError } from '../errors.ts';
import { listing } from '../operations/listing.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { toSelection } from '../operations/selection.ts';
import { checkFunction, checkKeys, oneOf, refuseExtra } from '../options.ts';
import { countsOf } from '../topology/counts.ts';
import { type Placement, place } from '../topology/placement.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe } from '../topology/provision.ts';
import type { Subscription } from '../topology/subscription.ts';
import { type Difference, differences } from './differences.ts';
import { circular, sweep } from './sweep.ts';

export interface MigrateOptions extends MoveOptions, OwnerOptions {
  readonly from: Placement;
  /** It must be provisioned, except for a dry run. */
  readonly to: Placement;
  readonly subscription: Subscription;
  /**
   * Goes on until the old broker holds nothing, taking retries that it hides as they come due, and all that producers add.
   * Without it the sweep ends soon after the messages that were there when it began.
   */
  readonly follow?: boolean | undefined;
  /** Hears of outages that the sweep is waiting out. */
  readonly onError?: ((error: RedeliverError) => void) | undefined;
  /** Hears of what `doctor` would warn of on the new broker. By default that is printed as a process warning. */
  readonly onWarning?: ((finding: Finding) => void) | undefined;
}

export interface MigrateResult extends Moved {
  /** What `moved` is made of. In a dry run, what there is to move. */
  readonly parts: Counts;
  /** What the old broker still holds for the group. Its `partial` says why there may be more. */
  readonly remaining: Counts;
  readonly differences: readonly Difference[];
}

const total = ({ backlog, waiting, deadLetters }: Counts): number => backlog + waiting + deadLetters;

/** Brokers' figures trail their acks, and estimates trail by longer. */
const SETTLE_MS = 1000;
const ESTIMATE_SETTLE_MS = 3000;

/** The broker's figure for dead letters may be an estimate, or include other subscriptions', so those are read. */
async function countRemaining(binding: Binding, signal: AbortSignal | undefined): Promise<Counts> {
  const counts = await countsOf(binding);
  const { deadLetters: uncounted, ...others } = counts.partial ?? {};
  if ((counts.deadLetters === 0 && !uncounted && !binding.plan.approximateCounts) || signal?.aborted) return counts;
  const read = await summarise(listing(new DeadLetterQueue(binding), '', { signal }), 0).catch((error) => {
    if (!signal?.aborted) throw error;
  });
  if (!read) return counts;
  const partial = { ...others, ...(read.partial && { deadLetters: read.partial }) };
  return {
    backlog: counts.backlog,
    waiting: counts.waiting,
    deadLetters: read.partial ? Math.max(read.total, counts.deadLetters) : read.total,
    ...(partialReasonsOf({ ...counts, partial }).length > 0 && { partial }),
  };
}

const partialReasonsOf = ({ partial = {} }: Counts): string[] =>
  Object.values(partial).filter((why) => why !== undefined);

/** It is complete only if the old broker is known to hold nothing. */
function resultOf(tracker: MoveTracker, remaining: Counts, reachedEnd: boolean): Moved {
  for (const why of partialReasonsOf(remaining)) tracker.markPartial(why);
  return tracker.result(reachedEnd && total(remaining) === 0);
}

/**
 * Moves all that one broker holds for a group to another: the backlog, waiting retries with their attempts and due times,
 * and dead letters with their failures. Nothing leaves before its copy is confirmed, so it is safe to kill and repeat.
 */
export async function migrate(options: MigrateOptions, ...extra: never[]): Promise<MigrateResult> {
  refuseExtra('migrate()', extra, 'All options go in one object.');
  checkKeys('migrate()', options, [
    'from',
    'to',
    'subscription',
    'follow',
    'onError',
    'onWarning',
    'includeUnowned',
    'signal',
    ...MOVE_KEYS,
  ]);
  const { subscription, signal, onError = () => {} } = options;
  const follow = oneOf('follow', options.follow ?? false, [true, false]);
  checkFunction('onError', onError);
  if (options.onWarning !== undefined) checkFunction('onWarning', options.onWarning);
  const tracker = new MoveTracker(options);
  const from = place(options.from, subscription);
  const to = place(options.to, subscription);
  if (from.runtime === to.runtime && from.route.source === to.route.source) throw circular();
  const compared = differences(from.plan, to.plan);
  const everyLetter = withOwners(toSelection('', { signal }, 0), options);
  const { approximateCounts, countLagMs = ESTIMATE_SETTLE_MS } = from.plan;
  if (tracker.dryRun) {
    let parts = await countRemaining(from, signal);
    if (approximateCounts && total(parts) === 0) {
      await sleep(systemClock, countLagMs, signal);
      parts = await countRemaining(from, signal);
    }
    return { ...resultOf(tracker, parts, true), moved: total(parts), parts, remaining: parts, differences: compared };
  }

  await assertSafe(to, signal, options.onWarning);
  const parts = { backlog: 0, waiting: 0, deadLetters: 0 };
  const sweepMessages = async (): Promise<boolean> => {
    parts.waiting = await sweep(from, to, tracker, { follow, signal, onError });
    parts.backlog = tracker.moved - parts.waiting;
    return !tracker.stopped;
  };
  const moveLetters = (): Promise<boolean> =>
    takeLetters(new DeadLetterQueue(from), everyLetter, tracker, (letters) => sendToDeadLetters(to, letters));
  // A sweep is a consumer, which waits out outages. Letters come last, since consumers on the old broker may add to them.
  const reachedEnd =
    (await tracker.withLock(from, sweepMessages, { outlastsLock: true })) &&
    (await tracker.withLock(from, moveLetters));
  parts.deadLetters = tracker.moved - parts.backlog - parts.waiting;

  let remaining = await countRemaining(from, signal);
  if ((approximateCounts || total(remaining) > tracker.failed || remaining.partial) && !tracker.stopped) {
    await sleep(systemClock, approximateCounts ? countLagMs : SETTLE_MS, signal);
    remaining = await countRemaining(from, signal);
  }
  return { ...resultOf(tracker, remaining, reachedEnd), parts, remaining, differences: compared };
}
