import { randomUUID } from 'node:crypto';
import {
  allEnd,
  DONE,
  type LetterCursor,
  LOST,
  type Lock,
  type Replies,
  type RetryCursor,
} from '@redeliver/core/driver';
import type { Call, Line } from './faults.ts';
import type { Entry, Group, Slot } from './group.ts';
import type { MemoryStore } from './store.ts';

/** The part of a cursor that reads a snapshot, leaving out what has gone since. */
function reader<T>(snapshot: readonly T[], isThere: (item: T) => boolean, line: Line, call: Call) {
  let position = 0;
  return {
    partial: undefined,
    next: (max: number, signal: AbortSignal): Promise<T[]> =>
      line.call(call, signal, () => {
        const page: T[] = [];
        while (page.length < max && position < snapshot.length) {
          const item = snapshot[position++] as T;
          if (isThere(item)) page.push(item);
        }
        return page;
      }),
    async keep(): Promise<void> {},
    async close(): Promise<void> {},
  };
}

export function openLetters(letters: Set<Entry>, line: Line): LetterCursor<Entry> {
  return {
    ...reader([...letters], (entry) => letters.has(entry), line, 'dead-letters'),
    remove: (entries, signal) =>
      line.call('dead-letters', signal, () => {
        for (const entry of entries) letters.delete(entry);
        return allEnd(entries, DONE);
      }),
  };
}

export function openRetries(group: Group, line: Line): RetryCursor<Entry & { readonly slot: Slot }> {
  const snapshot = group.retryCopies.map((slot) => ({ ...slot.entry, slot }));
  return {
    ...reader(snapshot, ({ slot }) => slot.count === 0, line, 'retries'),
    hidden: group.waitingInPlace,
    remove: (retries, signal) =>
      line.call('retries', signal, () => {
        const withdrawn = group.withdraw(retries.map(({ slot }) => slot));
        return retries.map(({ slot }) => (withdrawn.has(slot) ? DONE : LOST));
      }),
  };
}

/** It lasts as long as its connection. */
export function lock(group: Group, line: Line): Lock | undefined {
  if (group.locked) return undefined;
  const free = (): void => {
    if (line.onDrop.delete(free)) group.locked = false;
  };
  group.locked = true;
  line.onDrop.add(free);
  return { renew: (signal) => line.call('lock', signal, () => line.onDrop.has(free)), release: async () => free() };
}

export function repliesOf(store: MemoryStore, line: Line): Replies {
  return {
    open: (route, signal) =>
      line.call('reply', signal, () => {
        const { replies } = store.get(route);
        const address = randomUUID();
        const box: string[] = [];
        replies.set(address, box);
        return {
          address,
          read: (signal) => line.call('reply', signal, () => box.splice(0)),
          close: async () => void replies.delete(address),
        };
      }),
    send: (route, address, text, signal) =>
      line.call('reply', signal, () => void store.get(route).replies.get(address)?.push(text)),
  };
}
