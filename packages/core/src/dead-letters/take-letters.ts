import type { MoveTracker } from '../operations/move-tracker.ts';
import type { Selection } from '../operations/selection.ts';
import { type Store, take } from '../operations/take.ts';
import { oneOf } from '../options.ts';
import type { DeadLetter } from './letter.ts';
import type { DeadLetterQueue } from './queue.ts';

export interface OwnerOptions {
  /** Also takes letters that do not say whose they are, from a queue that shows other owners. */
  readonly includeUnowned?: boolean | undefined;
}

export interface LetterSelection extends Selection<DeadLetter> {
  readonly includeUnowned: boolean;
}

export function withOwners(
  selection: Selection<DeadLetter>,
  { includeUnowned = false }: OwnerOptions,
): LetterSelection {
  return { ...selection, includeUnowned: oneOf('includeUnowned', includeUnowned, [true, false]) };
}

/**
 * Takes the selected letters out of a dead-letter queue, and resolves to whether it came to the end of them.
 *
 * A letter of unknown owner may go only if no letter in the queue is another's. So from the first such letter on, the
 * scan only reads, to find that out. A second scan then takes the rest, in their order.
 */
export async function takeLetters(
  queue: DeadLetterQueue,
  selection: LetterSelection,
  tracker: MoveTracker,
  store?: Store<DeadLetter>,
): Promise<boolean> {
  const { matches, limit, includeUnowned } = selection;
  const startedAt = queue.binding.runtime.clock.now();
  const before = { moved: tracker.moved, scanned: tracker.scanned };
  let onlyReading = false;
  const untilUnowned = (letter: DeadLetter): boolean => {
    if (onlyReading || !matches(letter)) return false;
    onlyReading = letter.unowned && !includeUnowned;
    return !onlyReading;
  };
  let taken = await take(queue, { ...selection, matches: untilUnowned }, tracker, store);

  if (onlyReading && taken.reachedEnd) {
    const mayBeOthers = queue.showsOthers || taken.partial !== undefined;
    let unowned = 0;
    const rest = (letter: DeadLetter): boolean => {
      // The first scan may have redriven it, and then it has failed again since.
      const diedAgain = letter.failure.redrives > 0 && (letter.failure.publishedAt ?? 0) >= startedAt;
      if (diedAgain || !matches(letter)) return false;
      if (letter.unowned && mayBeOthers) unowned++;
      return !(letter.unowned && mayBeOthers);
    };
    tracker.scanned = before.scanned;
    if (tracker.dryRun) tracker.moved = before.moved;
    taken = await take(
      queue,
      { ...selection, matches: rest, limit: limit - (tracker.dryRun ? 0 : taken.selected) },
      tracker,
      store,
    );
    if (unowned > 0) {
      tracker.markPartial(
        `It left letters that do not say whose they are (${unowned}), since other subscriptions may share the queue. ` +
          'To take them too, set includeUnowned.',
      );
    }
  }
  tracker.markPartial(taken.partial);
  return taken.reachedEnd;
}
