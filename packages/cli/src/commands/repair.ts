import { type DeadLetter, fromExportLine } from '@redeliver/core';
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
  withSubscription,
} from '../subscriptions.ts';
import { counted, oneLine } from '../terminal/text.ts';
import { lettersOf, queueLength } from './letters.ts';
import { plainResult, runMove, sayWhatIsLeft } from './moves.ts';

interface Flags extends SubscriptionFlags, MoveFlags {
  readonly file: string;
  readonly text?: string;
}

async function all(letters: AsyncIterable<DeadLetter>): Promise<DeadLetter[]> {
  const edits: DeadLetter[] = [];
  for await (const letter of letters) edits.push(letter);
  return edits;
}

export function addRepair(dlq: Command, session: Session): void {
  const command = dlq.command('repair').description('redrive edited letters in place of their originals');
  withMoveFlags(withSubscription(command.argument(...URL_ARGUMENT)))
    .requiredOption('-f, --file <path>', 'an export whose letters you have edited; - is stdin')
    .option('--text <text>', 'text in the original, if two letters have the same id and time')
    .action(async (url: string | undefined, flags: Flags) => {
      const { file, text, dryRun } = flags;
      const target = await targetOf(session.brokers, url, flags);
      const edits = await withJsonLines(file, fromExportLine, session.signal, all);
      const result = await runMove(session, {
        done: 'repaired',
        flags,
        total: queueLength(target),
        run: (options) =>
          lettersOf(target).repair(edits, { ...options, ...(text !== undefined && { where: { text } }) }),
      });
      await session.terminal.report(
        flags.json,
        { ...identityOf(target), ...plainResult(result, flags) },
        () => `${dryRun ? 'Would repair' : 'Repaired'} ${counted(result.moved, 'dead letter')} of ${labelOf(target)}.`,
      );
      const { notFound } = result;
      sayWhatIsLeft(session, result, result.moved + notFound.length === edits.length);
      if (notFound.length === 0) return;
      session.endAs(
        'incomplete',
        `Not sent, since no dead letter was found with the same "id" and "failure": ${oneLine(notFound.join(', '), 1000)}. ` +
          'If one has died again, export it again.',
      );
    });
}
