import type { Command } from 'commander';
import { jsonOption, type OutputFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { type SubscriptionFlags, type Target, targetsOf, URL_ARGUMENT, withSubscription } from '../subscriptions.ts';

/** Makes `command` do some work on the resources of each subscription that it names. */
export function onEachTopology(
  command: Command,
  session: Session,
  work: (target: Target, flags: OutputFlags) => Promise<void>,
): void {
  withSubscription(command.argument(...URL_ARGUMENT), { policy: true })
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags) => {
      await session.forEach(await targetsOf(session.brokers, url, flags), (target) => work(target, flags));
    });
}
