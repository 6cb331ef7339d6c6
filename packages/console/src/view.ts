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
import { RequestError } from './errors.ts';
import { type Figures, type Health, healthOf, type Sample } from './health.ts';
import { type Job, JobRunner, type Started } from './jobs.ts';
import type { Choice, Confirmed, Filter, Follow } from './requests.ts';
import { type Found, search } from './search.ts';
import { MAX_LETTERS, type Row, Snapshot } from './snapshot.ts';

export interface Status {
  /** The server's time, from which ages are counted. */
  readonly now: number;
  readonly view: string;
  readonly letters: number;
  readonly oldestAt: number | undefined;
  /** A job that a user started is running. */
  readonly busy: boolean;
  readonly refreshing: boolean;
  readonly counts: Sample<Figures> | undefined;
  /** The broker's count has changed since the letters were read. */
  readonly behind: boolean;
  readonly scan: Job | undefined;
  readonly action: Job | undefined;
}

/** A scan yields to the event loop this often, or a fast broker's listing would block other requests. */
const LETTERS_PER_TURN = 250;
/** A queue up to this length is scanned and refreshed automatically. */
const SHORT_QUEUE_LETTERS = 1000;
/** Letters can leave and others arrive with no change in their count, so an open page also reads a short queue this often. */
const REFRESH_MS = 30_000;
/** How soon a scan that failed or was partial is repeated. */
const RETRY_MS = 8000;
/** How long refreshes pause once a confirmation dialog has opened, since a change of the view would void the action. */
const CONFIRM_MS = 60_000;

/** All that the console knows of one subscription. */
export class SubscriptionView {
  readonly plan: Plan;
  readonly letters: DeadLetters;
  readonly retries: Retries;
  readonly health: Health;
  readonly jobs = new JobRunner();
  snapshot = new Snapshot();
  /** The running action, or else the last one. */
  action: Job | undefined;
  #scan: Job | undefined;
  #scannedAt = 0;
  #heldUntil = 0;
  /** The error code of the last count, if it failed. When that changes, the cached findings are out of date. */
  #countError: string | undefined;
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

  /** An open page calls this every few seconds. It updates the counts, and scans again if the letters may have changed. */
  async follow({ opened, showsLetters, hold }: Follow): Promise<void> {
    if (opened && this.jobs.free) this.health.counts.expire();
    if (showsLetters && !this.#scan && this.jobs.free) this.scan();
    // Keep the old counts while a job runs: some brokers do not count the letters that it holds.
    const { value, problem } = await this.health.counts.get(this.jobs.free);
    if (opened || problem?.code !== this.#countError) this.health.findings.expire();
    this.#countError = problem?.code;
    if (!this.jobs.free || hold || performance.now() < this.#heldUntil) return;
    const scan = this.#scan;
    const ageMs = performance.now() - this.#scannedAt;
    const isShort = value !== undefined && value.deadLetters <= SHORT_QUEUE_LETTERS;
    if (scan?.problem) {
      if ((isShort || showsLetters) && (opened || ageMs > RETRY_MS)) this.scan(value ? 'scan' : 'refresh');
    } else if (!isShort || scan?.state === 'cancelled') return;
    else if (!scan) {
      if (value.deadLetters > 0) this.scan();
    } else if (this.status.behind || (value.deadLetters > 0 && ageMs > (scan.partial ? RETRY_MS : REFRESH_MS))) {
      this.scan('refresh');
    }
  }

  /** A `scan` shows its rows as they arrive. A `refresh` replaces the snapshot only at its end. `text` is searched for meanwhile. */
  scan(kind: 'scan' | 'refresh' = 'scan', text?: string): Started {
    const started = this.jobs.start(kind, 0, async (job, signal) => {
      // Count first, so that a letter which arrives during the scan marks the view as behind.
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
        // Only once a letter has arrived, so that the old snapshot stays if the broker is down.
        if (kind === 'scan') this.snapshot = snapshot;
        if (++job.done % LETTERS_PER_TURN === 0) await setImmediate();
      }
      job.partial ??= listing.partial;
      if (kind === 'refresh') {
        signal.throwIfAborted();
        // Another reader is hiding letters for a moment, which is no reason to drop them from the view.
        if (job.partial && snapshot.rows.length < this.snapshot.rows.length && !this.status.behind) return;
        snapshot.inheritVersion(this.snapshot);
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

  /** The last result is cached, since scrolling repeats the same filter. */
  find(filter: Filter): Found {
    const key = JSON.stringify([this.snapshot.view, this.snapshot.rows.length, filter]);
    if (this.#found?.key !== key) this.#found = { key, found: search(this.snapshot, filter) };
    return this.#found.found;
  }

  /** Resolves a selection to its rows, and pauses refreshes. Exact copies of a letter share a ref, so all are selected. */
  choose({ view, letters }: Choice): readonly Row[] {
    if (view !== this.snapshot.view) throw changed();
    this.#heldUntil = performance.now() + CONFIRM_MS;
    if (!Array.isArray(letters)) return this.find(letters).rows;
    const refs = new Set(letters);
    return this.snapshot.rows.filter(({ ref }) => refs.has(ref));
  }

  /** The rows of an action. It is refused unless they are as many as the user confirmed. */
  confirmed(request: Confirmed): readonly Row[] {
    this.jobs.assertFree();
    const rows = this.choose(request);
    this.#heldUntil = 0;
    if (rows.length !== request.count) throw changed();
    return rows;
  }
}

const changed = (): RequestError =>
  new RequestError(
    409,
    'VIEW_CHANGED',
    'The letters have changed since you chose them. Nothing was done: choose again.',
  );
