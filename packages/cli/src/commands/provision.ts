import { provision } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { identityOf, labelOf } from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { drawResources } from './plan.ts';
import { forEachSubscription } from './topology.ts';

export function addProvision(program: Command, context: CommandContext): void {
  const { terminal, signal } = context;
  const command = program.command('provision').description('create what the plan needs and the broker lacks');
  forEachSubscription(command, context, async (target, flags) => {
    const plan = await provision(target.broker, target.subscription, { signal, onWarning: context.warn });
    await terminal.report(
      flags.json,
      { ...identityOf(target), resources: plan.resources },
      () => `${labelOf(target)} is ready.\n${indent(drawResources(plan))}`,
    );
  });
}
