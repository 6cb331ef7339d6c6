import { hasCode } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { Journal } from '../protocol/journal.ts';
import type { TopicSubscription } from '../topology/names.ts';
import type { Letter } from './letter.ts';

/** A broker stores only the first 10,000 gaps of a subscription, and forgets the acks beyond them when it restarts. */
const STORED_GAPS = 9000;
const KEY = 'removed';

/** Makes removals from a long dead-letter queue outlast the broker: those that it may forget go in a journal too. */
export class RemovalRecords {
  readonly #connection: Connection;
  readonly #place: TopicSubscription;
  readonly #journal: Journal;
  readonly #removed = new Set<string>();
  #hasTopic: boolean | undefined;
  #kept = 0;

  constructor(connection: Connection, place: TopicSubscription) {
    this.#connection = connection;
    this.#place = place;
    this.#journal = new Journal(connection, place);
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#hasTopic = await this.#connection.admin.exists(this.#place.topic, this.#place.subscription, signal);
    if (!this.#hasTopic) return;
    for (const { ids = [] } of await this.#journal.read(signal)) for (const id of ids) this.#removed.add(id);
  }

  has(letter: Letter): boolean {
    return this.#removed.size > 0 && this.#removed.has(letter.address);
  }

  /** Each gap follows a letter that was kept. */
  kept(letters: number): void {
    this.#kept += letters;
  }

  async add(letters: readonly Letter[], signal: AbortSignal): Promise<void> {
    const ids = letters.map(({ address }) => address);
    // A role that may not have the journal's topic is left with what the broker stores.
    if (this.#kept >= STORED_GAPS && this.#hasTopic !== undefined) {
      try {
        if (!this.#hasTopic) await this.#connection.admin.ensure(this.#place, 'earliest', signal);
        this.#hasTopic = true;
        await this.#journal.append({ key: KEY, ids }, signal);
      } catch (error) {
        if (!hasCode(error, 'ACCESS_DENIED')) throw error;
        this.#hasTopic = undefined;
      }
    }
    for (const id of ids) this.#removed.add(id);
  }

  /** After a pass over the whole queue: if few letters are left, the broker can store every gap. */
  async trim(signal: AbortSignal): Promise<void> {
    if (this.#hasTopic && this.#kept < STORED_GAPS) await this.#journal.exchange({ end: [KEY] }, signal);
  }
}
