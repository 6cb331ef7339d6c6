import type { Result } from '../contract/result.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, MoveTracker } from '../operations/move-tracker.ts';
import { checkKeys, invalid, oneOf } from '../options.ts';
import { MAX_SEND_BYTES } from '../send.ts';
import type { Binding } from '../topology/plan.ts';
import type { DeadLetter, Letters } from './letter.ts';
import { sendToDeadLetters, sendToInbox } from './store.ts';

export interface ImportOptions extends MoveOptions {
  /** Gives them straight to the group, instead of storing them as dead letters. */
  readonly redrive?: boolean | undefined;
}

export async function importLetters(binding: Binding, letters: Letters, options: ImportOptions): Promise<Moved> {
  checkKeys('import()', options, [...MOVE_KEYS, 'signal', 'redrive']);
  const tracker = new MoveTracker(options);
  const store = oneOf('redrive', options.redrive ?? false, [true, false]) ? sendToInbox : sendToDeadLetters;
  checkLetters(letters);
  let batch: DeadLetter[] = [];
  let bytes = 0;
  const flush = async (): Promise<void> => {
    await tracker.beforeBatch(batch.length);
    if (tracker.stopped || batch.length === 0) return;
    const results = tracker.dryRun ? undefined : await store(binding, batch);
    tracker.moved += batch.filter(
      ({ id }, at) => !results || tracker.record(binding.runtime, id, results[at] as Result),
    ).length;
    tracker.scanned += batch.length;
    tracker.report();
    batch = [];
    bytes = 0;
  };
  const importAll = async (): Promise<boolean> => {
    for await (const letter of letters) {
      checkLetter(letter);
      bytes += letter.body.length;
      if (batch.push(letter) === tracker.batchSize || bytes >= MAX_SEND_BYTES) await flush();
      if (tracker.stopped) return false;
    }
    await flush();
    return batch.length === 0;
  };
  return tracker.result(await tracker.withLock(binding, importAll));
}

export function checkLetters(letters: unknown): void {
  if ([Symbol.iterator, Symbol.asyncIterator].some((method) => method in Object(letters))) return;
  invalid('The letters', 'a list or another iterable', letters);
}

export function checkLetter(letter: DeadLetter): void {
  if (!letter?.content) invalid('A letter', 'from list() or fromExportLine()', typeof letter);
}
