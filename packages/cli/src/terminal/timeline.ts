import type { Timeline } from '@redeliver/core';
import { formatMs } from '@redeliver/core/internal';
import { indent, table } from './table.ts';
import { counted } from './text.ts';

const WIDTH = 40;
const WAITS_SHOWN = 19;

const range = (minMs: number, maxMs: number): string => [...new Set([minMs, maxMs].map(formatMs))].join(' to ');

/** A row for each attempt, with its wait drawn to scale after the one before. */
export function drawTimeline({ schedule, attempts, waits, worstMs }: Timeline): string {
  const shown = waits.slice(0, WAITS_SHOWN);
  const spanMs = shown.reduce((sum, wait) => sum + wait.minMs, 0);
  const column = (ms: number): number => (spanMs === 0 ? 0 : Math.round((ms / spanMs) * WIDTH));
  let earliestMs = 0;
  let latestMs = 0;
  const rows = shown.map(({ attempt, minMs, maxMs }) => {
    const from = column(earliestMs);
    earliestMs += minMs;
    latestMs += maxMs;
    const bar = `${' '.repeat(from)}${'─'.repeat(column(earliestMs) - from)}●`;
    return [attempt, range(minMs, maxMs), range(earliestMs, latestMs), bar];
  });
  const allowed = Number.isFinite(attempts) ? counted(attempts, 'attempt') : 'unlimited attempts';
  const end = Number.isFinite(worstMs)
    ? `a dead letter within ${formatMs(worstMs)} of the first failure`
    : 'never a dead letter';
  return [
    `Retry timeline (${schedule}): ${allowed}, ${end}`,
    indent(table([['ATTEMPT', 'WAITS', 'STARTS AFTER', ''], [1, '', '', '●'], ...rows])),
    ...(attempts > rows.length + 1 ? ['  and so on'] : []),
  ].join('\n');
}
