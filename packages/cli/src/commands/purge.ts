import type { ReadOptions } from '@redeliver/core';
import { letterIdentity } from '@redeliver/core/internal';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import { labelOf, type Target, targetOf, usageError } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import {
  type LetterFlags,
  lettersCommand,
  lettersOf,
  queueLength,
  readWithProgress,
  unownedOption,
} from './letters.ts';
import { printResult, reportLeftovers, runMove } from './moves.ts';

/**
 * Counts the selected letters and asks. Resolves to a selection of exactly those, so that letters which arrive meanwhile
 * are not deleted, or to `undefined` if the user says no.
 */
async function confirmSelection(
  context: CommandContext,
  target: Target,
  selection: ReadOptions,
): Promise<ReadOptions | undefined> {
  const { terminal } = context;
  if (!terminal.canAsk)
    usageError('A purge deletes for good, and there is no terminal to ask at. Add --yes, or --dry-run.');
  const ids = new Set<string>();
  const identities = new Set<string>();
  let count = 0;
  const partial = await readWithProgress(context, target, async (options) => {
    const listing = lettersOf(target).list({ ...selection, ...options });
    for await (const letter of listing) {
      count++;
      ids.add(letter.id);
      identities.add(letterIdentity(letter));
    }
    return listing.partial;
  });
  context.reportPartial(partial);
  const question = `Delete ${counted(count, 'dead letter')} of ${labelOf(target)} for good?`;
  if (count > 0 && !(await terminal.confirm(question))) return undefined;
  return { where: (letter) => ids.has(letter.id) && identities.has(letterIdentity(letter)), limit: count };
}

export function addPurge(dlq: Command, context: CommandContext): void {
  withMoveFlags(lettersCommand(dlq, 'purge', 'delete dead letters for good, after asking'))
    .option('-y, --yes', 'do not ask')
    .addOption(unownedOption())
    .action(
      async (url: string | undefined, flags: LetterFlags & MoveFlags & { yes?: boolean; includeUnowned?: boolean }) => {
        const target = await targetOf(context.brokers, url, flags);
        const wanted = selectionOf(flags);
        const selection = flags.yes || flags.dryRun ? wanted : await confirmSelection(context, target, wanted);
        if (!selection) return context.recordExit('interrupted', 'Nothing was deleted.');
        const result = await runMove(context, {
          done: 'deleted',
          flags,
          total: queueLength(target),
          run: (options) => lettersOf(target).purge({ ...selection, ...options, includeUnowned: flags.includeUnowned }),
        });
        const what = `${flags.dryRun ? 'Would delete' : 'Deleted'} ${counted(result.purged, 'dead letter')}`;
        await printResult(context, target, flags, result, what);
        reportLeftovers(context, result, result.purged === selection.limit);
      },
    );
}
