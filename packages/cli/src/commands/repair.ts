import { type DeadLetter, fromExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { withJsonLines } from '../files/input.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import { type SubscriptionFlags, subscriptionCommand, targetOf } from '../subscriptions.ts';
import { counted, oneLine } from '../terminal/text.ts';
import { lettersOf, queueLength } from './letters.ts';
import { printResult, reportLeftovers, runMove } from './moves.ts';

interface Flags extends SubscriptionFlags, MoveFlags {
  readonly file: string;
  readonly text?: string;
}

async function toArray(letters: AsyncIterable<DeadLetter>): Promise<DeadLetter[]> {
  const edits: DeadLetter[] = [];
  for await (const letter of letters) edits.push(letter);
  return edits;
}

export function addRepair(dlq: Command, context: CommandContext): void {
  withMoveFlags(subscriptionCommand(dlq, 'repair', 'redrive edited letters in place of their originals'))
    .requiredOption('-f, --file <path>', 'an export whose letters you have edited; - is stdin')
    .option('--text <text>', 'text in the original, if two letters have the same id and time')
    .action(async (url: string | undefined, flags: Flags) => {
      const { file, text, dryRun } = flags;
      const target = await targetOf(context.brokers, url, flags);
      const edits = await withJsonLines(file, fromExportLine, context.signal, toArray);
      const result = await runMove(context, {
        done: 'repaired',
        flags,
        total: queueLength(target),
        run: (options) =>
          lettersOf(target).repair(edits, { ...options, ...(text !== undefined && { where: { text } }) }),
      });
      const what = `${dryRun ? 'Would repair' : 'Repaired'} ${counted(result.moved, 'dead letter')}`;
      await printResult(context, target, flags, result, what);
      const { notFound } = result;
      reportLeftovers(context, result, result.moved + notFound.length === edits.length);
      if (notFound.length === 0) return;
      context.recordExit(
        'incomplete',
        `Not sent, since no dead letter was found with the same "id" and "failure": ${oneLine(notFound.join(', '), 1000)}. ` +
          'If one has since been dead-lettered again, export it again.',
      );
    });
}
