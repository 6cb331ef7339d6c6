import { type Status, status } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { jsonOption, type OutputFlags } from '../flags.ts';
import { identityOf, labelOf, type SubscriptionFlags, subscriptionCommand, targetsOf } from '../subscriptions.ts';
import { table } from '../terminal/table.ts';
import { atLeast, formatAge, formatCount } from '../terminal/text.ts';

const HEADING = ['SUBSCRIPTION', 'BACKLOG', 'WAITING', 'DEAD', 'OLDEST', 'CONSUMERS'];

function cellsOf(found: Status): string[] {
  const { partial, approximate, oldestAgeMs, consumers } = found;
  const figure = (name: 'backlog' | 'waiting' | 'deadLetters', isEstimate: boolean): string =>
    partial[name] ? atLeast(found[name]) : `${isEstimate ? 'about ' : ''}${formatCount(found[name])}`;
  const unsure = oldestAgeMs === undefined ? 'unknown' : `${formatAge(oldestAgeMs)} or more`;
  return [
    figure('backlog', approximate),
    figure('waiting', approximate),
    figure('deadLetters', approximate && partial.oldestAgeMs !== undefined),
    partial.oldestAgeMs ? unsure : formatAge(oldestAgeMs),
    consumers === undefined ? 'unknown' : formatCount(consumers),
  ];
}

export function addStatus(program: Command, context: CommandContext): void {
  const { terminal, signal } = context;
  subscriptionCommand(program, 'status', 'backlog, waiting retries, dead letters and consumers')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: SubscriptionFlags & OutputFlags) => {
      const targets = await targetsOf(context.brokers, url, flags);
      // A subscription that cannot be read keeps its row, with `unknown` in each column.
      const rows = new Map(targets.map((target) => [target, [labelOf(target), ...HEADING.slice(1).fill('unknown')]]));
      const caveats: string[] = [];
      await context.forEach(targets, async (target) => {
        const found = await status(target.broker, target.subscription, { signal });
        const { oldestAgeMs = null, consumers = null } = found;
        if (flags.json)
          await terminal.print(JSON.stringify({ ...identityOf(target), ...found, oldestAgeMs, consumers }));
        rows.set(target, [labelOf(target), ...cellsOf(found)]);
        for (const why of new Set(Object.values(found.partial))) if (why) caveats.push(`${labelOf(target)}: ${why}`);
      });
      if (flags.json) return;
      await terminal.print(table([HEADING, ...rows.values()]));
      for (const caveat of caveats) terminal.log(caveat);
    });
}
