import { toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import { writeWhole } from '../files/output.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, type Target, targetOf } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, reading } from './letters.ts';

interface Flags extends LetterFlags {
  readonly file: string;
  readonly force?: boolean;
}

async function toStdout(session: Session, target: Target, flags: Flags): Promise<void> {
  const { terminal, signal } = session;
  const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
  for await (const letter of listing) {
    if (terminal.closed || signal.aborted) break;
    await terminal.print(toExportLine(letter));
  }
  await terminal.flush();
  session.notePartial(listing.partial);
  // Unlike a listing, an export that was cut short must not pass for a backup.
  if (terminal.closed) session.endAs('pipeClosed');
}

async function toFile(session: Session, target: Target, flags: Flags): Promise<void> {
  const result = await reading(session, target, async (options) => {
    const listing = lettersOf(target).list({ ...selectionOf(flags), ...options });
    let exported = 0;
    async function* lines(): AsyncGenerator<string> {
      for await (const letter of listing) {
        exported++;
        yield `${toExportLine(letter)}\n`;
      }
    }
    const isWhole = (): boolean => listing.partial === undefined;
    const file = await writeWhole(flags.file, lines(), { overwrite: flags.force === true, isWhole });
    return { exported, file, partial: listing.partial };
  }).catch((error) => {
    if (session.signal.aborted) session.terminal.say('No file was written.');
    throw error;
  });
  await session.terminal.report(
    flags.json,
    { ...identityOf(target), ...result },
    () => `Exported ${counted(result.exported, 'dead letter')} of ${labelOf(target)} to ${result.file}.`,
  );
  session.notePartial(result.partial);
}

export function addExport(dlq: Command, session: Session): void {
  lettersCommand(dlq, 'export', 'copy dead letters out as JSON Lines, with every byte')
    .option('-f, --file <path>', 'where to write them, or - for stdout', '-')
    .option('--force', 'replace the file if it exists')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: Flags) => {
      const target = await targetOf(session.brokers, url, flags);
      await (flags.file === '-' ? toStdout : toFile)(session, target, flags);
    });
}
