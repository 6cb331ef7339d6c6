import { doctor, type Finding } from '@redeliver/core';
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
import { counted } from '../terminal/text.ts';

function draw(label: string, findings: readonly Finding[]): string {
  if (findings.length === 0) return `${label} agrees with its plan.`;
  const lines = findings.map(({ severity, code, problem, fix }) => `${severity}: ${problem} (${code})\n  Fix: ${fix}`);
  return `${label}: ${counted(findings.length, 'finding')}\n${indent(lines.join('\n'))}`;
}

export function addDoctor(program: Command, session: Session): void {
  const { terminal, signal } = session;
  const command = program.command('doctor').description('find what would lose messages or cut attempts short');
  withSubscription(command.argument(...URL_ARGUMENT), { policy: true })
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags) => {
      await session.forEach(await targetsOf(session.brokers, url, flags), async (target) => {
        const findings = await doctor(target.broker, target.subscription, { signal });
        await terminal.report(flags.json, { ...identityOf(target), findings }, () => draw(labelOf(target), findings));
        if (findings.some(({ severity }) => severity === 'error')) session.endAs('checkFailed');
      });
    });
}
