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
import type { Call, Connection } from './faults.ts';
import type { Entry, Group, Queued } from './group.ts';
import type { MemoryStore } from './store.ts';

/** The part of a cursor that reads a snapshot, leaving out what has gone since. */
function reader<T>(snapshot: readonly T[], isThere: (item: T) => boolean, connection: Connection, call: Call) {
  let position = 0;
  return {
    partial: undefined,
    next: (max: number, signal: AbortSignal): Promise<T[]> =>
      connection.call(call, signal, () => {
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

export function openLetters(letters: Set<Entry>, connection: Connection): LetterCursor<Entry> {
  return {
    ...reader([...letters], (entry) => letters.has(entry), connection, 'dead-letters'),
    remove: (entries, signal) =>
      connection.call('dead-letters', signal, () => {
        for (const entry of entries) letters.delete(entry);
        return allEnd(entries, DONE);
      }),
  };
}

export function openRetries(group: Group, connection: Connection): RetryCursor<Entry & { readonly queued: Queued }> {
  const snapshot = group.retryCopies.map((queued) => ({ ...queued.entry, queued }));
  return {
    ...reader(snapshot, ({ queued }) => queued.count === 0, connection, 'retries'),
    hidden: group.waitingInPlace,
    remove: (retries, signal) =>
      connection.call('retries', signal, () => {
        const withdrawn = group.withdraw(retries.map(({ queued }) => queued));
        return retries.map(({ queued }) => (withdrawn.has(queued) ? DONE : LOST));
      }),
  };
}

/** It lasts as long as its connection. */
export function lock(group: Group, connection: Connection): Lock | undefined {
  if (group.locked) return undefined;
  const free = (): void => {
    if (connection.onDrop.delete(free)) group.locked = false;
  };
  group.locked = true;
  connection.onDrop.add(free);
  return {
    renew: (signal) => connection.call('lock', signal, () => connection.onDrop.has(free)),
    release: async () => free(),
  };
}

export function repliesOf(store: MemoryStore, connection: Connection): Replies {
  return {
    open: (route, signal) =>
      connection.call('reply', signal, () => {
        const { replies } = store.get(route);
        const address = randomUUID();
        const box: string[] = [];
        replies.set(address, box);
        return {
          address,
          read: (signal) => connection.call('reply', signal, () => box.splice(0)),
          close: async () => void replies.delete(address),
        };
      }),
    send: (route, address, text, signal) =>
      connection.call('reply', signal, () => void store.get(route).replies.get(address)?.push(text)),
  };
}
