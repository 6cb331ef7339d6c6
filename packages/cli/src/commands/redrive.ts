import type { Command } from 'commander';
import { selectionOf } from '../filters.ts';
import { type MoveFlags, wholeNumber, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { identityOf, labelOf, targetOf } from '../subscriptions.ts';
import { counted, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, queueLength, unownedOption } from './letters.ts';
import { plainResult, runMove, sayWhatIsLeft } from './moves.ts';

interface Flags extends LetterFlags, MoveFlags {
  readonly canary?: number;
  readonly canaryWait?: string;
  readonly includeUnowned?: boolean;
}

export function addRedrive(dlq: Command, session: Session): void {
  withMoveFlags(lettersCommand(dlq, 'redrive', 'give dead letters back to the group that failed them'))
    .option('--canary <n>', 'send this many first, and the rest only once each is seen to succeed', wholeNumber)
    .option('--canary-wait <duration>', 'how long they have for that (default: 30s)')
    .addOption(unownedOption())
    .action(async (url: string | undefined, flags: Flags) => {
      const { canary, canaryWait, includeUnowned } = flags;
      const target = await targetOf(session.brokers, url, flags);
      const result = await runMove(session, {
        done: 'redriven',
        flags,
        total: queueLength(target),
        run: (options) =>
          lettersOf(target).redrive({ ...selectionOf(flags), ...options, canary, canaryWait, includeUnowned }),
      });
      await session.terminal.report(
        flags.json,
        { ...identityOf(target), ...plainResult(result, flags) },
        () =>
          `${flags.dryRun ? 'Would redrive' : 'Redrove'} ${counted(result.moved, 'dead letter')} of ${labelOf(target)}.`,
      );
      const [dead] = result.deadCanaries ?? [];
      if (dead !== undefined) {
        const next = `"dlq show" says why. Its id is ${oneLine(dead)}`;
        session.endAs('checkFailed', `A canary came back dead, so the rest were left alone. ${next}`);
      } else if (result.inconclusiveCanaries) {
        session.endAs('checkFailed', `Inconclusive, so the rest were left alone. ${result.partial}`);
      } else sayWhatIsLeft(session, result, result.moved === flags.limit);
    });
}
