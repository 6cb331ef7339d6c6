import { type Checkpoint, fits } from './checkpoint.ts';
import { OffsetSet } from './offset-set.ts';

/**
 * How many records past its last commit a crashed consumer may have delivered. If it got further, finding the poison
 * message takes one more crash.
 */
const CRASH_WINDOW = 10_000;

/**
 * Which records of one partition are finished, and how often the others have been delivered, which Kafka does not
 * count.
 *
 * The last commit of a crashed consumer does not list what it was running. So within `CRASH_WINDOW`, the next consumer
 * commits each record as unfinished before it delivers it. If that consumer crashes too, only the records that its
 * commit lists are suspects.
 */
export class Progress {
  /** Whether the last commit is out of date. */
  dirty = true;
  #next: number;
  readonly #unfinished: OffsetSet;
  readonly #oneCrashBefore: number;
  readonly #twoCrashesBefore: number;
  readonly #crashMarkers: Map<number, number>;
  /** The record that runs in isolation. Commits count a crash against it until it has ended. */
  #isolated: number | undefined;

  /** `end` is the end of the partition now. */
  constructor({ running, next, unfinished, oneCrashBefore, twoCrashesBefore, crashMarkers }: Checkpoint, end: number) {
    this.#next = next;
    this.#unfinished = new OffsetSet(unfinished);
    this.#oneCrashBefore = running ? Math.min(end, next + CRASH_WINDOW) : oneCrashBefore;
    this.#twoCrashesBefore = running ? Math.min(oneCrashBefore, next) : twoCrashesBefore;
    this.#crashMarkers = new Map(crashMarkers.filter(([offset]) => this.#unfinished.has(offset)));
  }

  /** The first offset that has not been delivered. */
  get next(): number {
    return this.#next;
  }

  isFinished(offset: number): boolean {
    return offset < this.#next && !this.#unfinished.has(offset);
  }

  /** Whether the checkpoint would still fit with this record delivered. */
  hasRoomFor(offset: number): boolean {
    return offset < this.#next || fits(this.#unfinished.size + 1, offset + 1 - (this.firstUnfinished ?? offset));
  }

  get firstUnfinished(): number | undefined {
    return this.#unfinished.first;
  }

  /** Whether it must be committed as unfinished before it runs. */
  needsCommit(offset: number): boolean {
    return offset >= this.#next && offset < this.#oneCrashBefore;
  }

  /** Returns how often it has been delivered, this time included. Offsets must ascend. */
  deliver(offset: number): number {
    if (offset >= this.#next) {
      this.#unfinished.add(offset);
      this.#next = offset + 1;
      this.dirty = true;
    }
    return offset < this.#twoCrashesBefore ? 3 : offset < this.#oneCrashBefore ? 2 : 1;
  }

  finish(offset: number): void {
    this.#unfinished.delete(offset);
    if (this.#crashMarkers.size > 0 || this.#isolated !== undefined) this.clearCrashMarkers(offset);
    this.dirty = true;
  }

  /** Moves past offsets that hold nothing to handle, such as the markers of transactions. */
  passTo(offset: number): void {
    if (offset <= this.#next || !this.hasRoomFor(offset - 1)) return;
    this.#next = offset;
    this.dirty = true;
  }

  /** Returns the number of the record's earlier crash markers. */
  addCrashMarker(offset: number): number {
    this.#isolated = offset;
    this.dirty = true;
    return this.#crashMarkers.get(offset) ?? 0;
  }

  clearCrashMarkers(offset: number): void {
    if (offset === this.#isolated) this.#isolated = undefined;
    this.#crashMarkers.delete(offset);
    this.dirty = true;
  }

  checkpoint(running: boolean): Checkpoint {
    const isolated = running ? this.#isolated : undefined;
    const crashMarkers = [...this.#crashMarkers].filter(([offset]) => offset !== isolated);
    if (isolated !== undefined) crashMarkers.push([isolated, (this.#crashMarkers.get(isolated) ?? 0) + 1]);
    return {
      running,
      next: this.#next,
      unfinished: this.#unfinished.values(),
      oneCrashBefore: this.#oneCrashBefore,
      twoCrashesBefore: this.#twoCrashesBefore,
      crashMarkers,
    };
  }
}
