import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { toStrictSelection } from '../operations/selection.ts';
import { type Duration, toInteger, toMs } from '../options.ts';
import type { Binding } from '../topology/plan.ts';
import { Canaries, type CanaryStop } from './canary.ts';
import type { ReadOptions } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';
import { sendToInbox } from './store.ts';
import { type LetterSelection, type OwnerOptions, takeLetters, withOwners } from './take-letters.ts';

export interface PurgeOptions extends ReadOptions, MoveOptions, OwnerOptions {}

export interface RedriveOptions extends PurgeOptions {
  /** Sends this many first. The rest go only once each of these has been seen to succeed. */
  readonly canary?: number | undefined;
  /** How long canaries have for that. Default 30 s. */
  readonly canaryWait?: Duration | undefined;
}

export interface RedriveResult extends Moved, CanaryStop {}

export interface PurgeResult extends Omit<Moved, 'moved'> {
  readonly purged: number;
}

const CANARY_WAIT_MS = 30_000;

function selectionOf(binding: Binding, caller: string, options: PurgeOptions, keys: string[] = []): LetterSelection {
  const known = [...MOVE_KEYS, 'includeUnowned', ...keys];
  return withOwners(toStrictSelection(caller, options, binding.runtime.clock.now(), known), options);
}

export async function redrive(binding: Binding, options: RedriveOptions): Promise<RedriveResult> {
  const selection = selectionOf(binding, 'redrive()', options, ['canary', 'canaryWait']);
  const { limit, signal } = selection;
  const canary = options.canary === undefined ? 0 : toInteger('canary', options.canary, 1);
  const waitMs = toMs('canaryWait', options.canaryWait ?? CANARY_WAIT_MS);
  const tracker = new MoveTracker(options);
  const queue = new DeadLetterQueue(binding);
  let stop: CanaryStop | undefined;

  const send = (most: number, canaries?: Canaries): Promise<boolean> =>
    takeLetters(queue, { ...selection, limit: most }, tracker, (letters) =>
      sendToInbox(binding, letters, canaries && ((letter) => canaries.add(letter))),
    );

  const sendCanariesFirst = async (): Promise<boolean> => {
    const canaries = await Canaries.open(binding, signal);
    try {
      const reachedEnd = await send(Math.min(canary, limit), canaries);
      if (canaries.size === 0 || tracker.stopped || tracker.moved < canaries.size) return reachedEnd;
      const outcome = await canaries.watch(waitMs, signal);
      if (outcome) {
        const { why, ...ids } = outcome;
        stop = ids;
        tracker.markPartial(why);
      }
      if (outcome || reachedEnd || canaries.size === limit) return reachedEnd;
    } finally {
      await canaries.close();
    }
    tracker.scanned = canaries.size;
    return send(limit - canaries.size);
  };

  const reachedEnd = await tracker.withLock(
    binding,
    canary === 0 || tracker.dryRun ? () => send(limit) : sendCanariesFirst,
  );
  return { ...tracker.result(reachedEnd), ...stop };
}

export async function purge(binding: Binding, options: PurgeOptions): Promise<PurgeResult> {
  const selection = selectionOf(binding, 'purge()', options);
  const tracker = new MoveTracker(options);
  const reachedEnd = await tracker.withLock(binding, () =>
    takeLetters(new DeadLetterQueue(binding), selection, tracker),
  );
  const { moved: purged, ...rest } = tracker.result(reachedEnd);
  return { purged, ...rest };
}
