import { type DeadLetter, toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import type { Session } from '../session.ts';
import { labelOf, targetOf } from '../subscriptions.ts';
import { rowWriter } from '../terminal/table.ts';
import { formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf } from './letters.ts';

function lineWriter(): (letter: DeadLetter) => string {
  const row = rowWriter(['FAILED AT', 'REASON', 'ATTEMPTS', 'ID', 'ERROR'], [20, 13]);
  return ({ id, failure: { failedAt, reason, attempts, error } }) =>
    row([formatTime(failedAt), oneLine(reason), `${attempts}`, oneLine(id), oneLine(formatError(error), 100)]);
}

export function addList(dlq: Command, session: Session): void {
  const { terminal, signal } = session;
  lettersCommand(dlq, 'list', 'list dead letters, one to a line')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(session.brokers, url, flags);
      const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
      const lineOf = flags.json ? toExportLine : lineWriter();
      let none = true;
      for await (const letter of listing) {
        if (terminal.closed || signal.aborted) return;
        none = false;
        await terminal.print(lineOf(letter));
      }
      if (none && !flags.json && listing.partial === undefined)
        terminal.say(`No dead letter of ${labelOf(target)} matches.`);
      session.notePartial(listing.partial);
    });
}
