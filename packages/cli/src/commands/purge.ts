import type { ReadOptions } from '@redeliver/core';
import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, type Target, targetOf, usage } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, queueLength, reading } from './letters.ts';
import { plainResult, runMove, sayWhatIsLeft } from './moves.ts';

/** Narrows the selection to the letters that the user agreed to, so that any which arrive meanwhile are safe. */
async function agreed(session: Session, target: Target, selection: ReadOptions): Promise<ReadOptions | undefined> {
  const { terminal } = session;
  if (!terminal.canAsk) usage('A purge deletes for good, and there is no terminal to ask at. Add --yes, or --dry-run.');
  const ids: string[] = [];
  const partial = await reading(session, target, async (options) => {
    const listing = lettersOf(target).list({ ...selection, ...options });
    for await (const { id } of listing) ids.push(id);
    return listing.partial;
  });
  session.notePartial(partial);
  const question = `Delete ${counted(ids.length, 'dead letter')} of ${labelOf(target)} for good?`;
  if (ids.length > 0 && !(await terminal.confirm(question))) return undefined;
  return { where: { ...selection.where, ids }, limit: ids.length };
}

export function addPurge(dlq: Command, session: Session): void {
  withMoveFlags(lettersCommand(dlq, 'purge', 'delete dead letters for good, after asking'))
    .option('-y, --yes', 'do not ask')
    .action(async (url: string | undefined, flags: LetterFlags & MoveFlags & { yes?: boolean }) => {
      const target = await targetOf(session.brokers, url, flags);
      const wanted = selectionOf(flags);
      const selection = flags.yes || flags.dryRun ? wanted : await agreed(session, target, wanted);
      if (!selection) return session.endAs('interrupted', 'Nothing was deleted.');
      const result = await runMove(session, {
        done: 'deleted',
        flags,
        total: queueLength(target),
        run: (options) => lettersOf(target).purge({ ...selection, ...options }),
      });
      await session.terminal.report(
        flags.json,
        { ...identityOf(target), ...plainResult(result, flags) },
        () =>
          `${flags.dryRun ? 'Would delete' : 'Deleted'} ${counted(result.purged, 'dead letter')} of ${labelOf(target)}.`,
      );
      sayWhatIsLeft(session, result, result.purged === selection.limit);
    });
}
