// A group's notes topic holds small JSON documents, each with its kind as its tag. They are a stored format.
import type { Route } from '@redeliver/core/driver';
import type { Admin, TopicQueue } from './admin.ts';

/** A retry in place: its receipt handle, its topic, its delivery count, and its due time in epoch milliseconds. */
export type Receipt = readonly [handle: string, topic: string, count: number, dueAt: number];

export interface Notes {
  /** Crash markers: an id, the message that it marks (`null` once cleared), and when it was written. */
  readonly marks: { readonly entries: readonly (readonly [id: string, message: string | null, at: number])[] };
  /** Retries that the broker hides: the epoch second by which they will be visible, and how many more or fewer. */
  readonly waits: { readonly source: string; readonly until: readonly (readonly [second: number, count: number])[] };
  /** Where to find the longer of those retries, and the handles of the ones that an operation has taken. */
  readonly receipts: { readonly source: string; readonly added: readonly Receipt[]; readonly taken: readonly string[] };
  /** Dead letters that are gone, by commit log position, which stays unique when a topic is deleted and made again. */
  readonly removed: { readonly queue: string; readonly positions: readonly number[] };
  /** A consumer with a long lease may be holding messages until this time, in epoch milliseconds. */
  readonly lease: { readonly source: string; readonly consumer: string; readonly until: number };
  /** An operation claims or renews the subscription's lock, or else gives it up. */
  readonly lock: { readonly source: string; readonly holder: string; readonly held: boolean };
  /** How a canary ended. */
  readonly reply: { readonly source: string; readonly text: string };
}

export interface NoteWriter {
  note<K extends keyof Notes>(route: Route, kind: K, note: Notes[K], signal: AbortSignal): Promise<void>;
}

const VERSION = 1;

export function writeNote<K extends keyof Notes>(note: Notes[K]): Uint8Array {
  return Buffer.from(JSON.stringify({ v: VERSION, ...note }));
}

const isText = (value: unknown): boolean => typeof value === 'string';

/** Each may also throw on a note of another shape. */
const IS_VALID: { readonly [K in keyof Notes]: (note: Notes[K]) => boolean } = {
  marks: ({ entries }) => entries.every(Array.isArray),
  waits: ({ until }) => until.every(Array.isArray),
  receipts: ({ added, taken }) => added.every(([handle]) => isText(handle)) && taken.every(isText),
  removed: ({ positions }) => positions.every(Number.isInteger),
  lease: ({ until }) => Number.isFinite(until),
  lock: ({ holder }) => isText(holder),
  reply: ({ text }) => isText(text),
};

/** `undefined` for what a later release or a stranger wrote. */
export function readNote<K extends keyof Notes>(kind: K, body: Uint8Array): Notes[K] | undefined {
  try {
    const note = JSON.parse(new TextDecoder().decode(body));
    return note.v === VERSION && IS_VALID[kind](note) ? note : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a group's notes of one kind. Each call of `read` goes on where the last one ended. */
export class NoteReader<K extends keyof Notes> {
  readonly #admin: Admin;
  readonly #queues: readonly TopicQueue[];
  readonly #group: string;
  readonly #kind: K;
  readonly #offsets = new Map<TopicQueue, number>();

  constructor(admin: Admin, queues: readonly TopicQueue[], group: string, kind: K) {
    this.#admin = admin;
    this.#queues = queues;
    this.#group = group;
    this.#kind = kind;
  }

  /** Passes over all that has been written so far. */
  async skip(signal: AbortSignal): Promise<void> {
    for (const queue of this.#queues) this.#offsets.set(queue, await this.#admin.offset(queue, 'end', signal));
  }

  /** In the order of writing, each with the broker's time. A first call starts at `sinceMs`. */
  async *read(signal: AbortSignal, sinceMs = 0): AsyncGenerator<Notes[K] & { readonly storedAt: number }> {
    for (const queue of this.#queues) {
      const [end, from] = await Promise.all([
        this.#admin.offset(queue, 'end', signal),
        this.#offsets.get(queue) ?? this.#admin.offsetAt(queue, sinceMs, signal),
      ]);
      const what = { group: this.#group, tag: this.#kind, from, end };
      for await (const { body, storedAt } of this.#admin.read(queue, what, signal)) {
        const note = readNote(this.#kind, body);
        if (note) yield { ...note, storedAt };
      }
      this.#offsets.set(queue, end);
    }
  }
}
