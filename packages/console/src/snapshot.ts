import { createHash, randomUUID } from 'node:crypto';
import { type DeadLetter, fromExportLine, toExportLine } from '@redeliver/core';
import { FailureGroups, type FailureKind, letterIdentity } from '@redeliver/core/internal';
import { type RowSummary, searchableText, summaryOf, toNeedle } from './text.ts';

export const MAX_LETTERS = 250_000;
const MAX_WHOLE_BYTES = 64 * 2 ** 20;
const MAX_WHOLE_BODY_BYTES = 2 ** 20;

export interface Group extends FailureKind {
  /** The same in every scan, so that a link to a group keeps working. */
  readonly id: string;
}

export interface Row extends RowSummary {
  readonly ref: string;
  readonly failedAt: number | undefined;
  readonly unowned: boolean;
  readonly group: Group;
}

/** Identifies a letter. Ids will not do: two letters may share one, and a message that fails after a redrive keeps its own. */
export const refOf = letterIdentity;

interface SnapshotOptions {
  /** Text to search for during the scan, which also covers the letters that are not kept in memory. */
  readonly text?: string | undefined;
  readonly brokerCount?: number | undefined;
  readonly budget?: number;
}

function withId(kind: FailureKind): Group {
  return { id: createHash('sha256').update(JSON.stringify(kind)).digest('hex').slice(0, 12), ...kind };
}

/** The result of one scan: a short row for every letter, and whole letters until the memory budget is spent. */
export class Snapshot {
  /** The snapshot's version. It changes when letters are removed, and an action on an older version is refused. */
  view = randomUUID();
  rows: Row[] = [];
  oldestAt: number | undefined;
  /** The broker's count at the time of the scan, less the letters removed since. Any other count means that this is behind. */
  brokerCount: number;
  readonly #groups = new FailureGroups<Group>();
  readonly #whole = new Map<string, string>();
  readonly #texts = new Map<Row, string>();
  readonly #needle: string;
  readonly #hits = new Set<Row>();
  /** The characters left for whole letters, and for their searchable text. */
  readonly #budget: { whole: number; text: number };

  constructor({ text, brokerCount = Number.NaN, budget = MAX_WHOLE_BYTES }: SnapshotOptions = {}) {
    this.brokerCount = brokerCount;
    this.#needle = toNeedle(text);
    this.#budget = { whole: budget, text: budget };
  }

  add(letter: DeadLetter): void {
    const { failure, unowned } = letter;
    const row = {
      ...summaryOf(letter),
      ref: refOf(letter),
      failedAt: failure.failedAt,
      unowned,
      group: this.#groups.of(failure, withId),
    };
    this.rows.push(row);
    this.#trackOldest(row.failedAt);
    const small = letter.body.length <= MAX_WHOLE_BODY_BYTES;
    if (small && this.#budget.text > 0) {
      const text = searchableText(letter);
      this.#texts.set(row, text);
      this.#budget.text -= text.length;
    } else if (this.hasText(letter)) this.#hits.add(row);
    if (!small || this.#budget.whole <= 0) return;
    // Stored as text, because a body may be a slice of a batch's buffer, and would keep all of that in memory.
    const line = toExportLine(letter);
    this.#whole.set(row.ref, line);
    this.#budget.whole -= line.length;
  }

  /** Whether the letter has the text that this scan searches for. */
  hasText(letter: DeadLetter): boolean {
    return this.#needle !== '' && searchableText(letter).includes(this.#needle);
  }

  /** `undefined` if too little of the letter was kept to tell. */
  contains(row: Row, needle: string): boolean | undefined {
    const text = this.#texts.get(row);
    if (text !== undefined) return text.includes(needle);
    if (needle === this.#needle) return this.#hits.has(row);
    const { id, key, message, preview, group } = row;
    return [id, key, message, preview, group.name, group.code].join('\n').toLowerCase().includes(needle) || undefined;
  }

  /** If the letters are the same as in `earlier`, this takes its version and order, so that users' selections stay valid. */
  inheritVersion(earlier: Snapshot): void {
    const refsOf = ({ rows }: Snapshot): string =>
      rows
        .map(({ ref }) => ref)
        .sort()
        .join();
    if (earlier.rows.length !== this.rows.length || refsOf(earlier) !== refsOf(this)) return;
    // Some brokers list in a different order each time.
    const positions = new Map(earlier.rows.map(({ ref }, position) => [ref, position]));
    this.rows.sort((a, b) => Number(positions.get(a.ref)) - Number(positions.get(b.ref)));
    this.view = earlier.view;
  }

  remove(refs: ReadonlySet<string>): void {
    const kept = this.rows.filter(({ ref }) => !refs.has(ref));
    this.brokerCount -= this.rows.length - kept.length;
    this.rows = kept;
    for (const ref of refs) this.#whole.delete(ref);
    this.oldestAt = undefined;
    for (const { failedAt } of this.rows) this.#trackOldest(failedAt);
    this.view = randomUUID();
  }

  letterOf(ref: string): DeadLetter | undefined {
    const line = this.#whole.get(ref);
    return line === undefined ? undefined : fromExportLine(line);
  }

  #trackOldest(failedAt: number | undefined): void {
    if (failedAt !== undefined) this.oldestAt = Math.min(this.oldestAt ?? failedAt, failedAt);
  }
}
