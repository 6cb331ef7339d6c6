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
import type { Ending } from './exit.ts';
import { Session } from './session.ts';

export interface MainOptions {
  /** Called with a driver's name before its broker is first used. */
  readonly prepare?: (driver: string) => Promise<void>;
}

const EXAMPLES = `
Examples:
  redeliver dlq summary amqp://localhost --source orders --group billing
  redeliver dlq redrive --config redeliver.config.js --code ECONNREFUSED --canary 10

Exit codes: 0 done, 1 failed, 2 bad input, 3 incomplete, 4 a check failed, 130 interrupted`;

function programOf(session: Session): Command {
  const program = new Command('redeliver')
    .description('Dead letters, provisioning and migration on SQS, RabbitMQ, Kafka, RocketMQ and Pulsar.')
    .version(createRequire(import.meta.url)('../package.json').version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ outputError: (text) => session.terminal.say(text.trimEnd()) })
    .exitOverride();
  const dlq = program
    .command('dlq')
    .description('look at dead letters, and redrive, repair, purge, export or import them');
  for (const add of [addSummary, addList, addShow, addRedrive, addRepair, addPurge, addExport, addImport, addRenew])
    add(dlq, session);
  for (const add of [addStatus, addRetries, addPlan, addProvision, addDoctor, addPublish, addMigrate, addConsole])
    add(program, session);
  return program;
}

/** npm passes on the signal that the terminal has already sent, so one Ctrl-C can arrive twice. */
const ECHO_MS = 500;

function stopOnSignals(session: Session): void {
  let firstAt = 0;
  const stop = (ending: Ending): void => {
    firstAt ||= performance.now();
    if (!session.signal.aborted) session.stop(ending);
    else if (performance.now() - firstAt > ECHO_MS) process.exit(session.exitCode);
  };
  process.on('SIGINT', () => stop('interrupted')).on('SIGTERM', () => stop('terminated'));
}

/** Runs the command line of this process, and ends the process: a config module may have left connections open. */
export async function main({ prepare }: MainOptions = {}): Promise<never> {
  // Eight lines about future releases of the AWS SDK would otherwise follow every run, and be mailed by cron.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const session = new Session(prepare);
  const { terminal } = session;
  stopOnSignals(session);
  try {
    await programOf(session).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) session.fail(error);
    else if (error.exitCode !== 0) session.endAs('badInput');
  }
  await session.brokers.close();
  await terminal.flush();
  if (terminal.failure) session.fail(terminal.failure, 'The output is incomplete: ');
  process.exit(session.exitCode);
}
