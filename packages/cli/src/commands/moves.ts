import type { Moved, MoveOptions } from '@redeliver/core';
import type { MoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { counted, formatCount, oneLine } from '../terminal/text.ts';

const FAILURES_SHOWN = 20;

export interface Move<R> {
  /** What a moved message has been: `redriven`. */
  readonly done: string;
  readonly flags: MoveFlags;
  total(): number | Promise<number>;
  run(options: MoveOptions): Promise<R>;
}

/** Runs one of core's moves under a progress bar. If it throws, the user still learns how far it got. */
export async function runMove<R>({ terminal, signal }: Session, { done, flags, total, run }: Move<R>): Promise<R> {
  const { rate, dryRun, lockWait } = flags;
  let sofar = 0;
  try {
    return await terminal.progress(total, (advance) =>
      run({
        rate,
        dryRun,
        signal,
        lockWait,
        onWait: () =>
          terminal.say('Another operation is changing this subscription, or was killed just now. Waiting for it.'),
        onProgress({ scanned, moved, failed }) {
          sofar = moved;
          const failures = failed > 0 ? `, ${formatCount(failed)} failed` : '';
          advance(scanned, `${formatCount(moved)} ${dryRun ? 'found' : done}${failures}`);
        },
      }),
    );
  } catch (error) {
    if (sofar > 0 && !dryRun) terminal.say(`At least ${counted(sofar, 'message')} had been ${done} by then.`);
    throw error;
  }
}

type Outcome = Omit<Moved, 'moved'>;

/** A result for `--json`. An error's message would not survive `JSON.stringify`. */
export function plainResult(result: Outcome, { dryRun = false }: MoveFlags): object {
  const failures = result.failures.map(({ id, error: { code, message } }) => ({ id, code, message }));
  const { error, ...sent } = result.sentButPresent ?? {};
  return {
    dryRun,
    ...result,
    failures,
    sentButPresent: error && { ...sent, code: error.code, message: error.message },
  };
}

function shortList(lines: readonly string[], count: number): string[] {
  const shown = lines.slice(0, FAILURES_SHOWN).map((line) => `  ${oneLine(line)}`);
  return count > shown.length
    ? [...shown, `  and ${formatCount(count - shown.length)} more. --json names up to 1,000.`]
    : shown;
}

/** Says all that keeps a result from being complete. `fate` is what became of the messages that failed. */
export function sayTroubles(
  session: Session,
  { failed, failures, sentButPresent, partial }: Outcome,
  fate: string,
): void {
  if (failed > 0) {
    const lines = shortList(
      failures.map(({ id, error }) => `${id}: ${error.message}`),
      failed,
    );
    session.endAs('incomplete', [`${counted(failed, 'message')} failed, and ${fate}:`, ...lines].join('\n'));
  }
  if (sentButPresent) {
    const { count, ids, error } = sentButPresent;
    const headline = `Sent but still present, so that another run would send them again: ${counted(count, 'message')}.`;
    session.endAs(
      'incomplete',
      [`${headline} The removal failed: ${error.message}`, ...shortList(ids, count)].join('\n'),
    );
  }
  if (partial !== undefined) session.endAs('incomplete', partial);
}

/** After a move that selects. Stopping at `--limit` is what was asked for. */
export function sayWhatIsLeft(session: Session, result: Outcome, reachedLimit: boolean): void {
  sayTroubles(session, result, 'stayed in place');
  if (result.complete || reachedLimit || result.sentButPresent) return;
  session.endAs('incomplete', 'Matching messages may be left. It is safe to run the same command again.');
}
