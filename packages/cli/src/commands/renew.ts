import type { Command } from 'commander';
import { type MoveFlags, withMoveFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import {
  identityOf,
  labelOf,
  type SubscriptionFlags,
  targetsOf,
  URL_ARGUMENT,
  withSubscription,
} from '../subscriptions.ts';
import { counted } from '../terminal/text.ts';
import { lettersOf, queueLength } from './letters.ts';
import { plainResult, runMove, sayWhatIsLeft } from './moves.ts';

export function addRenew(dlq: Command, session: Session): void {
  const command = dlq.command('renew').description('store dead letters anew, on a broker that deletes old ones');
  withMoveFlags(withSubscription(command.argument(...URL_ARGUMENT))).action(
    async (url: string | undefined, flags: SubscriptionFlags & MoveFlags) => {
      await session.forEach(await targetsOf(session.brokers, url, flags), async (target) => {
        const result = await runMove(session, {
          done: 'renewed',
          flags,
          total: queueLength(target),
          run: (options) => lettersOf(target).renew(options),
        });
        await session.terminal.report(
          flags.json,
          { ...identityOf(target), ...plainResult(result, flags) },
          () =>
            `${flags.dryRun ? 'Would renew' : 'Renewed'} ${counted(result.moved, 'dead letter')} of ${labelOf(target)}.`,
        );
        sayWhatIsLeft(session, result, false);
      });
    },
  );
}
