import { type Duration, toInteger, toMs } from '../options.ts';
import type { Binding } from '../topology/plan.ts';
import { watchCanaries } from './canary.ts';
import type { DeadLetter } from './letter.ts';
import { sendToInbox } from './store.ts';
import { takeLetters } from './take.ts';
import { MOVE_KEYS, type Moved, type MoveOptions, Tally } from './tally.ts';
import { type ReadOptions, toSelection } from './where.ts';

export interface RedriveOptions extends ReadOptions, MoveOptions {
  /** Sends this many first, and stops if any comes back dead. */
  readonly canary?: number | undefined;
  /** The longest that canaries are watched. Default: the plan's worst time to the dead-letter queue, and 10 s. */
  readonly canaryWait?: Duration | undefined;
}

export interface RedriveResult extends Moved {
  /** Set if the canaries stopped the redrive: the ids that came back dead. */
  readonly deadCanaries?: readonly string[];
}

export interface PurgeResult extends Omit<Moved, 'moved'> {
  readonly purged: number;
}

const LONGEST_DEFAULT_WATCH_MS = 15 * 60_000;

export async function redrive(binding: Binding, options: RedriveOptions): Promise<RedriveResult> {
  const startedAt = binding.runtime.clock.now();
  const selection = toSelection('redrive()', options, startedAt, [...MOVE_KEYS, 'canary', 'canaryWait']);
  const canaries = options.canary === undefined ? 0 : toInteger('canary', options.canary, 1);
  const waitMs = toMs(
    'canaryWait',
    options.canaryWait ?? Math.min(binding.plan.worstMs + 10_000, LONGEST_DEFAULT_WATCH_MS),
  );
  const tally = new Tally(options);
  if (canaries === 0 || canaries >= selection.limit || tally.dryRun) {
    return tally.result(await takeLetters(binding, selection, tally, (letters) => sendToInbox(binding, letters)));
  }

  const sent: DeadLetter[] = [];
  const wereAll = await takeLetters(binding, { ...selection, limit: canaries }, tally, (letters) => {
    sent.push(...letters);
    return sendToInbox(binding, letters);
  });
  if (sent.length === 0 || tally.stopped || tally.failed > 0) return tally.result(wereAll);
  const deadCanaries = await watchCanaries(binding, sent, waitMs, selection.signal);
  if (deadCanaries.length > 0) return { ...tally.result(false), deadCanaries };
  if (wereAll || tally.stopped) return tally.result(wereAll);

  const matches = (letter: DeadLetter): boolean =>
    (letter.failure.failedAt ?? 0) <= startedAt && selection.matches(letter);
  const rest = { ...selection, matches, limit: selection.limit - sent.length };
  tally.scanned = sent.length;
  return tally.result(await takeLetters(binding, rest, tally, (letters) => sendToInbox(binding, letters)));
}

export async function purge(binding: Binding, options: ReadOptions & MoveOptions): Promise<PurgeResult> {
  const selection = toSelection('purge()', options, binding.runtime.clock.now(), MOVE_KEYS);
  const tally = new Tally(options);
  const { moved: purged, ...rest } = tally.result(await takeLetters(binding, selection, tally));
  return { purged, ...rest };
}
