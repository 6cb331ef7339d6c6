import { type DeadLetter, toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import { targetOf } from '../subscriptions.ts';
import { rowWriter } from '../terminal/table.ts';
import { formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, printListing } from './letters.ts';

function lineWriter(): (letter: DeadLetter) => string {
  const row = rowWriter(['FAILED AT', 'REASON', 'ATTEMPTS', 'ID', 'ERROR'], [20, 13]);
  return ({ id, failure: { failedAt, reason, attempts, error } }) =>
    row([formatTime(failedAt), oneLine(reason), `${attempts}`, oneLine(id), oneLine(formatError(error), 100)]);
}

export function addList(dlq: Command, context: CommandContext): void {
  const { signal } = context;
  lettersCommand(dlq, 'list', 'list dead letters, one to a line')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(context.brokers, url, flags);
      const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
      const lineOf = flags.json ? toExportLine : lineWriter();
      await printListing(context, target, listing, { ...flags, noun: 'dead letter', lineOf });
    });
}
