import { fingerprintOf } from '../envelope/fingerprint.ts';
import { RedeliverError } from '../errors.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { toStrictSelection } from '../operations/selection.ts';
import { take } from '../operations/take.ts';
import { show } from '../options.ts';
import type { Binding } from '../topology/plan.ts';
import { checkLetter, checkLetters } from './import.ts';
import { DeadLetter, type Letters, type ReadOptions } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';
import { sendToInbox } from './store.ts';

export interface RepairOptions extends MoveOptions {
  /** Picks the original, where two different letters have the same id and failed at the same moment. */
  readonly where?: ReadOptions['where'];
}

export interface RepairResult extends Moved {
  /** Ids of edits that were not sent, because their originals were not found: they have been redriven, repaired or purged. */
  readonly notFound: readonly string[];
}

/** Identifies one final failure of one message. The id is not enough, since a repaired message that fails again keeps it. */
const failureKeyOf = ({ id, failure }: DeadLetter): string => `${failure.redrives} ${failure.failedAt} ${id}`;

/** The same in every scan, and different for every letter that is not an exact copy. */
export const letterIdentity = (letter: DeadLetter): string => fingerprintOf(letter.content, failureKeyOf(letter));

/** Sends each edited letter to the group in place of its original, and only if that is still a dead letter. */
export async function repair(binding: Binding, letters: Letters, options: RepairOptions): Promise<RepairResult> {
  const selection = toStrictSelection('repair()', options, binding.runtime.clock.now(), MOVE_KEYS);
  const tracker = new MoveTracker(options);
  const edits = new Map<string, DeadLetter>();
  checkLetters(letters);
  for await (const letter of letters) {
    checkLetter(letter);
    if (edits.has(failureKeyOf(letter)))
      throw ambiguous(`Two edits are of the letter ${show(letter.id)}.`, 'Leave one out.');
    edits.set(failureKeyOf(letter), letter);
  }

  const queue = new DeadLetterQueue(binding);
  const isOriginal = (letter: DeadLetter): boolean => edits.has(failureKeyOf(letter)) && selection.matches(letter);
  /** The identities of the originals that were found, and are not yet replaced. */
  const originals = new Map<string, string>();
  const find = (letter: DeadLetter): false => {
    if (!isOriginal(letter)) return false;
    const identity = letterIdentity(letter);
    if ((originals.get(failureKeyOf(letter)) ?? identity) !== identity) {
      const problem = `Two different letters have the id ${show(letter.id)} and failed at the same moment.`;
      throw ambiguous(problem, 'Say which one was edited, with where.text.');
    }
    originals.set(failureKeyOf(letter), identity);
    return false;
  };

  let notFound: string[] = [];
  const reachedEnd = await tracker.withLock(binding, async () => {
    // A whole scan comes first, since replacing the wrong one of two letters would lose it.
    const search = await take(queue, { ...selection, matches: find }, tracker);
    if (!search.reachedEnd) return false;
    notFound = [...edits].filter(([key]) => !originals.has(key)).map(([, { id }]) => id);
    if (notFound.length > 0) tracker.markPartial(search.partial);
    if (originals.size === 0) return true;

    tracker.scanned = 0;
    const matches = (letter: DeadLetter): boolean => isOriginal(letter) && originals.delete(failureKeyOf(letter));
    const edited = (letter: DeadLetter): DeadLetter =>
      new DeadLetter((edits.get(failureKeyOf(letter)) as DeadLetter).content, letter.failure);
    const taken = await take(queue, { ...selection, matches }, tracker, (found) =>
      sendToInbox(binding, found.map(edited)),
    );
    if (originals.size > 0) tracker.markPartial(taken.partial);
    return taken.reachedEnd && originals.size === 0;
  });
  return { ...tracker.result(reachedEnd && notFound.length === 0), notFound };
}

const ambiguous = (problem: string, fix: string): RedeliverError =>
  new RedeliverError('INVALID_OPTION', `${problem} Nothing was done. ${fix}`);
