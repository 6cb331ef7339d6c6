import Table from 'cli-table3';
import { formatCount, oneLine } from './text.ts';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const chars = { ...Object.fromEntries(BORDERS.split(' ').map((part) => [part, ''])), middle: '  ' };
const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 };

/** Columns without borders, so that a row can be copied or piped. A column of numbers is aligned right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const colAligns = rows.at(-1)?.map((cell) => (typeof cell === 'number' ? 'right' : 'left'));
  const drawn = new Table({ chars, style, colAligns });
  drawn.push(...rows.map((row) => row.map((cell) => (typeof cell === 'number' ? formatCount(cell) : oneLine(cell)))));
  return drawn
    .toString()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
}

const WIDEST_COLUMN = 64;

/** Formats rows that are printed as they arrive, so a column widens when a wider cell comes. The first row includes the heading. */
export function rowWriter(
  heading: readonly string[],
  minWidths: readonly number[] = [],
): (cells: readonly string[]) => string {
  const widths = heading.slice(0, -1).map(({ length }, column) => Math.max(length, minWidths[column] ?? 0));
  const row = (cells: readonly string[]): string =>
    cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  let first = true;
  return (cells) => {
    for (const [column, width] of widths.entries())
      widths[column] = Math.max(width, Math.min(cells[column]?.length ?? 0, WIDEST_COLUMN));
    const text = first ? `${row(heading)}\n${row(cells)}` : row(cells);
    first = false;
    return text;
  };
}

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');
