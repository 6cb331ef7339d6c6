import { toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { writeAtomically } from '../files/output.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import { identityOf, labelOf, type Target, targetOf } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, readWithProgress } from './letters.ts';

interface Flags extends LetterFlags {
  readonly file: string;
  readonly force?: boolean;
}

async function toStdout(context: CommandContext, target: Target, flags: Flags): Promise<void> {
  const { terminal, signal } = context;
  const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
  for await (const letter of listing) {
    if (terminal.closed || signal.aborted) break;
    await terminal.print(toExportLine(letter));
  }
  await terminal.flush();
  context.reportPartial(listing.partial);
  // `list` exits with 0 on a closed pipe. An export must not, or a truncated file would be taken for a backup.
  if (terminal.closed) context.recordExit('pipeClosed');
}

async function toFile(context: CommandContext, target: Target, flags: Flags): Promise<void> {
  const result = await readWithProgress(context, target, async (options) => {
    const listing = lettersOf(target).list({ ...selectionOf(flags), ...options });
    let exported = 0;
    async function* lines(): AsyncGenerator<string> {
      for await (const letter of listing) {
        exported++;
        yield `${toExportLine(letter)}\n`;
      }
    }
    const isComplete = (): boolean => listing.partial === undefined;
    const file = await writeAtomically(flags.file, lines(), { overwrite: flags.force === true, isComplete });
    return { exported, file, partial: listing.partial };
  }).catch((error) => {
    if (context.signal.aborted) context.terminal.log('No file was written.');
    throw error;
  });
  await context.terminal.report(
    flags.json,
    { ...identityOf(target), ...result },
    () => `Exported ${counted(result.exported, 'dead letter')} of ${labelOf(target)} to ${result.file}.`,
  );
  context.reportPartial(result.partial);
}

export function addExport(dlq: Command, context: CommandContext): void {
  lettersCommand(dlq, 'export', 'write dead letters as JSON Lines, and leave them in the queue')
    .option('-f, --file <path>', 'where to write them, or - for stdout', '-')
    .option('--force', 'replace the file if it exists')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: Flags) => {
      const target = await targetOf(context.brokers, url, flags);
      await (flags.file === '-' ? toStdout : toFile)(context, target, flags);
    });
}
