import { doctor, type Finding } from '@redeliver/core';
import type { Command } from 'commander';
import type { Session } from '../session.ts';
import { identityOf, labelOf } from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { counted } from '../terminal/text.ts';
import { onEachTopology } from './topology.ts';

function draw(label: string, findings: readonly Finding[]): string {
  if (findings.length === 0) return `${label} agrees with its plan.`;
  const lines = findings.map(({ severity, code, problem, fix }) => `${severity}: ${problem} (${code})\n  Fix: ${fix}`);
  return `${label}: ${counted(findings.length, 'finding')}\n${indent(lines.join('\n'))}`;
}

export function addDoctor(program: Command, session: Session): void {
  const { terminal, signal } = session;
  const command = program.command('doctor').description('find what would lose messages or cut attempts short');
  onEachTopology(command, session, async (target, flags) => {
    const findings = await doctor(target.broker, target.subscription, { signal });
    await terminal.report(flags.json, { ...identityOf(target), findings }, () => draw(labelOf(target), findings));
    if (findings.some(({ severity }) => severity === 'error')) session.endAs('checkFailed');
    if (findings.some(({ code, notConfigured }) => code === 'NOT_CHECKED' && !notConfigured))
      session.endAs('incomplete');
  });
}
