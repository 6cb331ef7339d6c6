import type { Commit } from '../protocol/commits.ts';

type Stored = Pick<Commit, 'offset' | 'metadata'>;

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
export const WIDEST_BITMAP = 20_000;
const MOST_MARKS = 16;

/** Whether a checkpoint can hold this many open records, the first of them `span` offsets before `next`. */
export function fits(open: number, span: number): boolean {
  return span <= WIDEST_BITMAP || (open <= LONGEST_LIST && span < 2 ** 40);
}

/** How many offsets before `end` are unfinished. */
export function unfinished({ next, open }: Checkpoint, end: number): number {
  return Math.max(end - next, 0) + open.length;
}

export function startingAt(offset: number): Checkpoint {
  return { running: false, next: offset, open: [], once: offset, twice: offset, marks: [] };
}

/** The first 48 bits of a topic's id. */
const tagOf = (topicId: string): number => Buffer.from(topicId, 'base64url').readUIntBE(0, 6);

/** `redeliver1 running|clean offset next once twice marks open`, all but `offset` counted from it, in base 36. */
export function toCommit({ running, next, open, once, twice, marks }: Checkpoint, topicId = ''): Stored {
  const offset = open[0] ?? next;
  const from = (value: number, base = offset): string => Math.max(value - base, 0).toString(36);
  // The topic's tag has the form of a mark on `next`, which is never open. So earlier releases read past it.
  const tag = topicId ? [[next, tagOf(topicId)] as const] : [];
  const marked = [...marks.slice(-MOST_MARKS), ...tag].map(([at, count]) => `${from(at)}:${from(count, 0)}`);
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
function parse({ offset, metadata }: Stored): Checkpoint {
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

export function fromCommit(commit: Stored): Checkpoint {
  const checkpoint = parse(commit);
  return { ...checkpoint, marks: checkpoint.marks.filter(([offset]) => offset < checkpoint.next) };
}

/** False if the commit was made on an earlier topic of the same name. */
export function isForTopic(commit: Stored, topicId: string): boolean {
  const { marks, next } = parse(commit);
  return !topicId || marks.every(([offset, tag]) => offset !== next || tag === 0 || tag === tagOf(topicId));
}

/** The checkpoint for a log that has nothing before `start`, and other records from `end` on. */
export function within(checkpoint: Checkpoint, start: number, end = Number.POSITIVE_INFINITY): Checkpoint {
  const { next, open, once, twice } = checkpoint;
  return {
    ...checkpoint,
    next: Math.max(start, Math.min(next, end)),
    open: open.filter((offset) => start <= offset && offset < end),
    once: Math.min(once, end),
    twice: Math.min(twice, end),
  };
}
