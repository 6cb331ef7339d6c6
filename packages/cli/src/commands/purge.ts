import type { ReadOptions } from '@redeliver/core';
import { letterIdentity } from '@redeliver/core/internal';
import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, type Target, targetOf, usage } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, queueLength, reading, unownedOption } from './letters.ts';
import { plainResult, runMove, sayWhatIsLeft } from './moves.ts';

/** Narrows the selection to the letters that the user agreed to, so that any which arrive meanwhile are safe. */
async function agreed(session: Session, target: Target, selection: ReadOptions): Promise<ReadOptions | undefined> {
  const { terminal } = session;
  if (!terminal.canAsk) usage('A purge deletes for good, and there is no terminal to ask at. Add --yes, or --dry-run.');
  const ids = new Set<string>();
  const identities = new Set<string>();
  let count = 0;
  const partial = await reading(session, target, async (options) => {
    const listing = lettersOf(target).list({ ...selection, ...options });
    for await (const letter of listing) {
      count++;
      ids.add(letter.id);
      identities.add(letterIdentity(letter));
    }
    return listing.partial;
  });
  session.notePartial(partial);
  const question = `Delete ${counted(count, 'dead letter')} of ${labelOf(target)} for good?`;
  if (count > 0 && !(await terminal.confirm(question))) return undefined;
  return { where: (letter) => ids.has(letter.id) && identities.has(letterIdentity(letter)), limit: count };
}

export function addPurge(dlq: Command, session: Session): void {
  withMoveFlags(lettersCommand(dlq, 'purge', 'delete dead letters for good, after asking'))
    .option('-y, --yes', 'do not ask')
    .addOption(unownedOption())
    .action(
      async (url: string | undefined, flags: LetterFlags & MoveFlags & { yes?: boolean; includeUnowned?: boolean }) => {
        const target = await targetOf(session.brokers, url, flags);
        const wanted = selectionOf(flags);
        const selection = flags.yes || flags.dryRun ? wanted : await agreed(session, target, wanted);
        if (!selection) return session.endAs('interrupted', 'Nothing was deleted.');
        const result = await runMove(session, {
          done: 'deleted',
          flags,
          total: queueLength(target),
          run: (options) => lettersOf(target).purge({ ...selection, ...options, includeUnowned: flags.includeUnowned }),
        });
        await session.terminal.report(
          flags.json,
          { ...identityOf(target), ...plainResult(result, flags) },
          () =>
            `${flags.dryRun ? 'Would delete' : 'Deleted'} ${counted(result.purged, 'dead letter')} of ${labelOf(target)}.`,
        );
        sayWhatIsLeft(session, result, result.purged === selection.limit);
      },
    );
}
