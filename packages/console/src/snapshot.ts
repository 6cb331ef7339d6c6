import { createHash, randomUUID } from 'node:crypto';
import { type DeadLetter, fromExportLine, toExportLine } from '@redeliver/core';
import { FailureGroups, type FailureKind, letterIdentity } from '@redeliver/core/internal';
import { type Brief, briefOf, searchableText, toNeedle } from './text.ts';

export const MAX_LETTERS = 250_000;
const MAX_WHOLE_BYTES = 64 * 2 ** 20;
const MAX_WHOLE_BODY_BYTES = 2 ** 20;

export interface Group extends FailureKind {
  /** The same in every scan, so that links last. */
  readonly id: string;
}

export interface Row extends Brief {
  readonly ref: string;
  readonly failedAt: number | undefined;
  readonly unowned: boolean;
  readonly group: Group;
}

/** An id alone would also name another writer's letter, or the one that this becomes after a redrive, which the user has not seen. */
export const refOf = letterIdentity;

interface SnapshotOptions {
  /** It is looked for in whole letters, also in those that there is no room for. */
  readonly text?: string | undefined;
  readonly brokerCount?: number | undefined;
  readonly room?: number;
}

function named(kind: FailureKind): Group {
  return { id: createHash('sha256').update(JSON.stringify(kind)).digest('hex').slice(0, 12), ...kind };
}

/** What one scan saw: a short row for every letter, and whole letters for as long as there is room. */
export class Snapshot {
  /** Changes when letters leave, so that nobody acts on a view that has changed under them. */
  view = randomUUID();
  rows: Row[] = [];
  oldestAt: number | undefined;
  /** What the broker counts while it holds these letters and no others. */
  brokerCount: number;
  readonly #groups = new FailureGroups<Group>();
  readonly #whole = new Map<string, string>();
  readonly #texts = new Map<Row, string>();
  readonly #needle: string;
  readonly #hits = new Set<Row>();
  /** Whole letters and their searchable text each have this much. */
  readonly #room: { whole: number; text: number };

  constructor({ text, brokerCount = Number.NaN, room = MAX_WHOLE_BYTES }: SnapshotOptions = {}) {
    this.brokerCount = brokerCount;
    this.#needle = toNeedle(text);
    this.#room = { whole: room, text: room };
  }

  add(letter: DeadLetter): void {
    const { failure, unowned } = letter;
    const row = {
      ...briefOf(letter),
      ref: refOf(letter),
      failedAt: failure.failedAt,
      unowned,
      group: this.#groups.of(failure, named),
    };
    this.rows.push(row);
    this.#noteAge(row.failedAt);
    const small = letter.body.length <= MAX_WHOLE_BODY_BYTES;
    if (small && this.#room.text > 0) {
      const text = searchableText(letter);
      this.#texts.set(row, text);
      this.#room.text -= text.length;
    } else if (this.hasText(letter)) this.#hits.add(row);
    if (!small || this.#room.whole <= 0) return;
    // As text, because a body may be a view into a whole batch.
    const line = toExportLine(letter);
    this.#whole.set(row.ref, line);
    this.#room.whole -= line.length;
  }

  /** Whether it has the text that this reading looks for. */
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

  /** If it has the same letters as the one that it replaces, what users have chosen from that one still holds. */
  takeOver(earlier: Snapshot): void {
    const refsOf = ({ rows }: Snapshot): string =>
      rows
        .map(({ ref }) => ref)
        .sort()
        .join();
    if (earlier.rows.length !== this.rows.length || refsOf(earlier) !== refsOf(this)) return;
    // In the earlier order, since some brokers have none.
    const places = new Map(earlier.rows.map(({ ref }, place) => [ref, place]));
    this.rows.sort((a, b) => Number(places.get(a.ref)) - Number(places.get(b.ref)));
    this.view = earlier.view;
  }

  remove(refs: ReadonlySet<string>): void {
    const kept = this.rows.filter(({ ref }) => !refs.has(ref));
    this.brokerCount -= this.rows.length - kept.length;
    this.rows = kept;
    for (const ref of refs) this.#whole.delete(ref);
    this.oldestAt = undefined;
    for (const { failedAt } of this.rows) this.#noteAge(failedAt);
    this.view = randomUUID();
  }

  letterOf(ref: string): DeadLetter | undefined {
    const line = this.#whole.get(ref);
    return line === undefined ? undefined : fromExportLine(line);
  }

  #noteAge(failedAt: number | undefined): void {
    if (failedAt !== undefined) this.oldestAt = Math.min(this.oldestAt ?? failedAt, failedAt);
  }
}
