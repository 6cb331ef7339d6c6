import { fromExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { withJsonLines } from '../files/input.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import {
  identityOf,
  labelOf,
  type SubscriptionFlags,
  subscriptionCommand,
  targetOf,
  usageError,
} from '../subscriptions.ts';
import { counted, formatCount } from '../terminal/text.ts';
import { lettersOf } from './letters.ts';
import { reportProblems, resultJson, runMove } from './moves.ts';

interface Flags extends SubscriptionFlags, MoveFlags {
  readonly file?: string;
  readonly redrive?: boolean;
}

export function addImport(dlq: Command, context: CommandContext): void {
  withMoveFlags(subscriptionCommand(dlq, 'import', 'store an export as dead letters, or redrive it'))
    .option('-f, --file <path>', 'an export file (default: stdin)')
    .option('--redrive', 'give them to the group, instead of storing them as dead letters')
    .action(async (url: string | undefined, flags: Flags) => {
      if (flags.file === undefined && process.stdin.isTTY) usageError('Give --file, or pipe an export in.');
      const target = await targetOf(context.brokers, url, flags);
      const store = lettersOf(target);
      await withJsonLines(flags.file ?? '-', fromExportLine, context.signal, async (letters, total) => {
        const result = await runMove(context, {
          done: 'imported',
          flags,
          total: () => total,
          run: (options) => store.import(letters, { ...options, redrive: flags.redrive }),
        });
        const where = `${flags.redrive ? 'for the consumers' : 'into the dead letters'} of ${labelOf(target)}`;
        await context.terminal.report(
          flags.json,
          { ...identityOf(target), ...resultJson(result, flags), total },
          () => `${flags.dryRun ? 'Would import' : 'Imported'} ${counted(result.moved, 'letter')} ${where}.`,
        );
        reportProblems(context, result, 'may not have been stored');
        const untried = total - result.moved - result.failed;
        if (untried === 0) return;
        const again = 'Importing the whole file again would store the others twice.';
        context.recordExit(
          'incomplete',
          `The last ${formatCount(untried)} of ${formatCount(total)} were not tried. ${again}`,
        );
      });
    });
}
