import { allEnd, DONE, type LetterCursor } from '@redeliver/core/driver';
import type { Line } from './faults.ts';
import type { Entry, Group } from './group.ts';

export function openCursor(
  group: Group,
  letters: Set<Entry>,
  purpose: 'read' | 'remove',
  line: Line,
): LetterCursor<Entry> {
  const snapshot = [...letters];
  const inHand = new Set<Entry>();
  let position = 0;
  const putDown = (entries: Iterable<Entry>): void => {
    for (const entry of entries) if (inHand.delete(entry)) group.taken.delete(entry);
  };
  const drop = (): void => {
    putDown(inHand);
    line.onDrop.delete(drop);
  };
  line.onDrop.add(drop);

  const cursor = {
    partial: undefined as string | undefined,
    next: (max: number, signal: AbortSignal) =>
      line.call('dead-letters', signal, () => {
        const page: Entry[] = [];
        while (page.length < max && position < snapshot.length) {
          const entry = snapshot[position++] as Entry;
          if (purpose === 'remove' && group.taken.has(entry))
            cursor.partial = 'Another redrive or purge holds some letters.';
          else if (letters.has(entry)) page.push(entry);
        }
        for (const entry of purpose === 'remove' ? page : []) {
          inHand.add(entry);
          group.taken.add(entry);
        }
        return page;
      }),
    remove: (entries: readonly Entry[], signal: AbortSignal) =>
      line.call('dead-letters', signal, () => {
        for (const entry of entries) letters.delete(entry);
        putDown(entries);
        return allEnd(entries, DONE);
      }),
    keep: async (entries: readonly Entry[]) => putDown(entries),
    close: async () => drop(),
  };
  return cursor;
}
