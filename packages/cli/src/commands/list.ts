import { type DeadLetter, toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import type { Session } from '../session.ts';
import { labelOf, targetOf } from '../subscriptions.ts';
import { formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf } from './letters.ts';

/** Rows are printed as they arrive, so a column cannot know its widest cell, and only grows. */
function rowWriter(): (letter: DeadLetter) => string {
  const heading = ['FAILED AT', 'REASON', 'ATTEMPTS', 'ID', 'ERROR'];
  const widths = [20, 13, 8, 2];
  const row = (cells: string[]): string => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  let first = true;
  return ({ id, failure: { failedAt, reason, attempts, error } }) => {
    const shownId = oneLine(id);
    widths[3] = Math.max(widths[3] as number, Math.min(shownId.length, 64));
    const line = row([formatTime(failedAt), oneLine(reason), `${attempts}`, shownId, oneLine(formatError(error), 100)]);
    const text = first ? `${row(heading)}\n${line}` : line;
    first = false;
    return text;
  };
}

export function addList(dlq: Command, session: Session): void {
  const { terminal, signal } = session;
  lettersCommand(dlq, 'list', 'list dead letters, one to a line')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(session.brokers, url, flags);
      const listing = lettersOf(target).list({ ...selectionOf(flags), signal });
      const lineOf = flags.json ? toExportLine : rowWriter();
      let none = true;
      for await (const letter of listing) {
        if (terminal.closed || signal.aborted) return;
        none = false;
        await terminal.print(lineOf(letter));
      }
      if (none && !flags.json) terminal.say(`No dead letter of ${labelOf(target)} matches.`);
      session.notePartial(listing.partial);
    });
}
