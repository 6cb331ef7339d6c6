import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { brokerName, brokerNames } from '@redeliver/brokers';
import { download } from '@redeliver/brokers/internal';
import { obtainBroker } from '../brokers/obtain.ts';
import { chart } from './chart.ts';
import { coreAlone } from './core-alone.ts';
import { CLUSTERED, startFarCluster } from './far-cluster.ts';
import { features } from './features.ts';
import { type Options, type Race, race } from './race.ts';
import { figure, report, rowsOf, table, toResult } from './report.ts';
import { scaling } from './scaling.ts';
import { width } from './width.ts';
import { WORKLOADS } from './workloads.ts';

/** Each times Redeliver alone, and gives one column of a table for each broker. */
const SURVEYS = { width, features, scaling };

const USAGE = `Usage: npm run bench -- [${brokerNames.join(' ')}] [options]
  --workloads a,b   some of ${WORKLOADS.join(', ')}
  --contenders x    those whose name matches this regular expression
  --repetitions n   default 5
  --scale n         multiplies the messages in a run, default 1
  --cluster         compares on clusters that are 2 ms away
  --width           times Redeliver alone at other sizes and settings
  --features        times each feature on a small and a large input
  --scaling         times 1, 2, 4 and 8 consumer processes with a slow handler`;

interface Command extends Omit<Options, 'node'> {
  readonly brokers: readonly string[];
  readonly cluster: boolean;
  readonly survey: keyof typeof SURVEYS | undefined;
}

function parse(): Command {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      workloads: { type: 'string', default: WORKLOADS.join() },
      contenders: { type: 'string', default: '' },
      repetitions: { type: 'string', default: '5' },
      scale: { type: 'string', default: '1' },
      cluster: { type: 'boolean', default: false },
      width: { type: 'boolean' },
      features: { type: 'boolean' },
      scaling: { type: 'boolean' },
    },
  });
  const wanted = values.workloads.split(',');
  const workloads = WORKLOADS.filter((name) => wanted.includes(name));
  if (workloads.length < new Set(wanted).size) throw new Error(`--workloads has an unknown name: ${values.workloads}`);
  const [repetitions, scale] = [Number(values.repetitions), Number(values.scale)];
  if (!(Number.isInteger(repetitions) && repetitions > 0))
    throw new Error(`--repetitions cannot be ${values.repetitions}`);
  if (!(scale > 0 && Number.isFinite(scale))) throw new Error(`--scale cannot be ${values.scale}`);
  const { cluster } = values;
  const all = cluster ? CLUSTERED : brokerNames;
  const brokers = positionals.length === 0 || positionals[0] === 'all' ? all : positionals.map(brokerName);
  if (cluster && brokers.includes('sqs'))
    throw new Error('SQS has no cluster. Its single broker is already 10 ms away.');
  const survey = (Object.keys(SURVEYS) as (keyof typeof SURVEYS)[]).find((name) => values[name]);
  return { brokers, workloads, repetitions, scale, contenders: new RegExp(values.contenders, 'i'), cluster, survey };
}

/** One broker is up at a time, and one that fails does not stop the rest. */
async function onEach(
  { brokers, cluster }: Command,
  task: (name: string, url: string) => Promise<void>,
): Promise<void> {
  for (const name of brokers) {
    try {
      await using broker = await (cluster ? startFarCluster : obtainBroker)(name);
      await task(name, broker.url);
    } catch (error) {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    }
  }
}

const save = ({ cluster }: Command, name: string, text: string): Promise<void> =>
  writeFile(`.bench/${cluster ? 'cluster-' : ''}${name}`, text);
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

async function compare(command: Command): Promise<string> {
  // The fastest peers need a newer Node than Redeliver does.
  const node = join(await download('node-24', { conda: ['nodejs=24'] }), 'env/bin/node');
  const coreUs = figure(await coreAlone(command.repetitions), 2);
  const races: Race[] = [];
  const text = (): string => `${report(races)}\n\nCore alone, on the memory driver: ${coreUs} µs a message.\n`;
  await onEach(command, async (name, url) => {
    races.push(await race(name, url, { ...command, node }));
    const rows = races.flatMap(rowsOf);
    await save(command, 'results.json', json(rows.map(toResult)));
    await save(command, 'runs.json', json(races));
    await save(command, 'results.md', text());
    await save(command, 'performance.svg', chart(rows));
    if (rows.some((row) => row.scores.some(({ role, faults }) => role === 'ours' && faults.length > 0)))
      process.exitCode = 1;
  });
  return text();
}

async function survey(command: Command, kind: keyof typeof SURVEYS): Promise<string> {
  const columns = new Map<string, Map<string, string>>();
  let text = '';
  await onEach(command, async (name, url) => {
    const figures = await SURVEYS[kind](name, url, command.scale);
    columns.set(name, figures);
    const row = (label: string) => [label, ...[...columns.values()].map((column) => column.get(label) ?? '')];
    text = table(['', ...columns.keys()], [...figures.keys()].map(row));
    await save(command, `${kind}.md`, `${text}\n`);
  });
  return text;
}

let command: Command;
try {
  command = parse();
} catch (error) {
  console.error(`${(error as Error).message}\n\n${USAGE}`);
  process.exit(2);
}
await mkdir('.bench', { recursive: true });
console.log(await (command.survey ? survey(command, command.survey) : compare(command)));
