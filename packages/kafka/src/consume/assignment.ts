import { RedeliverError } from '@redeliver/core/driver';
import { reconnectDelayMs } from '@redeliver/core/internal';
import { nameOf } from '../protocol/requests.ts';
import type { Backup } from './backups.ts';
import type { KafkaDelivery, Partition } from './partition.ts';

type Store = (commits: readonly Backup[]) => Promise<void>;

const COMMIT_DELAY_MS = 100;
const COMMIT_AGAIN_MS = 1000;
/** While commits fail, delivery pauses after this many records. They all run again if the group goes on without us. */
const MOST_UNCOMMITTED = 200;
const STALL_MS = 20_000;

/** The partitions that this consumer holds during one generation of its group, and their commits. */
export class Assignment {
  readonly partitions: readonly Partition[];
  readonly #store: Store;
  readonly #backedUp = new Map<string, string>();
  readonly #failed: (cause: unknown) => void;
  readonly #resumed: () => void;
  readonly #held: ReadonlySet<Partition>;
  readonly #retries: readonly Partition[];
  readonly #sources: Partition[];
  readonly #blocks = new Map<Partition, { readonly offset: number | undefined; reportAt: number }>();
  #running = true;
  #failedCommits = 0;
  #deliveredSinceCommit = 0;
  #timer: NodeJS.Timeout | undefined;
  #committing: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  /** `failed` is called when a background commit fails, and `resumed` when one ends a pause in delivery. */
  constructor(store: Store, partitions: readonly Partition[], failed: (cause: unknown) => void, resumed: () => void) {
    this.partitions = partitions;
    this.#store = store;
    this.#failed = failed;
    this.#resumed = resumed;
    this.#held = new Set(partitions);
    this.#retries = partitions.filter(({ isSource }) => !isSource);
    this.#sources = partitions.filter(({ isSource }) => isSource);
  }

  includes({ origin }: KafkaDelivery): boolean {
    return this.#held.has(origin);
  }

  hasReady(now: number): boolean {
    return !this.#paused && this.partitions.some((each) => each.hasReady(now));
  }

  /** When the next waiting retry is due. */
  nextDueAt(now: number): number {
    return Math.min(...this.#retries.map(({ dueAt }) => dueAt).filter((dueAt) => dueAt > now));
  }

  /** Due retries first, the longest due before the others, and then the source's partitions in turn. */
  deliver(max: number, now: number): KafkaDelivery[] {
    const deliveries: KafkaDelivery[] = [];
    if (this.#paused) return deliveries;
    const due = this.#retries.filter((each) => each.hasReady(now)).sort((a, b) => a.dueAt - b.dueAt);
    for (const partition of due) partition.deliver(deliveries, max, now);
    for (let left = this.#sources.length; left > 0 && deliveries.length < max; left--) {
      const partition = this.#sources.shift() as Partition;
      this.#sources.push(partition);
      partition.deliver(deliveries, max, now);
    }
    this.#deliveredSinceCommit += deliveries.length;
    return deliveries;
  }

  /** Whether what was just delivered may run only after a commit. */
  get needsCommit(): boolean {
    return this.partitions.some(({ needsCommit }) => needsCommit);
  }

  /** Returns one error for each partition that the same unfinished record has paused for long. `now` is monotonic. */
  stalls(now: number): RedeliverError[] {
    return this.partitions.flatMap((partition) => {
      const offset = partition.blockedBy;
      const block = this.#blocks.get(partition);
      if (!block || block.offset !== offset) this.#blocks.set(partition, { offset, reportAt: now + STALL_MS });
      if (!block || block.offset !== offset || offset === undefined || now < block.reportAt) return [];
      block.reportAt = Number.POSITIVE_INFINITY;
      const problem = `${nameOf(partition)} is paused until offset ${offset} is finished, since a commit cannot list more unfinished records`;
      return [new RedeliverError('STALLED', `${problem}. Give the handler a timeout, or with ordering shorter waits.`)];
    });
  }

  commitSoon(delayMs = COMMIT_DELAY_MS): void {
    if (this.#timer || !this.#running) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.commit().catch((cause) => this.#running && this.#failed(cause));
    }, delayMs);
  }

  /** Resolves once all that has happened so far is committed. Commits go one at a time, so an old one never wins. */
  commit(): Promise<void> {
    if (!this.#queued) {
      this.#queued = this.#committing.then(() => this.#commit());
      this.#committing = this.#queued.catch(() => {});
    }
    return this.#queued;
  }

  /** Makes the last commit, which records a clean end. */
  release(): Promise<void> {
    this.abandon();
    for (const { progress } of this.partitions) progress.dirty = true;
    return this.commit();
  }

  /** Calls `store` with the commits that have changed since their last backup. */
  async backUp(store: Store): Promise<void> {
    const commits = this.partitions.map((each) => each.toCommit(false));
    const changed = commits.filter((each) => each.offset + each.metadata !== this.#backedUp.get(nameOf(each)));
    await store(changed);
    for (const each of changed) this.#backedUp.set(nameOf(each), each.offset + each.metadata);
  }

  abandon(): void {
    this.#running = false;
    clearTimeout(this.#timer);
  }

  get #paused(): boolean {
    return this.#failedCommits > 0 && this.#deliveredSinceCommit >= MOST_UNCOMMITTED;
  }

  async #commit(): Promise<void> {
    this.#queued = undefined;
    for (const partition of this.partitions) partition.advance();
    const changed = this.partitions.filter(({ progress }) => progress.dirty);
    if (changed.length === 0) return;
    const commits = changed.map((each) => {
      each.progress.dirty = false;
      each.needsCommit = false;
      return each.toCommit(this.#running);
    });
    try {
      await this.#store(commits);
      const paused = this.#paused;
      this.#failedCommits = 0;
      this.#deliveredSinceCommit = 0;
      if (paused) this.#resumed();
    } catch (cause) {
      for (const { progress } of changed) progress.dirty = true;
      this.commitSoon(Math.min(reconnectDelayMs(++this.#failedCommits), COMMIT_AGAIN_MS));
      throw cause;
    }
  }
}
