import { figure, type Row } from './report.ts';
import { WORKLOADS, type Workload } from './workloads.ts';

/** `noop100B` runs on one broker only. */
const COLUMNS: Workload[] = WORKLOADS.filter((workload) => workload !== 'noop100B');

const SERIES = [
  { key: 'ours', label: 'Redeliver', colour: '#1f6feb' },
  { key: 'bestPeer', label: 'Best peer', colour: '#d9822b' },
  { key: 'handTuned', label: 'Hand-tuned loop', colour: '#9aa4af' },
] as const;
const CELL = { width: 160, height: 62 };
const BAR = { length: 100, height: 14 };
const MARGIN = { left: 90, top: 70 };

const text = (x: number, y: number, words: string, more = ''): string =>
  `<text x="${x}" y="${y}"${more}>${words}</text>`;
const bar = (x: number, y: number, length: number, colour: string): string =>
  `<rect x="${x}" y="${y}" width="${length.toFixed(1)}" height="${BAR.height - 2}" fill="${colour}"/>`;

/** A grid of brokers and workloads. Each cell has a scale of its own, from zero. */
export function chart(rows: Row[]): string {
  const brokers = [...new Set(rows.map((row) => row.broker))];
  const left = (column: number): number => MARGIN.left + column * CELL.width;
  const top = (line: number): number => MARGIN.top + line * CELL.height;
  const cell = (row: Row): string[] => {
    const [x, y] = [left(COLUMNS.indexOf(row.workload)), top(brokers.indexOf(row.broker))];
    const most = Math.max(...SERIES.map(({ key }) => row[key]?.rate ?? 0));
    return SERIES.map(({ key, colour }, index) => {
      const [length, at] = [(BAR.length * (row[key]?.rate ?? 0)) / most, y + index * BAR.height];
      return (
        bar(x, at, length, colour) +
        text(Math.round(x + length + 4), at + 10, figure(row[key]?.rate), ' font-size="11"')
      );
    });
  };
  const [width, height, bold] = [left(COLUMNS.length), top(brokers.length), ' font-weight="bold"'];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<title>Messages a second, by broker and workload</title>',
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(10, 24, 'Messages a second (each cell has its own scale)'),
    ...SERIES.map(
      ({ label, colour }, index) => bar(left(index + 2), 14, 12, colour) + text(left(index + 2) + 18, 24, label),
    ),
    ...COLUMNS.map((workload, column) => text(left(column), MARGIN.top - 12, workload, bold)),
    ...brokers.map((broker, line) => text(10, top(line) + 24, broker, bold)),
    ...rows.filter((row) => row.workload !== 'noop100B').flatMap(cell),
    '</svg>\n',
  ].join('\n');
}
