import { mkdir, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { brokerName, brokerNames } from '@redeliver/brokers';
import { obtainBroker } from '../brokers/obtain.ts';
import { chart } from './chart.ts';
import { coreAlone } from './core-alone.ts';
import { type Options, type Race, race } from './race.ts';
import { report, rowsOf, table, toResult } from './report.ts';
import { width } from './width.ts';
import { WORKLOADS } from './workloads.ts';

const USAGE = `Usage: npm run bench -- [${brokerNames.join(' ')}] [options]
  --workloads a,b   some of ${WORKLOADS.join(', ')}
  --contenders x    those whose name matches this regular expression
  --repetitions n   default 5
  --scale n         multiplies the messages in a run, default 1
  --width           times Redeliver alone at other sizes and settings`;

function parse(): Options & { brokers: string[]; width: boolean } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      workloads: { type: 'string', default: WORKLOADS.join() },
      contenders: { type: 'string', default: '' },
      repetitions: { type: 'string', default: '5' },
      scale: { type: 'string', default: '1' },
      width: { type: 'boolean', default: false },
    },
  });
  const wanted = values.workloads.split(',');
  const workloads = WORKLOADS.filter((name) => wanted.includes(name));
  if (workloads.length < new Set(wanted).size) throw new Error(`--workloads has an unknown name: ${values.workloads}`);
  const [repetitions, scale] = [Number(values.repetitions), Number(values.scale)];
  if (!(Number.isInteger(repetitions) && repetitions > 0))
    throw new Error(`--repetitions cannot be ${values.repetitions}`);
  if (!(scale > 0 && Number.isFinite(scale))) throw new Error(`--scale cannot be ${values.scale}`);
  const brokers = positionals.length === 0 || positionals[0] === 'all' ? [...brokerNames] : positionals.map(brokerName);
  return {
    brokers,
    workloads,
    repetitions,
    scale,
    contenders: new RegExp(values.contenders, 'i'),
    width: values.width,
  };
}

/** One broker is up at a time, and one that fails does not stop the rest. */
async function onEach(names: string[], task: (name: string, url: string) => Promise<void>): Promise<void> {
  for (const name of names) {
    try {
      await using broker = await obtainBroker(name);
      await task(name, broker.url);
    } catch (error) {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    }
  }
}

const save = (name: string, text: string): Promise<void> => writeFile(`.bench/${name}`, text);
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

async function compare(options: Options & { brokers: string[] }): Promise<string> {
  const coreUs = await coreAlone(options.repetitions);
  const races: Race[] = [];
  await onEach(options.brokers, async (name, url) => {
    races.push(await race(name, url, options));
    const rows = races.flatMap(rowsOf);
    await save('results.json', json(rows.map(toResult)));
    await save('runs.json', json(races));
    await save('results.md', `${report(races, coreUs)}\n`);
    await save('performance.svg', chart(rows));
    if (rows.some((row) => row.scores.some(({ role, faults }) => role === 'ours' && faults.length > 0)))
      process.exitCode = 1;
  });
  return report(races, coreUs);
}

async function widen({ brokers, scale }: Options & { brokers: string[] }): Promise<string> {
  const columns = new Map<string, Map<string, string>>();
  let text = '';
  await onEach(brokers, async (name, url) => {
    const figures = await width(name, url, scale);
    columns.set(name, figures);
    const row = (label: string) => [label, ...[...columns.values()].map((column) => column.get(label) ?? '')];
    text = table(['', ...columns.keys()], [...figures.keys()].map(row));
    await save('width.md', `${text}\n`);
  });
  return text;
}

let options: ReturnType<typeof parse>;
try {
  options = parse();
} catch (error) {
  console.error(`${(error as Error).message}\n\n${USAGE}`);
  process.exit(2);
}
await mkdir('.bench', { recursive: true });
console.log(await (options.width ? widen : compare)(options));
