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
  const { rate, dryRun } = flags;
  let sofar = 0;
  try {
    return await terminal.progress(total, (advance) =>
      run({
        rate,
        dryRun,
        signal,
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

/** A result for `--json`. An error's message would not survive `JSON.stringify`. */
export function plainResult<R extends Pick<Moved, 'failures'>>(result: R, { dryRun = false }: MoveFlags): object {
  const failures = result.failures.map(({ id, error: { code, message } }) => ({ id, code, message }));
  return { dryRun, ...result, failures };
}

export function sayFailures(session: Session, { failed, failures }: Omit<Moved, 'moved'>, fate: string): void {
  if (failed === 0) return;
  const lines = failures.slice(0, FAILURES_SHOWN).map(({ id, error }) => `  ${oneLine(`${id}: ${error.message}`)}`);
  if (failed > lines.length) lines.push(`  and ${formatCount(failed - lines.length)} more. --json names up to 1,000.`);
  session.endAs('incomplete', [`${counted(failed, 'message')} failed, and ${fate}:`, ...lines].join('\n'));
}

/** After a redrive or a purge. Stopping at `--limit` is what was asked for. */
export function sayWhatIsLeft(session: Session, result: Omit<Moved, 'moved'>, reachedLimit: boolean): void {
  sayFailures(session, result, 'remained in the dead-letter queue');
  if (result.complete || reachedLimit) return;
  session.endAs('incomplete', 'Matching letters may be left. It is safe to run the same command again.');
}
