// What Redeliver must remember about a group, and RocketMQ has no place for, is stored as control records in the group's
// notes topic. Each is a small JSON document with its kind as its tag. They are a stored format.
import type { Route } from '@redeliver/core/driver';
import type { Admin, TopicQueue } from './admin.ts';

/** A retry in place: its receipt handle, its topic, its delivery count, and its due time in epoch milliseconds. */
export type Receipt = readonly [handle: string, topic: string, count: number, dueAt: number];

export interface ControlRecords {
  /** Crash markers: an id, the message that it is for (`null` once cleared), and when it was written. */
  readonly marks: { readonly entries: readonly (readonly [id: string, message: string | null, at: number])[] };
  /** Retries that the broker hides: the epoch second by which they will be visible, and a count to add to that second. */
  readonly waits: { readonly source: string; readonly until: readonly (readonly [second: number, count: number])[] };
  /**
   * The receipts of retries that wait long enough to be listed, and the handles of those that an operation has removed.
   */
  readonly receipts: { readonly source: string; readonly added: readonly Receipt[]; readonly taken: readonly string[] };
  /**
   * A removal record: dead letters that were redriven or purged. Unlike offsets, commit log positions are never reused.
   */
  readonly removed: { readonly queue: string; readonly positions: readonly number[] };
  /** A consumer with a long lease may be holding messages until this time, in epoch milliseconds. */
  readonly lease: { readonly source: string; readonly consumer: string; readonly until: number };
  /** An operation claims or renews the subscription's lock, or else gives it up. */
  readonly lock: { readonly source: string; readonly holder: string; readonly held: boolean };
  /** How a canary ended. */
  readonly reply: { readonly source: string; readonly text: string };
}

export interface ControlWriter {
  writeControl<K extends keyof ControlRecords>(
    route: Route,
    kind: K,
    record: ControlRecords[K],
    signal: AbortSignal,
  ): Promise<void>;
}

const VERSION = 1;

export function encodeControl<K extends keyof ControlRecords>(record: ControlRecords[K]): Uint8Array {
  return Buffer.from(JSON.stringify({ v: VERSION, ...record }));
}

const isText = (value: unknown): boolean => typeof value === 'string';

/** Each may also throw on a record of another shape. */
const IS_VALID: { readonly [K in keyof ControlRecords]: (record: ControlRecords[K]) => boolean } = {
  marks: ({ entries }) => entries.every(Array.isArray),
  waits: ({ until }) => until.every(Array.isArray),
  receipts: ({ added, taken }) => added.every(([handle]) => isText(handle)) && taken.every(isText),
  removed: ({ positions }) => positions.every(Number.isInteger),
  lease: ({ until }) => Number.isFinite(until),
  lock: ({ holder }) => isText(holder),
  reply: ({ text }) => isText(text),
};

/** `undefined` for a record of a later release, or of another program. */
export function decodeControl<K extends keyof ControlRecords>(
  kind: K,
  body: Uint8Array,
): ControlRecords[K] | undefined {
  try {
    const record = JSON.parse(new TextDecoder().decode(body));
    return record.v === VERSION && IS_VALID[kind](record) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a group's control records of one kind. Each call of `read` goes on where the last one ended. */
export class ControlReader<K extends keyof ControlRecords> {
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

  /** Skips all that has been written so far. */
  async skip(signal: AbortSignal): Promise<void> {
    for (const queue of this.#queues) this.#offsets.set(queue, await this.#admin.offset(queue, 'end', signal));
  }

  /** In the order of writing, each with the broker's time. A first call starts at `sinceMs`. */
  async *read(signal: AbortSignal, sinceMs = 0): AsyncGenerator<ControlRecords[K] & { readonly storedAt: number }> {
    for (const queue of this.#queues) {
      const [end, from] = await Promise.all([
        this.#admin.offset(queue, 'end', signal),
        this.#offsets.get(queue) ?? this.#admin.offsetAt(queue, sinceMs, signal),
      ]);
      const what = { group: this.#group, tag: this.#kind, from, end };
      for await (const { body, storedAt } of this.#admin.read(queue, what, signal)) {
        const record = decodeControl(this.#kind, body);
        if (record) yield { ...record, storedAt };
      }
      this.#offsets.set(queue, end);
    }
  }
}
