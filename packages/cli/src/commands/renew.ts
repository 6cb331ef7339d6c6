import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import { type SubscriptionFlags, subscriptionCommand, targetsOf } from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { lettersOf, queueLength } from './letters.ts';
import { printResult, reportLeftovers, runMove } from './moves.ts';

export function addRenew(dlq: Command, context: CommandContext): void {
  withMoveFlags(
    subscriptionCommand(dlq, 'renew', "store dead letters again, so that the broker's retention does not delete them"),
  ).action(async (url: string | undefined, flags: SubscriptionFlags & MoveFlags) => {
    await context.forEach(await targetsOf(context.brokers, url, flags), async (target) => {
      const result = await runMove(context, {
        done: 'renewed',
        flags,
        total: queueLength(target),
        run: (options) => lettersOf(target).renew(options),
      });
      const what = `${flags.dryRun ? 'Would renew' : 'Renewed'} ${counted(result.moved, 'dead letter')}`;
      await printResult(context, target, flags, result, what);
      reportLeftovers(context, result, false);
    });
  });
}
