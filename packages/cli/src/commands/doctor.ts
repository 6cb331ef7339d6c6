import { doctor, type Finding } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { identityOf, labelOf } from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { counted } from '../terminal/text.ts';
import { forEachSubscription } from './topology.ts';

function draw(label: string, findings: readonly Finding[]): string {
  if (findings.length === 0) return `${label} agrees with its plan.`;
  const lines = findings.map(({ severity, code, problem, fix }) => `${severity}: ${problem} (${code})\n  Fix: ${fix}`);
  return `${label}: ${counted(findings.length, 'finding')}\n${indent(lines.join('\n'))}`;
}

export function addDoctor(program: Command, context: CommandContext): void {
  const { terminal, signal } = context;
  const command = program.command('doctor').description('find what would lose messages or cut attempts short');
  forEachSubscription(command, context, async (target, flags) => {
    const findings = await doctor(target.broker, target.subscription, { signal });
    await terminal.report(flags.json, { ...identityOf(target), findings }, () => draw(labelOf(target), findings));
    if (findings.some(({ severity }) => severity === 'error')) context.recordExit('checkFailed');
    if (findings.some(({ code, notConfigured }) => code === 'NOT_CHECKED' && !notConfigured))
      context.recordExit('incomplete');
  });
}
