import { isDeepStrictEqual, parseArgs } from 'node:util';
import { brokerNames } from '@redeliver/brokers';
import type { Broker } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import colors from 'picocolors';
import { obtainBroker } from '../brokers/obtain.ts';
import { showConsole } from './console.ts';
import { playStory, type Tell } from './story.ts';

const LOOKS = { step: ['bold', ''], ok: ['green', '  ✓ '], retry: ['yellow', '  ↻ '], dead: ['red', '  ✗ '] } as const;

function narrator(): Tell {
  let startedAt: number | undefined;
  return (kind, text) => {
    startedAt ??= Date.now();
    const [style, mark] = LOOKS[kind];
    console.log(
      colors.dim(`${((Date.now() - startedAt) / 1000).toFixed(1).padStart(6)} s `),
      colors[style](mark + text),
    );
  };
}

async function withBroker<T>(name: string, use: (broker: Broker) => Promise<T>): Promise<T> {
  await using server = name === 'memory' ? undefined : await obtainBroker(name);
  await using broker: Broker = server ? (await import(`@redeliver/${name}`))[name](server.url) : memory();
  return await use(broker);
}

async function play(name: string): Promise<string[]> {
  console.log(`\n${colors.underline(name)}`);
  const outcome = await withBroker(name, (broker) => playStory(broker, narrator()));
  console.log(`\nOutcome on ${name}:\n${outcome.map((line) => `  ${line}`).join('\n')}`);
  return outcome;
}

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { console: { type: 'boolean' } } });
  const choices = ['memory', ...brokerNames, 'all'];
  const unknown = positionals.find((name) => !choices.includes(name));
  if (unknown) throw new Error(`There is no broker "${unknown}". Choose from ${choices.join(', ')}.`);

  const names = positionals.includes('all') ? brokerNames : positionals.length > 0 ? positionals : ['memory'];
  if (values.console) {
    if (names.length > 1) throw new Error('With --console, choose one broker.');
    return withBroker(names[0] as string, showConsole);
  }
  const outcomes: string[][] = [];
  for (const name of names) outcomes.push(await play(name));
  if (!outcomes.every((outcome) => isDeepStrictEqual(outcome, outcomes[0]))) throw new Error('The outcomes differ.');
  if (names.length > 1) console.log(`\nThe same outcome on ${names.join(', ')}.`);
}

// A notice about future releases of the AWS SDK would land in the middle of the timeline.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
