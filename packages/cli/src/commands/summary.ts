import type { Summary } from '@redeliver/core';
import { formatMs, toMs } from '@redeliver/core/internal';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption, wholeNumber } from '../flags.ts';
import { identityOf, labelOf, targetsOf } from '../subscriptions.ts';
import { indent, table } from '../terminal/table.ts';
import { counted, formatAge, formatCount, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf, readWithProgress } from './letters.ts';

const GROUPS_SHOWN = 50;

function draw(label: string, { total, oldestAgeMs, groups, partial }: Summary): string {
  const headline = `${label}: ${partial ? 'at least ' : ''}${counted(total, 'dead letter')}`;
  if (total === 0) return headline;
  const rows = groups
    .slice(0, GROUPS_SHOWN)
    .map(({ count, oldestAgeMs, reason, name = '-', code = '-', pattern }) => [
      count,
      formatAge(oldestAgeMs),
      reason,
      oneLine(name, 60),
      oneLine(String(code), 60),
      oneLine(pattern, 100),
    ]);
  const hidden = groups.length - rows.length;
  return [
    oldestAgeMs === undefined ? headline : `${headline}, the oldest ${formatAge(oldestAgeMs)} old`,
    indent(table([['COUNT', 'OLDEST', 'REASON', 'NAME', 'CODE', 'MESSAGE'], ...rows])),
    ...(hidden > 0 ? [`  and ${counted(hidden, 'smaller group')}, which --json lists`] : []),
  ].join('\n');
}

export function addSummary(dlq: Command, context: CommandContext): void {
  const { terminal } = context;
  lettersCommand(dlq, 'summary', 'count dead letters by reason and error')
    .addOption(jsonOption())
    .option('--max <n>', 'exit with 4 if a subscription has more than this many', wholeNumber)
    .option('--max-age <duration>', 'exit with 4 if a letter is older than this')
    .action(async (url: string | undefined, flags: LetterFlags & { max?: number; maxAge?: string }) => {
      const { max = Number.POSITIVE_INFINITY } = flags;
      const maxAgeMs = flags.maxAge === undefined ? undefined : toMs('--max-age', flags.maxAge);
      await context.forEach(await targetsOf(context.brokers, url, flags), async (target) => {
        const summary = await readWithProgress(context, target, (options) =>
          lettersOf(target).summary({ ...selectionOf(flags), ...options }),
        );
        const label = labelOf(target);
        await terminal.report(flags.json, { ...identityOf(target), ...summary }, () => draw(label, summary));
        context.reportPartial(summary.partial);
        if (summary.total > max)
          context.recordExit('checkFailed', `${label} is over the maximum of ${formatCount(max)}.`);
        // The letters beyond the limit were not read, and might have failed a check.
        if (summary.total === flags.limit && (flags.max ?? maxAgeMs) !== undefined) {
          context.recordExit(
            'incomplete',
            `${label}: --limit stopped the check after ${counted(summary.total, 'letter')}.`,
          );
        }
        if (maxAgeMs === undefined) return;
        if ((summary.oldestAgeMs ?? 0) > maxAgeMs) {
          context.recordExit('checkFailed', `${label} has a letter that is older than ${formatMs(maxAgeMs)}.`);
        } else if (summary.undated) {
          context.recordExit('incomplete', `${label} has ${counted(summary.undated, 'letter')} of unknown age.`);
        }
      });
    });
}
