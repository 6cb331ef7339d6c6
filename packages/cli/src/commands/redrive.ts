import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { type MoveFlags, wholeNumber, withMoveFlags } from '../flags.ts';
import { targetOf } from '../subscriptions.ts';
import { counted, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, queueLength, unownedOption } from './letters.ts';
import { printResult, reportLeftovers, runMove } from './moves.ts';

interface Flags extends LetterFlags, MoveFlags {
  readonly canary?: number;
  readonly canaryWait?: string;
  readonly includeUnowned?: boolean;
}

export function addRedrive(dlq: Command, context: CommandContext): void {
  withMoveFlags(lettersCommand(dlq, 'redrive', 'give dead letters back to the group that failed them'))
    .option('--canary <n>', 'send this many first, and the rest only once each is seen to succeed', wholeNumber)
    .option('--canary-wait <duration>', 'how long to wait for the canaries to succeed (default: 30s)')
    .addOption(unownedOption())
    .action(async (url: string | undefined, flags: Flags) => {
      const { canary, canaryWait, includeUnowned } = flags;
      const target = await targetOf(context.brokers, url, flags);
      const result = await runMove(context, {
        done: 'redriven',
        flags,
        total: queueLength(target),
        run: (options) =>
          lettersOf(target).redrive({ ...selectionOf(flags), ...options, canary, canaryWait, includeUnowned }),
      });
      const what = `${flags.dryRun ? 'Would redrive' : 'Redrove'} ${counted(result.moved, 'dead letter')}`;
      await printResult(context, target, flags, result, what);
      const [dead] = result.deadCanaries ?? [];
      if (dead !== undefined) {
        const next = `"dlq show" says why. Its id is ${oneLine(dead)}`;
        context.recordExit('checkFailed', `A canary came back dead, so the rest were left alone. ${next}`);
      } else if (result.inconclusiveCanaries) {
        context.recordExit('checkFailed', `Inconclusive, so the rest were left alone. ${result.partial}`);
      } else reportLeftovers(context, result, result.moved === flags.limit);
    });
}
