// A group's notes topic holds small JSON documents, each with its kind as its tag. They are a stored format.
import type { Route } from '@redeliver/core/driver';

export interface Notes {
  /** Crash marks: an id, the message that it marks (`null` once cleared), and when it was written. */
  readonly marks: { readonly entries: readonly (readonly [id: string, message: string | null, at: number])[] };
  /** Retries that the broker hides: the epoch second by which they will be visible, and how many. */
  readonly waits: { readonly source: string; readonly until: readonly (readonly [second: number, count: number])[] };
  /** Dead letters that are gone, by commit log position, which stays unique when a topic is deleted and made again. */
  readonly removed: { readonly queue: string; readonly positions: readonly number[] };
}

export interface NoteWriter {
  note<K extends keyof Notes>(route: Route, kind: K, note: Notes[K], signal: AbortSignal): Promise<void>;
}

const VERSION = 1;

export function writeNote<K extends keyof Notes>(note: Notes[K]): Uint8Array {
  return Buffer.from(JSON.stringify({ v: VERSION, ...note }));
}

const LIST = { marks: 'entries', waits: 'until', removed: 'positions' } as const;

/** `undefined` for what a later release or a stranger wrote. */
export function readNote<K extends keyof Notes>(kind: K, body: Uint8Array): Notes[K] | undefined {
  try {
    const note = JSON.parse(new TextDecoder().decode(body));
    const isItem = kind === 'removed' ? Number.isInteger : Array.isArray;
    return note.v === VERSION && note[LIST[kind]].every(isItem) ? note : undefined;
  } catch {
    return undefined;
  }
}
