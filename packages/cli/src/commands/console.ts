import { once } from 'node:events';
import type { Command } from 'commander';
import { wholeNumber } from '../flags.ts';
import type { Session } from '../session.ts';
import { type SubscriptionFlags, targetsOf, URL_ARGUMENT, withSubscription } from '../subscriptions.ts';

interface ConsoleFlags extends SubscriptionFlags {
  readonly port?: number;
  readonly readOnly?: boolean;
}

export function addConsole(program: Command, session: Session): void {
  const { terminal, signal } = session;
  const command = program.command('console').description('serve a web console for dead letters, on this machine only');
  withSubscription(command.argument(...URL_ARGUMENT), { policy: true })
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', wholeNumber)
    .option('--read-only', 'refuse to redrive, edit or purge')
    .action(async (url: string | undefined, flags: ConsoleFlags) => {
      const targets = await targetsOf(session.brokers, url, flags);
      const subscriptions = targets.map(({ broker, subscription }) => ({ ...subscription, broker }));
      // Imported here, so that other commands start without it.
      const { serveConsole } = await import('@redeliver/console');
      await using running = await serveConsole({
        subscriptions,
        port: flags.port,
        readOnly: flags.readOnly,
        // The link's token is the only login, so the user is whoever was given that.
        user: () => process.env.USER ?? process.env.USERNAME,
        onAction: (action) => terminal.print(JSON.stringify(action)),
      });
      terminal.say(
        'The console is at this link, which holds its token. Each action is printed below it. Ctrl-C stops it.',
      );
      await terminal.print(running.link);
      if (!signal.aborted) await once(signal, 'abort');
    });
}
