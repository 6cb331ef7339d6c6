import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { addConsole } from './commands/console.ts';
import { addDoctor } from './commands/doctor.ts';
import { addExport } from './commands/export.ts';
import { addImport } from './commands/import.ts';
import { addList } from './commands/list.ts';
import { addMigrate } from './commands/migrate.ts';
import { addPlan } from './commands/plan.ts';
import { addProvision } from './commands/provision.ts';
import { addPublish } from './commands/publish.ts';
import { addPurge } from './commands/purge.ts';
import { addRedrive } from './commands/redrive.ts';
import { addRenew } from './commands/renew.ts';
import { addRepair } from './commands/repair.ts';
import { addRetries } from './commands/retries.ts';
import { addShow } from './commands/show.ts';
import { addStatus } from './commands/status.ts';
import { addSummary } from './commands/summary.ts';
import { CommandContext } from './context.ts';
import type { ExitReason } from './exit.ts';

export interface MainOptions {
  /** Called with a driver's name before its broker is first used. */
  readonly prepare?: (driver: string) => Promise<void>;
}

const EXAMPLES = `
Examples:
  redeliver dlq summary amqp://localhost --source orders --group billing
  redeliver dlq redrive --config redeliver.config.js --code ECONNREFUSED --canary 10

Exit codes: 0 done, 1 failed, 2 bad input, 3 incomplete, 4 a check failed, 130 interrupted`;

function programOf(context: CommandContext): Command {
  const program = new Command('redeliver')
    .description('Dead letters, provisioning and migration on SQS, RabbitMQ, Kafka, RocketMQ and Pulsar.')
    .version(createRequire(import.meta.url)('../package.json').version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ outputError: (text) => context.terminal.log(text.trimEnd()) })
    .exitOverride();
  const dlq = program
    .command('dlq')
    .description('look at dead letters, and redrive, repair, purge, export or import them');
  for (const add of [addSummary, addList, addShow, addRedrive, addRepair, addPurge, addExport, addImport, addRenew])
    add(dlq, context);
  for (const add of [addStatus, addRetries, addPlan, addProvision, addDoctor, addPublish, addMigrate, addConsole])
    add(program, context);
  return program;
}

/** npm passes on the signal that the terminal has already sent, so one Ctrl-C can arrive twice. */
const DUPLICATE_SIGNAL_MS = 500;

function stopOnSignals(context: CommandContext): void {
  let firstAt = 0;
  const stop = (reason: ExitReason): void => {
    firstAt ||= performance.now();
    if (!context.signal.aborted) context.stop(reason);
    else if (performance.now() - firstAt > DUPLICATE_SIGNAL_MS) process.exit(context.exitCode);
  };
  process.on('SIGINT', () => stop('interrupted')).on('SIGTERM', () => stop('terminated'));
}

/** Runs the command line of this process, and ends the process: a config module may have left connections open. */
export async function main({ prepare }: MainOptions = {}): Promise<never> {
  // On Node 20 the AWS SDK prints an eight-line end-of-support notice at every run, which cron would mail.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const context = new CommandContext(prepare);
  const { terminal } = context;
  stopOnSignals(context);
  try {
    await programOf(context).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) context.fail(error);
    else if (error.exitCode !== 0) context.recordExit('badInput');
  }
  await context.brokers.close();
  await terminal.flush();
  if (terminal.failure) context.fail(terminal.failure, 'The output is incomplete: ');
  process.exit(context.exitCode);
}
