import { counts, retries, type WaitingRetry } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption, type MoveFlags, withMoveFlags } from '../flags.ts';
import { targetOf } from '../subscriptions.ts';
import { rowWriter } from '../terminal/table.ts';
import { counted, formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, printListing } from './letters.ts';
import { printResult, reportLeftovers, reportProblems, runMove } from './moves.ts';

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

function lineWriter(): (retry: WaitingRetry) => string {
  const row = rowWriter(['DUE AT', 'ATTEMPTS', 'ID', 'LAST ERROR']);
  return ({ id, dueAt, failure: { attempts, error } }) =>
    row([formatTime(dueAt), `${attempts}`, oneLine(id), oneLine(formatError(error), 100)]);
}

function addList(parent: Command, context: CommandContext): void {
  const { signal } = context;
  lettersCommand(parent, 'list', 'list waiting retries, one to a line')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(context.brokers, url, flags);
      const listing = retries(target.broker, target.subscription).list({ ...selectionOf(flags), signal });
      const lineOf = flags.json ? jsonOf : lineWriter();
      await printListing(context, target, listing, { ...flags, noun: 'waiting retry', lineOf });
    });
}

export function addRetries(program: Command, context: CommandContext): void {
  const parent = program.command('retries').description('look at waiting retries, and run them now or cancel them');
  addList(parent, context);
  for (const { name, method, about, verbs } of MOVES) {
    withMoveFlags(lettersCommand(parent, name, about)).action(
      async (url: string | undefined, flags: LetterFlags & MoveFlags) => {
        const target = await targetOf(context.brokers, url, flags);
        const { broker, subscription } = target;
        const result = await runMove(context, {
          done: verbs[1].toLowerCase(),
          flags,
          total: async () => (await counts(broker, subscription)).waiting,
          run: (options) => retries(broker, subscription)[method]({ ...selectionOf(flags), ...options }),
        });
        const what = `${verbs[flags.dryRun ? 0 : 1]} ${counted(result.moved, 'waiting retry', 'waiting retries')}`;
        await printResult(context, target, flags, result, what);
        // Do not advise running it again: the broker would still hide the same retries.
        if (result.unreachable > 0) reportProblems(context, result, 'stayed in place');
        else reportLeftovers(context, result, result.moved === flags.limit);
      },
    );
  }
}
