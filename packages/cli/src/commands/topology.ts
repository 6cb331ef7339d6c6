import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { jsonOption, type OutputFlags } from '../flags.ts';
import { type SubscriptionFlags, type Target, targetsOf, URL_ARGUMENT, withSubscription } from '../subscriptions.ts';

/** Completes `doctor` and `provision`: adds their flags, and runs `work` for each subscription that the flags select. */
export function forEachSubscription(
  command: Command,
  context: CommandContext,
  work: (target: Target, flags: OutputFlags) => Promise<void>,
): void {
  withSubscription(command.argument(...URL_ARGUMENT), { policy: true })
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags) => {
      await context.forEach(await targetsOf(context.brokers, url, flags), (target) => work(target, flags));
    });
}
