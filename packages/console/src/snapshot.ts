import { createHash, randomUUID } from 'node:crypto';
import { type DeadLetter, fromExportLine, toExportLine } from '@redeliver/core';
import { FailureGroups, type FailureKind } from '@redeliver/core/internal';

export const MAX_LETTERS = 250_000;
const MAX_WHOLE_BYTES = 64 * 2 ** 20;
const MAX_WHOLE_BODY_BYTES = 2 ** 20;
const PREVIEW_BYTES = 256;

export interface Group extends FailureKind {
  /** The same in every scan, so that links last. */
  readonly id: string;
}

export interface Row {
  readonly ref: string;
  readonly id: string;
  readonly key: string;
  readonly message: string;
  readonly preview: string;
  readonly attempts: number;
  readonly redrives: number;
  readonly failedAt: number | undefined;
  readonly group: Group;
}

/**
 * Names one death of one message. An id alone would also name the letter that it becomes after the next redrive, which
 * the user has not seen. The time of a letter that the broker moved can change when a listing stores it anew.
 */
export function refOf({ id, failure }: DeadLetter): string {
  return [failure.redrives, failure.reason === 'broker' ? '' : failure.failedAt, id].join('.');
}

/** A copy, since a slice keeps the whole of its string in memory. */
const cut = (text: string, length: number): string =>
  text.length > length ? Buffer.from(text.slice(0, length)).toString() : text;

function named(kind: FailureKind): Group {
  return { id: createHash('sha256').update(JSON.stringify(kind)).digest('hex').slice(0, 12), ...kind };
}

/** What one scan saw: a short row for every letter, and whole letters for as long as there is room. */
export class Snapshot {
  /** Changes when letters leave, so that nobody acts on a view that has changed under them. */
  view = randomUUID();
  rows: Row[] = [];
  oldestAt: number | undefined;
  readonly #groups = new FailureGroups<Group>();
  readonly #whole = new Map<string, string>();
  #room: number;

  constructor(room = MAX_WHOLE_BYTES) {
    this.#room = room;
  }

  add(letter: DeadLetter): void {
    const { attempts, redrives, failedAt, error } = letter.failure;
    const ref = refOf(letter);
    this.rows.push({
      ref,
      id: letter.id,
      key: cut(letter.key ?? '', 100),
      message: cut(error?.message ?? '', 200),
      preview: letter.body.toString('utf8', 0, PREVIEW_BYTES),
      attempts,
      redrives,
      failedAt,
      group: this.#groups.of(letter.failure, named),
    });
    this.#noteAge(failedAt);
    if (this.#room <= 0 || letter.body.length > MAX_WHOLE_BODY_BYTES) return;
    // As text, because a body may be a view into a whole batch.
    const line = toExportLine(letter);
    this.#whole.set(ref, line);
    this.#room -= line.length;
  }

  remove(refs: ReadonlySet<string>): void {
    this.rows = this.rows.filter(({ ref }) => !refs.has(ref));
    for (const ref of refs) this.#whole.delete(ref);
    this.oldestAt = undefined;
    for (const { failedAt } of this.rows) this.#noteAge(failedAt);
    this.view = randomUUID();
  }

  /** Its export line, if there was room for it. */
  lineOf(ref: string): string | undefined {
    return this.#whole.get(ref);
  }

  letterOf(ref: string): DeadLetter | undefined {
    const line = this.lineOf(ref);
    return line === undefined ? undefined : fromExportLine(line);
  }

  #noteAge(failedAt: number | undefined): void {
    if (failedAt !== undefined) this.oldestAt = Math.min(this.oldestAt ?? failedAt, failedAt);
  }
}
