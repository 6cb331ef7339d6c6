import { provision } from '@redeliver/core';
import type { Command } from 'commander';
import { jsonOption, type OutputFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import {
  identityOf,
  labelOf,
  type SubscriptionFlags,
  targetsOf,
  URL_ARGUMENT,
  withSubscription,
} from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { drawResources } from './plan.ts';

export function addProvision(program: Command, session: Session): void {
  const { terminal, signal } = session;
  const command = program.command('provision').description('create what the plan needs and the broker lacks');
  withSubscription(command.argument(...URL_ARGUMENT), { policy: true })
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags) => {
      await session.forEach(await targetsOf(session.brokers, url, flags), async (target) => {
        const plan = await provision(target.broker, target.subscription, { signal });
        await terminal.report(
          flags.json,
          { ...identityOf(target), resources: plan.resources },
          () => `${labelOf(target)} is ready.\n${indent(drawResources(plan))}`,
        );
      });
    });
}
