import type { Race, Run } from './race.ts';
import { percentile, VARIABLE_ALLOWS, WORKLOADS, type Workload } from './workloads.ts';

/** One contender on one workload: the medians of the runs that count. */
interface Score {
  readonly name: string;
  readonly role: string;
  readonly rate: number;
  /** Half the distance between the slowest run and the fastest, as a share of `rate`. */
  readonly spread: number;
  readonly cpuUs: number;
  readonly calls: number;
  readonly faults: string[];
}

export interface Row {
  readonly broker: string;
  readonly workload: Workload;
  readonly ours: Score | undefined;
  readonly bestPeer: Score | undefined;
  readonly handTuned: Score | undefined;
  readonly scores: Score[];
}

function scoreOf(runs: Run[]): Score {
  const good = runs.filter((run) => !run.fault);
  const of = (key: 'rate' | 'cpuUs' | 'calls', share = 0.5): number =>
    percentile(
      good.map((run) => run[key] ?? Number.NaN),
      share,
    );
  const { contender: name, role } = runs[0] as Run;
  const spread = (of('rate', 1) - of('rate', 0)) / 2 / of('rate');
  const faults = runs.flatMap((run) => run.fault ?? []);
  return { name, role, rate: of('rate'), spread, cpuUs: of('cpuUs'), calls: of('calls'), faults };
}

export function rowsOf({ broker, runs }: Race): Row[] {
  return WORKLOADS.flatMap((workload) => {
    const its = runs.filter((run) => run.workload === workload);
    const names = [...new Set(its.map((run) => run.contender))];
    const scores = names.map((name) => scoreOf(its.filter((run) => run.contender === name)));
    const best = (role: string) =>
      scores.filter((each) => each.role === role && each.rate > 0).sort((a, b) => b.rate - a.rate)[0];
    const row = { broker, workload, ours: best('ours'), bestPeer: best('peer'), handTuned: best('hand-tuned'), scores };
    return scores.length > 0 ? [row] : [];
  });
}

/** A row of results.json, in messages a second. */
export function toResult({ broker, workload, ours, bestPeer, handTuned }: Row): object {
  const rate = (score: Score | undefined) => (score ? Math.round(score.rate) : null);
  return { broker, workload, ours: rate(ours), bestPeer: rate(bestPeer), handTuned: rate(handTuned) };
}

export const figure = (value: number | undefined, digits = 0): string =>
  Number.isFinite(value)
    ? (value as number).toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })
    : '-';

const shown = (score: Score | undefined): string =>
  score ? `${figure(score.rate)} ±${figure(100 * score.spread)}%` : '-';

/** Markdown, padded so that it also reads well in a terminal. */
export function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]) =>
    `| ${widths.map((width, column) => (cells[column] ?? '').padEnd(width)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

function mainTable(rows: Row[]): string {
  const head = ['Broker', 'Workload', 'Redeliver', 'Best peer', 'Hand-tuned', 'To peer', 'Of hand-tuned', 'CPU µs'];
  const cells = ({ broker, workload, ours, bestPeer, handTuned }: Row): string[] => [
    broker,
    workload,
    shown(ours),
    `${shown(bestPeer)} ${bestPeer?.name ?? ''}`,
    shown(handTuned),
    `${figure(Number(ours?.rate) / Number(bestPeer?.rate), 2)}x`,
    `${figure((100 * Number(ours?.rate)) / Number(handTuned?.rate))}%`,
    [ours, bestPeer, handTuned].map((score) => figure(score?.cpuUs)).join(' / '),
  ];
  return table(head, rows.map(cells));
}

/** Every contender's row, with one figure for each workload. */
function byContender(rows: Row[], cell: (score: Score) => string, wanted: (score: Score) => boolean): string {
  const brokers = [...new Set(rows.map((row) => row.broker))];
  const lines = brokers.flatMap((broker) => {
    const its = rows.filter((row) => row.broker === broker);
    const names = new Set(its.flatMap((row) => row.scores.filter(wanted).map((score) => score.name)));
    const at = (name: string, workload: Workload): string => {
      const score = its.find((row) => row.workload === workload)?.scores.find((each) => each.name === name);
      return score ? cell(score) : '';
    };
    return [...names].map((name) => [broker, name, ...WORKLOADS.map((workload) => at(name, workload))]);
  });
  return table(['Broker', 'Contender', ...WORKLOADS], lines);
}

function easeTable(races: Race[]): string {
  const cells = (race: Race): string[] => {
    const variable = rowsOf(race).find((row) => row.workload === 'variable')?.ours?.rate;
    const share = `${figure((100 * Number(variable)) / VARIABLE_ALLOWS)}%`;
    return [
      race.broker,
      share,
      figure(race.latenessMs?.least, 1),
      figure(race.latenessMs?.p99),
      figure(race.idlePolls),
    ];
  };
  const head = ['Broker', 'Of what `variable` allows', 'Earliest retry, ms late', 'p99, ms late', 'Polls when idle'];
  return table(head, races.map(cells));
}

export function report(races: Race[]): string {
  const rows = races.flatMap(rowsOf);
  const faults = rows.flatMap(({ broker, workload, scores }) =>
    scores.flatMap(({ name, faults }) =>
      faults.map((fault) => `Not counted: ${broker} ${workload}, ${name}: ${fault}.`),
    ),
  );
  return [
    `Messages a second:\n\n${mainTable(rows)}`,
    `Each peer, and other modes:\n\n${byContender(rows, shown, ({ role }) => role !== 'ours' && role !== 'hand-tuned')}`,
    rows.some(({ broker }) => broker === 'sqs') &&
      `Calls a message:\n\n${byContender(
        rows,
        ({ calls }) => figure(calls, 3),
        ({ calls }) => calls > 0,
      )}`,
    easeTable(races),
    faults.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
