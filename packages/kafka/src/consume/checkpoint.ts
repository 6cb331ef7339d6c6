import type { Commit } from '../protocol/commits.ts';

type Stored = Pick<Commit, 'offset' | 'metadata'>;

/**
 * A group's progress on one partition. It is stored as an offset commit: the offset is the first unfinished record, as
 * any other client expects, and the commit's metadata has the rest.
 */
export interface Checkpoint {
  /** Set while a consumer owns the partition. If the next owner finds it set, the last one crashed. */
  readonly running: boolean;
  /** The first offset that has not been delivered. Every record before it is finished, unless it is in `unfinished`. */
  readonly next: number;
  /** The offsets that were delivered and are not finished, in ascending order. */
  readonly unfinished: readonly number[];
  /** Unfinished records before this offset may have been running during a crash. */
  readonly oneCrashBefore: number;
  /** Those before this offset were running during two or more crashes. */
  readonly twoCrashesBefore: number;
  /** For each record: how often it was run in isolation and the process did not survive. */
  readonly crashMarkers: readonly (readonly [offset: number, count: number])[];
}

// A commit's metadata holds 4,096 characters. Up to 400 unfinished records are listed, however far apart. More go in a
// bitmap.
const LONGEST_LIST = 400;
export const WIDEST_BITMAP = 20_000;
const MOST_CRASH_MARKERS = 16;

/** Whether a commit can hold this many unfinished records, the first of them `span` offsets before `next`. */
export function fits(unfinished: number, span: number): boolean {
  return span <= WIDEST_BITMAP || (unfinished <= LONGEST_LIST && span < 2 ** 40);
}

/** How many offsets before `end` are unfinished. */
export function countUnfinished({ next, unfinished }: Checkpoint, end: number): number {
  return Math.max(end - next, 0) + unfinished.length;
}

export function startingAt(offset: number): Checkpoint {
  return {
    running: false,
    next: offset,
    unfinished: [],
    oneCrashBefore: offset,
    twoCrashesBefore: offset,
    crashMarkers: [],
  };
}

/** The first 48 bits of a topic's id. */
const tagOf = (topicId: string): number => Buffer.from(topicId, 'base64url').readUIntBE(0, 6);

/** docs/brokers/kafka.md has the format. */
export function toCommit(
  { running, next, unfinished, oneCrashBefore, twoCrashesBefore, crashMarkers }: Checkpoint,
  topicId = '',
): Stored {
  const offset = unfinished[0] ?? next;
  const from = (value: number, base = offset): string => Math.max(value - base, 0).toString(36);
  // The topic's tag is stored as a crash marker on `next`, which is never unfinished, so older releases ignore it.
  const tag = topicId ? [[next, tagOf(topicId)] as const] : [];
  const markers = [...crashMarkers.slice(-MOST_CRASH_MARKERS), ...tag].map(
    ([at, count]) => `${from(at)}:${from(count, 0)}`,
  );
  const fields = [from(offset, 0), from(next), from(oneCrashBefore), from(twoCrashesBefore), markers.join()];
  if (unfinished.length <= LONGEST_LIST)
    fields.push(unfinished.map((at, index) => from(at, unfinished[index - 1])).join());
  else {
    const bitmap = Buffer.alloc(Math.ceil((next - offset) / 8));
    for (const at of unfinished)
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

/** Ignores metadata that another client wrote, or that a tool has carried over to another offset. */
function parse({ offset, metadata }: Stored): Checkpoint {
  const [, state, positions = '', crashMarkers = '', unfinishedText = ''] = FORMAT.exec(metadata) ?? [];
  const numbers = (text: string, separator: string): number[] =>
    text ? text.split(separator).map((digits) => Number.parseInt(digits, 36)) : [];
  const [base, next = 0, oneCrashBefore = 0, twoCrashesBefore = 0] = numbers(positions, ' ');
  if (base !== offset) return startingAt(offset);

  const unfinished: number[] = [];
  if (unfinishedText.startsWith('=')) {
    for (const [index, byte] of Buffer.from(unfinishedText.slice(1), 'base64url').entries()) {
      for (let bit = 0; bit < 8; bit++) if (byte & (1 << bit)) unfinished.push(offset + index * 8 + bit);
    }
  } else for (const gap of numbers(unfinishedText, ',')) unfinished.push((unfinished.at(-1) ?? offset) + gap);
  return {
    running: state === 'running',
    next: offset + next,
    unfinished,
    oneCrashBefore: offset + oneCrashBefore,
    twoCrashesBefore: offset + twoCrashesBefore,
    crashMarkers: (crashMarkers ? crashMarkers.split(',') : []).map((marker) => {
      const [at = 0, count = 0] = numbers(marker, ':');
      return [offset + at, count];
    }),
  };
}

export function fromCommit(commit: Stored): Checkpoint {
  const checkpoint = parse(commit);
  return { ...checkpoint, crashMarkers: checkpoint.crashMarkers.filter(([offset]) => offset < checkpoint.next) };
}

/** False if the commit was made on an earlier topic of the same name. */
export function isForTopic(commit: Stored, topicId: string): boolean {
  const { crashMarkers, next } = parse(commit);
  return !topicId || crashMarkers.every(([offset, tag]) => offset !== next || tag === 0 || tag === tagOf(topicId));
}

/** Fits a checkpoint to a log whose records before `start` were deleted, and which was truncated at `end`. */
export function within(checkpoint: Checkpoint, start: number, end = Number.POSITIVE_INFINITY): Checkpoint {
  const { next, unfinished, oneCrashBefore, twoCrashesBefore } = checkpoint;
  return {
    ...checkpoint,
    next: Math.max(start, Math.min(next, end)),
    unfinished: unfinished.filter((offset) => start <= offset && offset < end),
    oneCrashBefore: Math.min(oneCrashBefore, end),
    twoCrashesBefore: Math.min(twoCrashesBefore, end),
  };
}
