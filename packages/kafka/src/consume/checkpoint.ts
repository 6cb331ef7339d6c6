import type { Commit } from '../protocol/offsets.ts';

/**
 * Where a group stands on one partition. It is stored as a commit: the offset is the first unfinished record, as any
 * other client expects, and the metadata has the rest.
 */
export interface Checkpoint {
  /** A consumer holds the partition. If the next one reads this, the last did not leave cleanly. */
  readonly running: boolean;
  /** No record from here on has been handed out. Each one before it is finished, unless it is `open`. */
  readonly next: number;
  /** Ascending. */
  readonly open: readonly number[];
  /** Unfinished records before this offset may have been in one unclean end. */
  readonly once: number;
  /** Those before this offset were in two or more. */
  readonly twice: number;
  /** Solo runs that began and never ended. */
  readonly marks: readonly (readonly [offset: number, count: number])[];
}

// Metadata holds 4,096 characters. Few open records are listed, however far apart. Many go in a bitmap.
const LONGEST_LIST = 400;
const WIDEST_BITMAP = 20_000;
const MOST_MARKS = 16;

/** Whether a checkpoint can hold this many open records, the first of them `span` offsets before `next`. */
export function fits(open: number, span: number): boolean {
  return span <= WIDEST_BITMAP || (open <= LONGEST_LIST && span < 2 ** 40);
}

export function startingAt(offset: number): Checkpoint {
  return { running: false, next: offset, open: [], once: offset, twice: offset, marks: [] };
}

/** `redeliver1 running|clean offset next once twice marks open`, all but `offset` counted from it, in base 36. */
export function toCommit({ running, next, open, once, twice, marks }: Checkpoint): Commit {
  const offset = open[0] ?? next;
  const from = (value: number, base = offset): string => Math.max(value - base, 0).toString(36);
  const marked = marks.slice(-MOST_MARKS).map(([at, count]) => `${from(at)}:${from(count, 0)}`);
  const fields = [from(offset, 0), from(next), from(once), from(twice), marked.join()];
  if (open.length <= LONGEST_LIST) fields.push(open.map((at, index) => from(at, open[index - 1])).join());
  else {
    const bitmap = Buffer.alloc(Math.ceil((next - offset) / 8));
    for (const at of open)
      bitmap[(at - offset) >> 3] = (bitmap[(at - offset) >> 3] as number) | (1 << ((at - offset) & 7));
    fields.push(`=${bitmap.toString('base64url')}`);
  }
  return { offset, metadata: `redeliver1 ${running ? 'running' : 'clean'} ${fields.join(' ')}` };
}

const NUMBER = '[0-9a-z]{1,11}';
const listOf = (item: string): string => `(?:${item}(?:,${item})*)?`;
const FORMAT = new RegExp(
  `^redeliver1 (running|clean) (${NUMBER}(?: ${NUMBER}){3}) (${listOf(`${NUMBER}:${NUMBER}`)}) (=[\\w-]+|${listOf(NUMBER)})$`,
);

/** Metadata that another client wrote, or that was carried over to another offset, says nothing: the offset stands alone. */
export function fromCommit({ offset, metadata }: Commit): Checkpoint {
  const [, state, positions = '', marks = '', openText = ''] = FORMAT.exec(metadata) ?? [];
  const numbers = (text: string, separator: string): number[] =>
    text ? text.split(separator).map((digits) => Number.parseInt(digits, 36)) : [];
  const [base, next = 0, once = 0, twice = 0] = numbers(positions, ' ');
  if (base !== offset) return startingAt(offset);

  const open: number[] = [];
  if (openText.startsWith('=')) {
    for (const [index, byte] of Buffer.from(openText.slice(1), 'base64url').entries()) {
      for (let bit = 0; bit < 8; bit++) if (byte & (1 << bit)) open.push(offset + index * 8 + bit);
    }
  } else for (const gap of numbers(openText, ',')) open.push((open.at(-1) ?? offset) + gap);
  return {
    running: state === 'running',
    next: offset + next,
    open,
    once: offset + once,
    twice: offset + twice,
    marks: (marks ? marks.split(',') : []).map((mark) => {
      const [at = 0, count = 0] = numbers(mark, ':');
      return [offset + at, count];
    }),
  };
}

/** The checkpoint for what a partition holds now. Without a commit, or with one past its end, that is all of it. */
export function checkpointWithin(
  { start, end }: { start: number; end: number },
  commit: Commit | undefined,
): Checkpoint {
  const checkpoint = commit && fromCommit(commit);
  if (!checkpoint || checkpoint.next > end) return startingAt(start);
  return {
    ...checkpoint,
    next: Math.max(checkpoint.next, start),
    open: checkpoint.open.filter((offset) => offset >= start),
  };
}
