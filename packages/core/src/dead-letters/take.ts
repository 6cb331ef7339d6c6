import { chunks } from '../chunks.ts';
import type { Result } from '../contract/result.ts';
import type { Binding } from '../topology/plan.ts';
import type { DeadLetter } from './letter.ts';
import { PAGE, Pass, withPass } from './pass.ts';
import type { Tally } from './tally.ts';
import type { Selection } from './where.ts';

/** Stores copies of letters somewhere else. */
export type Store = (letters: DeadLetter[]) => Promise<Result[]>;

/**
 * Takes the selected letters out of a dead-letter queue, each only after `store` has confirmed its copy. Resolves to
 * whether it saw every one of them.
 */
export async function takeLetters(
  binding: Binding,
  selection: Selection,
  tally: Tally,
  store?: Store,
): Promise<boolean> {
  const { runtime } = binding;
  const take = async (pass: Pass, letters: DeadLetter[]): Promise<number> => {
    if (tally.dryRun) return letters.length;
    const stored = await store?.(letters);
    const safe = stored
      ? letters.filter(({ id }, index) => tally.check(runtime, id, stored[index] as Result))
      : letters;
    const removed = await pass.remove(safe);
    return safe.filter(({ id }, index) => tally.check(runtime, id, removed[index] as Result)).length;
  };

  const takeAll = async (pass: Pass): Promise<boolean> => {
    const scannedBefore = tally.scanned;
    let left = selection.limit;
    while (!tally.stopped) {
      // A page is held while it is worked on, so at a low rate it is kept to a few seconds' worth.
      const page = await pass.next(Math.min(PAGE, tally.step * 100));
      if (!page) return pass.partial === undefined;
      tally.scanned = scannedBefore + pass.scanned;
      const matching = page.filter(selection.matches);
      for (const letters of chunks(matching.slice(0, left), { count: tally.step, bytes: 0, sizeOf: () => 0 })) {
        await tally.pace(letters.length);
        if (tally.stopped) return false;
        const taken = await take(pass, letters);
        tally.moved += taken;
        tally.report();
      }
      if (matching.length > left) return false;
      if (matching.length === 0) tally.report();
      left -= matching.length;
    }
    return false;
  };

  const { signal } = selection;
  try {
    return await withPass(Pass.open(binding, tally.dryRun ? 'read' : 'remove', signal), takeAll);
  } catch (error) {
    if (signal?.aborted && error === signal.reason) return false;
    throw error;
  }
}
