import { type Broker, type NewMessage, PublishError, publish } from '@redeliver/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CommandContext } from '../context.ts';
import { readBody, withJsonLines } from '../files/input.ts';
import { jsonOption, type OutputFlags } from '../flags.ts';
import { configOption, openBroker, targetsOf, URL_ARGUMENT, usageError } from '../subscriptions.ts';
import { counted, formatCount } from '../terminal/text.ts';

interface Flags extends OutputFlags {
  readonly config?: string;
  readonly source?: string;
  readonly body?: string;
  readonly bodyFile?: string;
  readonly file?: string;
  readonly id?: string;
  readonly key?: string;
  readonly subject?: string;
  readonly header?: Record<string, string | string[]>;
}

interface Destination {
  readonly broker: Broker;
  readonly source: string;
}

const BATCH = { count: 1000, characters: 8 * 2 ** 20 };

function header(text: string, earlier: Flags['header'] = {}): Flags['header'] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('It must be name=value.');
  return { ...earlier, [name]: Object.hasOwn(earlier, name) ? [earlier[name] ?? [], value].flat() : value };
}

async function destinationOf({ brokers }: CommandContext, url: string | undefined, flags: Flags): Promise<Destination> {
  if (flags.config === undefined) {
    return {
      source: flags.source ?? usageError('Give --source, or --config.'),
      broker: await openBroker(brokers, url),
    };
  }
  const targets = await targetsOf(brokers, url, { config: flags.config, source: flags.source });
  const all = targets.map(({ broker, subscription }) => ({ broker, source: subscription.source }));
  const first = all[0] as Destination;
  if (all.every(({ broker, source }) => broker === first.broker && source === first.source)) return first;
  const choices = new Set(all.map(({ broker, source }) => `\n  ${broker.name} --source ${source}`));
  return usageError(`${flags.config} has several sources. Add one of:${[...choices].join('')}`);
}

/** The line is the body as it was written: parsing and writing it again would round its large numbers. */
function jsonBody(line: string): string {
  try {
    JSON.parse(line);
    return line;
  } catch (error) {
    throw new Error(`It is not JSON (${(error as Error).message}). For any other body, use --body-file.`);
  }
}

async function* batches(bodies: AsyncIterable<string>): AsyncGenerator<string[]> {
  let batch: string[] = [];
  let characters = 0;
  for await (const body of bodies) {
    characters += body.length;
    if (batch.push(body) < BATCH.count && characters < BATCH.characters) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

async function run(context: CommandContext, { broker, source }: Destination, flags: Flags): Promise<void> {
  const { terminal, signal } = context;
  const { id, key, subject, header: headers } = flags;
  let published = 0;
  const send = async (bodies: NewMessage['body'][]): Promise<void> => {
    const messages = bodies.map((body) => ({ id, key, subject, headers, body }));
    await publish(broker, source, messages).catch((error) => {
      if (error instanceof PublishError) published += bodies.length - error.failed.length;
      if (published > 0) terminal.log(`${counted(published, 'message')} had been published by then.`);
      throw error;
    });
    published += bodies.length;
  };

  if (flags.file === undefined) await send([flags.body ?? (await readBody(flags.bodyFile as string, signal))]);
  else {
    await withJsonLines(flags.file, jsonBody, signal, (bodies, total) =>
      terminal.progress(
        () => total,
        async (advance) => {
          for await (const batch of batches(bodies)) {
            if (signal.aborted) return;
            await send(batch);
            advance(published, `${formatCount(published)} published`);
          }
        },
      ),
    );
  }
  await terminal.report(
    flags.json,
    { broker: broker.name, source, published },
    () => `Published ${counted(published, 'message')} to ${source} on ${broker.name}.`,
  );
}

export function addPublish(program: Command, context: CommandContext): void {
  program
    .command('publish')
    .description('send messages to a source, for every group')
    .argument(...URL_ARGUMENT)
    .addOption(configOption())
    .option('-s, --source <name>', 'the queue, topic or exchange')
    .addOption(new Option('--body <text>', 'one message').conflicts(['bodyFile', 'file']))
    .addOption(new Option('--body-file <path>', "one message of a file's bytes; - is stdin").conflicts('file'))
    .addOption(new Option('-f, --file <path>', 'JSON Lines, each line a body; - is stdin').conflicts('id'))
    .option('--id <id>', 'its id')
    .option('--key <key>', 'its key')
    .option('--subject <subject>', 'its routing key or tag')
    .option('-H, --header <name=value>', 'a header (repeatable)', header)
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: Flags) => {
      if ((flags.body ?? flags.bodyFile ?? flags.file) === undefined) usageError('Give --body, --body-file or --file.');
      await run(context, await destinationOf(context, url, flags), flags);
    });
}
