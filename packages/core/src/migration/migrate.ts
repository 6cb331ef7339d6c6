import { sleep, systemClock } from '../clock.ts';
import type { Counts } from '../contract/topology.ts';
import { sendToDeadLetters } from '../dead-letters/store.ts';
import { takeLetters } from '../dead-letters/take.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, Tally } from '../dead-letters/tally.ts';
import { toSelection } from '../dead-letters/where.ts';
import type { RedeliverError } from '../errors.ts';
import { checkFunction, checkKeys, oneOf } from '../options.ts';
import { type Placement, place } from '../topology/placement.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe, countsOf } from '../topology/provision.ts';
import type { Subscription } from '../topology/subscription.ts';
import { type Difference, differences } from './differences.ts';
import { circular, sweep } from './sweep.ts';

export interface MigrateOptions extends MoveOptions {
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
}

export interface MigrateResult extends Moved {
  /** What `moved` is made of. In a dry run, what there is to move. */
  readonly parts: Counts;
  /** What the old broker still holds for the group. */
  readonly remaining: Counts;
  readonly differences: readonly Difference[];
}

const total = ({ backlog, waiting, deadLetters }: Counts): number => backlog + waiting + deadLetters;

/** The broker's figure for dead letters includes other subscriptions' in a shared queue, so those are read. */
async function held(binding: Binding, signal: AbortSignal | undefined): Promise<Counts> {
  const counts = await countsOf(binding);
  if (counts.deadLetters === 0 || signal?.aborted) return counts;
  const tally = new Tally({ dryRun: true, signal });
  const sawAll = await takeLetters(binding, toSelection('', {}, 0), tally);
  return sawAll ? { ...counts, deadLetters: tally.moved } : counts;
}

/**
 * Moves all that one broker holds for a group to another: the backlog, waiting retries with their attempts and due times,
 * and dead letters with their failures. Nothing leaves before its copy is confirmed, so it is safe to kill and repeat.
 */
export async function migrate(options: MigrateOptions): Promise<MigrateResult> {
  checkKeys('migrate()', options, ['from', 'to', 'subscription', 'follow', 'onError', 'signal', ...MOVE_KEYS]);
  const { subscription, signal, onError = () => {} } = options;
  const follow = oneOf('follow', options.follow ?? false, [true, false]);
  checkFunction('onError', onError);
  const tally = new Tally(options);
  const from = place(options.from, subscription);
  const to = place(options.to, subscription);
  if (from.runtime === to.runtime && from.route.source === to.route.source) throw circular();
  const compared = differences(from.plan, to.plan);
  if (tally.dryRun) {
    const parts = await held(from, signal);
    return { ...tally.result(total(parts) === 0), moved: total(parts), parts, remaining: parts, differences: compared };
  }

  await assertSafe(to, signal);
  const waiting = await sweep(from, to, tally, { follow, signal, onError });
  const swept = tally.moved;
  // Last, since consumers that are still on the old broker may have added to them.
  if (!tally.stopped)
    await takeLetters(from, toSelection('', {}, 0), tally, (letters) => sendToDeadLetters(to, letters));
  const parts = { backlog: swept - waiting, waiting, deadLetters: tally.moved - swept };

  let remaining = await held(from, signal);
  if (total(remaining) > tally.failed && !tally.stopped) {
    // Brokers' figures trail their acks.
    await sleep(systemClock, 1000, signal);
    remaining = await held(from, signal);
  }
  return { ...tally.result(total(remaining) === 0), parts, remaining, differences: compared };
}
