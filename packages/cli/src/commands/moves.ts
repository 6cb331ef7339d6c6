import type { Moved, MoveOptions } from '@redeliver/core';
import type { CommandContext } from '../context.ts';
import type { MoveFlags } from '../flags.ts';
import { identityOf, labelOf, type Target } from '../subscriptions.ts';
import { counted, formatCount, oneLine } from '../terminal/text.ts';

const FAILURES_SHOWN = 20;

export interface Move<R> {
  /** The past participle for progress and errors, such as `redriven`. */
  readonly done: string;
  readonly flags: MoveFlags;
  total(): number | Promise<number>;
  run(options: MoveOptions): Promise<R>;
}

/** Runs one of core's moves under a progress bar. If it throws, the user still learns how far it got. */
export async function runMove<R>(
  { terminal, signal }: CommandContext,
  { done, flags, total, run }: Move<R>,
): Promise<R> {
  const { rate, dryRun, lockWait } = flags;
  let movedSoFar = 0;
  try {
    return await terminal.progress(total, (advance) =>
      run({
        rate,
        dryRun,
        signal,
        lockWait,
        onWait: () =>
          terminal.log('Another operation is changing this subscription, or was killed just now. Waiting for it.'),
        onProgress({ scanned, moved, failed }) {
          movedSoFar = moved;
          const failures = failed > 0 ? `, ${formatCount(failed)} failed` : '';
          advance(scanned, `${formatCount(moved)} ${dryRun ? 'found' : done}${failures}`);
        },
      }),
    );
  } catch (error) {
    if (movedSoFar > 0 && !dryRun) terminal.log(`At least ${counted(movedSoFar, 'message')} had been ${done} by then.`);
    throw error;
  }
}

type Outcome = Omit<Moved, 'moved'>;

/** A result for `--json`. An error's message would not survive `JSON.stringify`. */
export function resultJson(result: Outcome, { dryRun = false }: MoveFlags): object {
  const failures = result.failures.map(({ id, error: { code, message } }) => ({ id, code, message }));
  const { error, ...sent } = result.sentButPresent ?? {};
  return {
    dryRun,
    ...result,
    failures,
    sentButPresent: error && { ...sent, code: error.code, message: error.message },
  };
}

/** Prints a move's result. `what` starts the sentence, as in `Redrove 3 dead letters`. */
export function printResult(
  { terminal }: CommandContext,
  target: Target,
  flags: MoveFlags,
  result: Outcome,
  what: string,
): Promise<void> {
  const json = { ...identityOf(target), ...resultJson(result, flags) };
  return terminal.report(flags.json, json, () => `${what} of ${labelOf(target)}.`);
}

function shortList(lines: readonly string[], count: number): string[] {
  const shown = lines.slice(0, FAILURES_SHOWN).map((line) => `  ${oneLine(line)}`);
  return count > shown.length
    ? [...shown, `  and ${formatCount(count - shown.length)} more. --json names up to 1,000.`]
    : shown;
}

/** Reports every reason why a result is incomplete. `fate` says what became of the messages that failed. */
export function reportProblems(
  context: CommandContext,
  { failed, failures, sentButPresent, partial }: Outcome,
  fate: string,
): void {
  if (failed > 0) {
    const lines = shortList(
      failures.map(({ id, error }) => `${id}: ${error.message}`),
      failed,
    );
    context.recordExit('incomplete', [`${counted(failed, 'message')} failed, and ${fate}:`, ...lines].join('\n'));
  }
  if (sentButPresent) {
    const { count, ids, error } = sentButPresent;
    const headline = `Sent but still present, so that another run would send them again: ${counted(count, 'message')}.`;
    context.recordExit(
      'incomplete',
      [`${headline} The removal failed: ${error.message}`, ...shortList(ids, count)].join('\n'),
    );
  }
  if (partial !== undefined) context.recordExit('incomplete', partial);
}

/** Like `reportProblems`, and also warns if matching messages may be left, unless the move stopped at `--limit`. */
export function reportLeftovers(context: CommandContext, result: Outcome, reachedLimit: boolean): void {
  reportProblems(context, result, 'stayed in place');
  if (result.complete || reachedLimit || result.sentButPresent) return;
  context.recordExit('incomplete', 'Matching messages may be left. It is safe to run the same command again.');
}
