import { type Listing, toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import { writeWhole } from '../files/output.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, targetOf } from '../subscriptions.ts';
import { counted, formatCount } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, queueLength } from './letters.ts';

async function toStdout(session: Session, listing: Listing): Promise<void> {
  const { terminal, signal } = session;
  for await (const letter of listing) {
    if (terminal.closed || signal.aborted) break;
    await terminal.print(toExportLine(letter));
  }
  await terminal.flush();
  // Unlike a listing, an export that was cut short must not pass for a backup.
  if (terminal.closed) session.endAs('pipeClosed');
}

export function addExport(dlq: Command, session: Session): void {
  const { terminal, signal } = session;
  lettersCommand(dlq, 'export', 'copy dead letters out as JSON Lines, with every byte')
    .option('-f, --file <path>', 'where to write them, or - for stdout', '-')
    .option('--force', 'replace the file if it exists')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags & { file: string; force?: boolean }) => {
      const target = await targetOf(session.brokers, url, flags);
      const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
      if (flags.file === '-') {
        await toStdout(session, listing);
        return session.notePartial(listing.partial);
      }

      let exported = 0;
      const file = await terminal.progress(queueLength(target), (advance) => {
        async function* lines(): AsyncGenerator<string> {
          for await (const letter of listing) {
            yield `${toExportLine(letter)}\n`;
            if (++exported % 100 === 0) advance(exported, `${formatCount(exported)} exported`);
          }
        }
        const isWhole = (): boolean => listing.partial === undefined;
        return writeWhole(flags.file, lines(), { overwrite: flags.force === true, isWhole });
      });
      await terminal.report(
        flags.json,
        { ...identityOf(target), exported, file, partial: listing.partial },
        () => `Exported ${counted(exported, 'dead letter')} of ${labelOf(target)} to ${file}.`,
      );
      session.notePartial(listing.partial);
    });
}
