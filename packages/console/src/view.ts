import { setImmediate } from 'node:timers/promises';
import {
  type Broker,
  type DeadLetters,
  deadLetters,
  type Plan,
  plan,
  type Retries,
  retries,
  type Subscription,
} from '@redeliver/core';
import { type Figures, type Health, healthOf, type Reading } from './health.ts';
import { type Job, JobRunner, type Started } from './jobs.ts';
import { Refusal } from './refusal.ts';
import type { Choice, Confirmed, Filter, Follow } from './requests.ts';
import { type Found, search } from './search.ts';
import { MAX_LETTERS, type Row, Snapshot } from './snapshot.ts';

export interface Status {
  /** The server's time, from which ages are counted. */
  readonly now: number;
  readonly view: string;
  readonly letters: number;
  readonly oldestAt: number | undefined;
  /** With a job that someone asked for. */
  readonly busy: boolean;
  readonly refreshing: boolean;
  readonly counts: Reading<Figures> | undefined;
  /** The broker's count has changed since the letters were read. */
  readonly behind: boolean;
  readonly scan: Job | undefined;
  readonly action: Job | undefined;
}

/** Reading from memory never waits, and would keep requests waiting. */
const LETTERS_PER_TURN = 250;
/** A queue this short is read without being asked for. */
const CHEAP_LETTERS = 1000;
/** Letters can leave and others arrive with no change in their count, so an open page also reads a short queue this often. */
const REFRESH_MS = 30_000;
const RETRY_MS = 8000;
/** How long the view stays as it is for someone who has been asked to confirm an action on it. */
const CONFIRM_MS = 60_000;

/** All that the console knows of one subscription. */
export class SubscriptionView {
  readonly plan: Plan;
  readonly letters: DeadLetters;
  readonly retries: Retries;
  readonly health: Health;
  readonly jobs = new JobRunner();
  snapshot = new Snapshot();
  /** The latest. */
  action: Job | undefined;
  #scan: Job | undefined;
  #scannedAt = 0;
  #heldUntil = 0;
  /** What stopped the last count. When that changes, so have the findings. */
  #trouble: string | undefined;
  #found: { readonly key: string; readonly found: Found } | undefined;

  constructor(broker: Broker, subscription: Subscription) {
    this.plan = plan(broker, subscription);
    this.letters = deadLetters(broker, subscription);
    this.retries = retries(broker, subscription);
    this.health = healthOf(broker, subscription);
  }

  get status(): Status {
    const { view, rows, oldestAt, brokerCount } = this.snapshot;
    const kind = this.jobs.running?.job.kind;
    const [refreshing, busy] = [kind === 'refresh', kind !== undefined && kind !== 'refresh'];
    const counts = this.health.counts.latest;
    const figures = counts?.value;
    // While another reader hides letters, the count is only a lower bound.
    const differs =
      figures &&
      (figures.partial?.deadLetters ? figures.deadLetters > brokerCount : figures.deadLetters !== brokerCount);
    const behind = !busy && this.#scan !== undefined && differs === true;
    return {
      now: Date.now(),
      view,
      letters: rows.length,
      oldestAt,
      busy,
      refreshing,
      counts,
      behind,
      scan: this.#scan,
      action: this.action,
    };
  }

  /** An open page calls it every few seconds. It counts, and reads the letters again if they seem to have changed. */
  async follow({ opened, wanted, hold }: Follow): Promise<void> {
    if (opened && this.jobs.free) this.health.counts.expire();
    if (wanted && !this.#scan && this.jobs.free) this.scan();
    // During a pass, some brokers leave out the letters that it holds.
    const { value, problem } = await this.health.counts.get(this.jobs.free);
    if (opened || problem?.code !== this.#trouble) this.health.findings.expire();
    this.#trouble = problem?.code;
    if (!this.jobs.free || hold || performance.now() < this.#heldUntil) return;
    const scan = this.#scan;
    const ageMs = performance.now() - this.#scannedAt;
    const cheap = value !== undefined && value.deadLetters <= CHEAP_LETTERS;
    if (scan?.problem) {
      if ((cheap || wanted) && (opened || ageMs > RETRY_MS)) this.scan(value ? 'scan' : 'refresh');
    } else if (!cheap || scan?.state === 'cancelled') return;
    else if (!scan) {
      if (value.deadLetters > 0) this.scan();
    } else if (this.status.behind || (value.deadLetters > 0 && ageMs > (scan.partial ? RETRY_MS : REFRESH_MS))) {
      this.scan('refresh');
    }
  }

  /** A `scan` shows rows as they arrive, and a `refresh` once it has all. `text` is looked for in whole letters. */
  scan(kind: 'scan' | 'refresh' = 'scan', text?: string): Started {
    const started = this.jobs.start(kind, 0, async (job, signal) => {
      // Before the reading, so that a letter which arrives during it puts the view behind.
      if (kind === 'scan') this.health.counts.expire();
      const snapshot = new Snapshot({ text, brokerCount: (await this.health.counts.get(false)).value?.deadLetters });
      const listing = this.letters.list({ signal });
      for await (const letter of listing) {
        if (job.done === MAX_LETTERS) {
          job.partial = `The console holds the first ${MAX_LETTERS.toLocaleString('en')} letters.`;
          if (text === undefined) break;
        }
        if (job.done < MAX_LETTERS || (snapshot.rows.length < 2 * MAX_LETTERS && snapshot.hasText(letter)))
          snapshot.add(letter);
        // Not sooner, so that a broker that is down does not take the last view with it.
        if (kind === 'scan') this.snapshot = snapshot;
        if (++job.done % LETTERS_PER_TURN === 0) await setImmediate();
      }
      job.partial ??= listing.partial;
      if (kind === 'refresh') {
        signal.throwIfAborted();
        // Another reader is hiding letters for a moment, which is no reason to drop them from the view.
        if (job.partial && snapshot.rows.length < this.snapshot.rows.length && !this.status.behind) return;
        snapshot.takeOver(this.snapshot);
      }
      this.snapshot = snapshot;
    });
    if (kind === 'scan') this.#scan = started.job;
    void started.ended.then(() => {
      if (kind === 'scan' || started.job.state !== 'cancelled')
        [this.#scan, this.#scannedAt] = [started.job, performance.now()];
    });
    return started;
  }

  /** Scrolling asks for the same filter again and again. */
  find(filter: Filter): Found {
    const key = JSON.stringify([this.snapshot.view, this.snapshot.rows.length, filter]);
    if (this.#found?.key !== key) this.#found = { key, found: search(this.snapshot, filter) };
    return this.#found.found;
  }

  /** For a dialog that asks to confirm. Exact copies of a letter are chosen together. */
  choose({ view, letters }: Choice): readonly Row[] {
    if (view !== this.snapshot.view) throw changed();
    this.#heldUntil = performance.now() + CONFIRM_MS;
    if (!Array.isArray(letters)) return this.find(letters).rows;
    const refs = new Set(letters);
    return this.snapshot.rows.filter(({ ref }) => refs.has(ref));
  }

  confirmed(request: Confirmed): readonly Row[] {
    this.jobs.assertFree();
    const rows = this.choose(request);
    this.#heldUntil = 0;
    if (rows.length !== request.count) throw changed();
    return rows;
  }
}

const changed = (): Refusal =>
  new Refusal(409, 'VIEW_CHANGED', 'The letters have changed since you chose them. Nothing was done: choose again.');
