import { provision } from '@redeliver/core';
import type { Command } from 'commander';
import type { Session } from '../session.ts';
import { identityOf, labelOf } from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { drawResources } from './plan.ts';
import { onEachTopology } from './topology.ts';

export function addProvision(program: Command, session: Session): void {
  const { terminal, signal } = session;
  const command = program.command('provision').description('create what the plan needs and the broker lacks');
  onEachTopology(command, session, async (target, flags) => {
    const plan = await provision(target.broker, target.subscription, { signal, onWarning: session.warn });
    await terminal.report(
      flags.json,
      { ...identityOf(target), resources: plan.resources },
      () => `${labelOf(target)} is ready.\n${indent(drawResources(plan))}`,
    );
  });
}
