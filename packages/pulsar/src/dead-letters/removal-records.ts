import { hasCode } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { Journal } from '../protocol/journal.ts';
import type { TopicSubscription } from '../topology/names.ts';
import type { Letter } from './letter.ts';

/** A broker stores only a subscription's first 10,000 acknowledged ranges, and forgets later ones when it restarts. */
const STORED_RANGES = 9000;
const KEY = 'removed';

/** Also writes to a journal the removals from a long dead-letter queue that a restart of the broker could undo. */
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

  /** Each letter that stays can start a new acknowledged range. */
  kept(letters: number): void {
    this.#kept += letters;
  }

  async add(letters: readonly Letter[], signal: AbortSignal): Promise<void> {
    const ids = letters.map(({ address }) => address);
    // A role that may not have the journal's topic is left with what the broker stores.
    if (this.#kept >= STORED_RANGES && this.#hasTopic !== undefined) {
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

  /** After a scan of the whole queue: if few letters are left, the broker stores every range and the records can go. */
  async trim(signal: AbortSignal): Promise<void> {
    if (this.#hasTopic && this.#kept < STORED_RANGES) await this.#journal.exchange({ end: [KEY] }, signal);
  }
}
