import { type Checkpoint, fits } from './checkpoint.ts';

/** How far past its last commit a consumer is taken to have got when it died. Too little costs one more crash. */
const REACH = 10_000;

/**
 * Which records of one partition are finished, and how often the others have come back. Kafka counts no deliveries.
 *
 * A process that dies has not said what it was running. So after an unclean end the next consumer commits each
 * record as open before it hands it out, for as far as the dead one may have got. If that one dies too, the open
 * records are known, and only they are suspects.
 */
export class Progress {
  /** Whether the last commit is out of date. */
  dirty = true;
  #next: number;
  /** Offsets are added in ascending order, so the first is the lowest. */
  readonly #open: Set<number>;
  #lowest: number | undefined;
  readonly #once: number;
  readonly #twice: number;
  readonly #marks: Map<number, number>;
  /** The record that this process runs alone. It counts as a mark unless the process lives to say otherwise. */
  #solo: number | undefined;

  /** `end` is the end of the partition now. */
  constructor({ running, next, open, once, twice, marks }: Checkpoint, end: number) {
    this.#next = next;
    this.#open = new Set(open);
    this.#once = running ? Math.min(end, next + REACH) : once;
    this.#twice = running ? Math.min(once, next) : twice;
    this.#marks = new Map(marks.filter(([offset]) => this.#open.has(offset)));
  }

  /** No record from here on has been handed out. */
  get next(): number {
    return this.#next;
  }

  isFinished(offset: number): boolean {
    return offset < this.#next && !this.#open.has(offset);
  }

  /** Whether the checkpoint would still fit with this record handed out. */
  hasRoomFor(offset: number): boolean {
    return offset < this.#next || fits(this.#open.size + 1, offset + 1 - (this.firstOpen ?? offset));
  }

  get firstOpen(): number | undefined {
    this.#lowest ??= this.#open.values().next().value;
    return this.#lowest;
  }

  /** Whether it must be committed as open before it runs. */
  needsCommit(offset: number): boolean {
    return offset >= this.#next && offset < this.#once;
  }

  /** Returns how often it has been delivered, this time included. Offsets must ascend. */
  handOut(offset: number): number {
    if (offset >= this.#next) {
      this.#open.add(offset);
      this.#next = offset + 1;
      this.dirty = true;
    }
    return offset < this.#twice ? 3 : offset < this.#once ? 2 : 1;
  }

  finish(offset: number): void {
    this.#open.delete(offset);
    if (offset === this.#lowest) this.#lowest = undefined;
    if (this.#marks.size > 0 || this.#solo !== undefined) this.clearMarks(offset);
    this.dirty = true;
  }

  /** Moves past offsets that hold nothing to handle, such as the markers of transactions. */
  passTo(offset: number): void {
    if (offset <= this.#next || !this.hasRoomFor(offset - 1)) return;
    this.#next = offset;
    this.dirty = true;
  }

  /** Returns the number of earlier marks. */
  mark(offset: number): number {
    this.#solo = offset;
    this.dirty = true;
    return this.#marks.get(offset) ?? 0;
  }

  clearMarks(offset: number): void {
    if (offset === this.#solo) this.#solo = undefined;
    this.#marks.delete(offset);
    this.dirty = true;
  }

  checkpoint(running: boolean): Checkpoint {
    const solo = running ? this.#solo : undefined;
    const marks = [...this.#marks].filter(([offset]) => offset !== solo);
    if (solo !== undefined) marks.push([solo, (this.#marks.get(solo) ?? 0) + 1]);
    return { running, next: this.#next, open: [...this.#open], once: this.#once, twice: this.#twice, marks };
  }
}
