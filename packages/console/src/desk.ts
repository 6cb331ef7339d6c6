import { setImmediate } from 'node:timers/promises';
import { type Broker, type DeadLetters, deadLetters, type Plan, plan, type Subscription } from '@redeliver/core';
import { type Health, healthOf } from './health.ts';
import { type Job, Lane } from './lane.ts';
import { Refusal } from './refusal.ts';
import type { Choice, Confirmed, Filter } from './requests.ts';
import { type Found, search } from './search.ts';
import { MAX_LETTERS, type Row, Snapshot } from './snapshot.ts';

export interface Status {
  /** The server's time, from which ages are counted. */
  readonly now: number;
  readonly view: string;
  readonly letters: number;
  readonly oldestAt: number | undefined;
  readonly busy: boolean;
  readonly scan: Job | undefined;
  readonly action: Job | undefined;
}

/** Reading from memory never waits, and would keep requests waiting. */
const LETTERS_PER_TURN = 250;

/** All that the console knows of one subscription. */
export class Desk {
  readonly plan: Plan;
  readonly letters: DeadLetters;
  readonly health: Health;
  readonly lane = new Lane();
  snapshot = new Snapshot();
  /** The latest. */
  action: Job | undefined;
  #scan: Job | undefined;
  #found: { readonly key: string; readonly found: Found } | undefined;

  constructor(broker: Broker, subscription: Subscription) {
    this.plan = plan(broker, subscription);
    this.letters = deadLetters(broker, subscription);
    this.health = healthOf(broker, subscription);
  }

  get status(): Status {
    const { view, rows, oldestAt } = this.snapshot;
    const { action, lane } = this;
    return { now: Date.now(), view, letters: rows.length, oldestAt, busy: lane.busy, scan: this.#scan, action };
  }

  scan(): void {
    this.#scan = this.lane.start('scan', 0, async (job, signal) => {
      const snapshot = new Snapshot();
      const listing = this.letters.list({ signal });
      for await (const letter of listing) {
        if (job.done === MAX_LETTERS) {
          job.partial = `The console holds the first ${MAX_LETTERS.toLocaleString('en')} letters.`;
          break;
        }
        snapshot.add(letter);
        // Not sooner, so that a broker that is down does not take the last view with it.
        this.snapshot = snapshot;
        if (++job.done % LETTERS_PER_TURN === 0) await setImmediate();
      }
      this.snapshot = snapshot;
      job.partial ??= listing.partial;
    }).job;
  }

  /** Scrolling asks for the same filter again and again. */
  find(filter: Filter): Found {
    const { view, rows } = this.snapshot;
    const key = JSON.stringify([view, rows.length, filter]);
    if (this.#found?.key !== key) this.#found = { key, found: search(rows, filter) };
    return this.#found.found;
  }

  /** A letter that the broker holds twice is chosen twice. */
  chosen({ view, letters }: Choice): readonly Row[] {
    if (view !== this.snapshot.view) throw changed();
    if (!Array.isArray(letters)) return this.find(letters).rows;
    const refs = new Set(letters);
    return this.snapshot.rows.filter(({ ref }) => refs.has(ref));
  }

  confirmed(request: Confirmed): readonly Row[] {
    this.lane.assertFree();
    const rows = this.chosen(request);
    if (rows.length !== request.count) throw changed();
    return rows;
  }
}

const changed = (): Refusal =>
  new Refusal(409, 'VIEW_CHANGED', 'The letters have changed since you chose them. Nothing was done: choose again.');
