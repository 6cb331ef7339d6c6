import { fromExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import { withJsonLines } from '../files/input.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import {
  identityOf,
  labelOf,
  type SubscriptionFlags,
  targetOf,
  URL_ARGUMENT,
  usage,
  withSubscription,
} from '../subscriptions.ts';
import { counted, formatCount } from '../terminal/text.ts';
import { lettersOf } from './letters.ts';
import { plainResult, runMove, sayTroubles } from './moves.ts';

interface Flags extends SubscriptionFlags, MoveFlags {
  readonly file?: string;
  readonly redrive?: boolean;
}

export function addImport(dlq: Command, session: Session): void {
  const command = dlq
    .command('import')
    .description('store exported letters, as dead letters or straight for the group');
  withMoveFlags(withSubscription(command.argument(...URL_ARGUMENT)))
    .option('-f, --file <path>', 'an export file (default: stdin)')
    .option('--redrive', 'give them to the group, instead of storing them as dead letters')
    .action(async (url: string | undefined, flags: Flags) => {
      if (flags.file === undefined && process.stdin.isTTY) usage('Give --file, or pipe an export in.');
      const target = await targetOf(session.brokers, url, flags);
      const store = lettersOf(target);
      await withJsonLines(flags.file ?? '-', fromExportLine, session.signal, async (letters, total) => {
        const result = await runMove(session, {
          done: 'imported',
          flags,
          total: () => total,
          run: (options) => store.import(letters, { ...options, redrive: flags.redrive }),
        });
        const where = `${flags.redrive ? 'for the consumers' : 'into the dead letters'} of ${labelOf(target)}`;
        await session.terminal.report(
          flags.json,
          { ...identityOf(target), ...plainResult(result, flags), total },
          () => `${flags.dryRun ? 'Would import' : 'Imported'} ${counted(result.moved, 'letter')} ${where}.`,
        );
        sayTroubles(session, result, 'may not have been stored');
        const untried = total - result.moved - result.failed;
        if (untried === 0) return;
        const again = 'Importing the whole file again would store the others twice.';
        session.endAs(
          'incomplete',
          `The last ${formatCount(untried)} of ${formatCount(total)} were not tried. ${again}`,
        );
      });
    });
}
