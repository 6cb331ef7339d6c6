import type { Result } from '../contract/result.ts';
import { checkKeys, invalid, oneOf } from '../options.ts';
import { MAX_SEND_BYTES } from '../send.ts';
import type { Binding } from '../topology/plan.ts';
import type { DeadLetter } from './letter.ts';
import { sendToDeadLetters, sendToInbox } from './store.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, Tally } from './tally.ts';

export interface ImportOptions extends MoveOptions {
  /** Gives them straight to the group, instead of storing them as dead letters. */
  readonly redrive?: boolean | undefined;
}

export async function importLetters(
  binding: Binding,
  letters: Iterable<DeadLetter> | AsyncIterable<DeadLetter>,
  options: ImportOptions,
): Promise<Moved> {
  checkKeys('import()', options, [...MOVE_KEYS, 'signal', 'redrive']);
  const tally = new Tally(options);
  const store = oneOf('redrive', options.redrive ?? false, [true, false]) ? sendToInbox : sendToDeadLetters;
  checkLetters(letters);
  let batch: DeadLetter[] = [];
  let bytes = 0;
  const flush = async (): Promise<void> => {
    await tally.pace(batch.length);
    if (tally.stopped || batch.length === 0) return;
    const results = tally.dryRun ? undefined : await store(binding, batch);
    tally.moved += batch.filter(
      ({ id }, at) => !results || tally.check(binding.runtime, id, results[at] as Result),
    ).length;
    tally.scanned += batch.length;
    tally.report();
    batch = [];
    bytes = 0;
  };
  const importAll = async (): Promise<boolean> => {
    for await (const letter of letters) {
      checkLetter(letter);
      bytes += letter.body.length;
      if (batch.push(letter) === tally.step || bytes >= MAX_SEND_BYTES) await flush();
      if (tally.stopped) return false;
    }
    await flush();
    return batch.length === 0;
  };
  return tally.result(await tally.alone(binding, importAll));
}

export function checkLetters(letters: unknown): void {
  if ([Symbol.iterator, Symbol.asyncIterator].some((method) => method in Object(letters))) return;
  invalid('The letters', 'a list or another iterable', letters);
}

export function checkLetter(letter: DeadLetter): void {
  if (!letter?.content) invalid('A letter', 'from list() or fromExportLine()', typeof letter);
}
