import type { Message, MessageId } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { fetching, fetchSome } from './fetch.ts';

/** A stored format: each note is one message, this as JSON, with `v: 1`. */
export interface JournalRecord {
  /** Keeps the note open until a later one ends this key. */
  readonly key?: string;
  /** Keys whose earlier notes this one ends. */
  readonly end?: readonly string[];
  /** When it ends by itself, in epoch milliseconds. */
  readonly until?: number;
  /** The addresses of the messages that it is about. */
  readonly ids?: readonly string[];
  /** On a note of what a consumer took: these were also handed on to run. */
  readonly ran?: boolean;
  /** On a mark: the process that wrote it. */
  readonly by?: string;
}

const VERSION = 1;

/**
 * A small durable table on a topic. Its open notes are the backlog of one Exclusive subscription, so the broker keeps
 * them as long as needed and no longer, and the subscription is the lock that lets one process at a time read them all.
 */
export class Journal {
  readonly #connection: Connection;
  readonly #place: TopicSubscription;

  constructor(connection: Connection, place: TopicSubscription) {
    this.#connection = connection;
    this.#place = place;
  }

  /** Resolves once the note is stored. */
  async append(note: JournalRecord, signal: AbortSignal): Promise<MessageId> {
    const { topic } = this.#place;
    const producer = await this.#connection.producer(topic, async () => ({ topic, batchingEnabled: false }), signal);
    const data = Buffer.from(JSON.stringify({ v: VERSION, ...note }));
    return this.#connection.call(topic, producer.send({ data }), signal);
  }

  /** Appends a note, and resolves to the earlier ones that are still open. It deletes those that have ended. */
  async exchange(note: JournalRecord, signal: AbortSignal): Promise<JournalRecord[]> {
    const { topic } = this.#place;
    const consumer = await this.#connection.lock({ ...this.#place, ...fetching(100) }, signal);
    try {
      const last = (await this.append(note, signal)).toString();
      const messages: Message[] = [];
      for (let found = -1; found < 0; ) {
        const some = await this.#connection.call(topic, fetchSome(consumer), signal);
        found = some.findIndex((message) => message.getMessageId().toString() === last);
        messages.push(...(found < 0 ? some : some.slice(0, found + 1)));
      }
      const notes = messages.map(parse);
      const open = stillOpen(notes, Date.now());
      const ended = messages.filter((_, index) => notes[index] && !open.has(notes[index]));
      await Promise.allSettled(ended.map((message) => consumer.acknowledge(message)));
      return notes.slice(0, -1).filter((each): each is JournalRecord => each !== undefined && open.has(each));
    } finally {
      await this.#connection.call(topic, consumer.close(), signal).catch(() => {});
    }
  }
}

/** `undefined` for a note of a later release, which is left for that release. Anything else is an ended note. */
function parse(message: Message): JournalRecord | undefined {
  try {
    const note = JSON.parse(message.getData().toString());
    if (note.v > VERSION) return undefined;
    return note.v === VERSION ? note : {};
  } catch {
    return {};
  }
}

export function stillOpen(notes: readonly (JournalRecord | undefined)[], now: number): Set<JournalRecord> {
  const ended = new Set<string>();
  const open = new Set<JournalRecord>();
  for (const note of notes.toReversed()) {
    if (note?.key !== undefined && !ended.has(note.key) && (note.until ?? now) >= now) open.add(note);
    for (const key of note?.end ?? []) ended.add(key);
  }
  return open;
}
