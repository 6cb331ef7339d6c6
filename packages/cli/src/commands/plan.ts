import { type Mechanism, type Plan, plan } from '@redeliver/core';
import { formatMs } from '@redeliver/core/internal';
import { type Command, Option } from 'commander';
import type { CommandContext } from '../context.ts';
import { jsonOption, type OutputFlags } from '../flags.ts';
import {
  labelOf,
  type SubscriptionFlags,
  subscriptionCommand,
  targetOf,
  targetsOf,
  usageError,
} from '../subscriptions.ts';
import { indent, table } from '../terminal/table.ts';
import { formatCount } from '../terminal/text.ts';
import { drawTimeline } from '../terminal/timeline.ts';

export function drawResources({ resources }: Plan, { settings = false } = {}): string {
  const rows = table(
    resources.map(({ role, kind, name, adopted }) => [role, kind, adopted ? `${name} (adopted)` : name]),
  );
  if (!settings) return rows;
  const settingsOf = (index: number): string[] =>
    Object.entries(resources[index]?.settings ?? {}).map(([name, value]) => `${name}=${value}`);
  return rows
    .split('\n')
    .flatMap((row, index) => [row, indent(indent(settingsOf(index).join(' ')))])
    .filter(Boolean)
    .join('\n');
}

function draw(label: string, planned: Plan): string {
  const { limits, permissions, ordering } = planned;
  const mechanism = (name: string, { support, how }: Mechanism): string[] => [name, support, how];
  const sections = {
    Resources: drawResources(planned, { settings: true }),
    Mechanisms: table([
      mechanism('Retry', planned.retry),
      mechanism('Backoff', planned.backoff),
      mechanism('Dead letters', planned.deadLetters),
      mechanism('Crash isolation', planned.crashIsolation),
      ...(planned.ordered ? [mechanism('Ordering', ordering)] : []),
    ]),
    Limits: table([
      ['Retry lateness, at p99', formatMs(planned.latenessMs)],
      ['Longest wait', formatMs(limits.waitMs)],
      ['Dead letters are kept', formatMs(limits.retentionMs)],
      ['Largest message, in bytes', formatCount(limits.messageBytes)],
      ['Native headers', formatCount(limits.headers)],
      ...(planned.ordered ? [['A waiting key blocks', ordering.blocks]] : []),
    ]),
    'Permissions to consume': permissions.consume.join('\n'),
    'Permissions to provision': permissions.provision.join('\n'),
    Notes: planned.notes.join('\n'),
    'With --format': Object.keys(planned.formats ?? {}).join(', '),
  };
  const filled = Object.entries(sections).flatMap(([title, text]) => (text ? `${title}\n${indent(text)}` : []));
  return `${[label, ...planned.timelines.map(drawTimeline), ...filled].join('\n\n')}\n`;
}

function inFormat({ broker, formats = {} }: Plan, name: string): string {
  const write = Object.hasOwn(formats, name) ? formats[name] : undefined;
  if (write) return write().trimEnd();
  return usageError(`${broker} has no format "${name}". It has ${Object.keys(formats).join(', ') || 'none'}.`);
}

export function addPlan(program: Command, context: CommandContext): void {
  const { terminal, brokers } = context;
  subscriptionCommand(program, 'plan', 'show the retry timeline and what it needs, without connecting', {
    policy: true,
  })
    .addOption(
      new Option('--format <name>', 'print the resources for another tool, such as terraform').conflicts('json'),
    )
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags & { format?: string }) => {
      if (flags.format !== undefined) {
        const { broker, subscription } = await targetOf(brokers, url, flags);
        return terminal.print(inFormat(plan(broker, subscription), flags.format));
      }
      await context.forEach(await targetsOf(brokers, url, flags), async (target) => {
        const planned = plan(target.broker, target.subscription);
        const formats = Object.keys(planned.formats ?? {});
        await terminal.report(flags.json, { ...planned, formats }, () => draw(labelOf(target), planned));
      });
    });
}
