import { counts, retries, type WaitingRetry } from '@redeliver/core';
import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { jsonOption, type MoveFlags, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, targetOf } from '../subscriptions.ts';
import { rowWriter } from '../terminal/table.ts';
import { counted, formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand } from './letters.ts';
import { plainResult, runMove, sayTroubles, sayWhatIsLeft } from './moves.ts';

const MOVES = [
  { name: 'run', method: 'runNow', about: 'make waiting retries due now', verbs: ['Would make due', 'Made due'] },
  {
    name: 'cancel',
    method: 'cancel',
    about: 'make waiting retries dead letters',
    verbs: ['Would cancel', 'Cancelled'],
  },
] as const;

const jsonOf = ({ id, key, subject, dueAt, failure }: WaitingRetry): string =>
  JSON.stringify({ id, key, subject, dueAt, failure });

function addList(parent: Command, session: Session): void {
  const { terminal, signal } = session;
  lettersCommand(parent, 'list', 'list waiting retries, one to a line')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(session.brokers, url, flags);
      const listing = retries(target.broker, target.subscription).list({ ...selectionOf(flags), signal });
      const row = rowWriter(['DUE AT', 'ATTEMPTS', 'ID', 'LAST ERROR']);
      let none = true;
      for await (const retry of listing) {
        if (terminal.closed || signal.aborted) return;
        none = false;
        const { id, dueAt, failure } = retry;
        const cells = [formatTime(dueAt), `${failure.attempts}`, oneLine(id), oneLine(formatError(failure.error), 100)];
        await terminal.print(flags.json ? jsonOf(retry) : row(cells));
      }
      if (none && !flags.json && listing.partial === undefined)
        terminal.say(`No waiting retry of ${labelOf(target)} matches.`);
      session.notePartial(listing.partial);
    });
}

export function addRetries(program: Command, session: Session): void {
  const parent = program.command('retries').description('look at waiting retries, and run them now or cancel them');
  addList(parent, session);
  for (const { name, method, about, verbs } of MOVES) {
    withMoveFlags(lettersCommand(parent, name, about)).action(
      async (url: string | undefined, flags: LetterFlags & MoveFlags) => {
        const target = await targetOf(session.brokers, url, flags);
        const { broker, subscription } = target;
        const result = await runMove(session, {
          done: verbs[1].toLowerCase(),
          flags,
          total: async () => (await counts(broker, subscription)).waiting,
          run: (options) => retries(broker, subscription)[method]({ ...selectionOf(flags), ...options }),
        });
        await session.terminal.report(
          flags.json,
          { ...identityOf(target), ...plainResult(result, flags) },
          () =>
            `${verbs[flags.dryRun ? 0 : 1]} ${counted(result.moved, 'waiting retry', 'waiting retries')} of ${labelOf(target)}.`,
        );
        // Running it again would not reach them either.
        if (result.unreachable > 0) sayTroubles(session, result, 'stayed in place');
        else sayWhatIsLeft(session, result, result.moved === flags.limit);
      },
    );
  }
}
