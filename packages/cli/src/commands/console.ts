import { once } from 'node:events';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { wholeNumber } from '../flags.ts';
import { type SubscriptionFlags, subscriptionCommand, targetsOf } from '../subscriptions.ts';

interface ConsoleFlags extends SubscriptionFlags {
  readonly port?: number;
  readonly readOnly?: boolean;
}

export function addConsole(program: Command, context: CommandContext): void {
  const { terminal, signal } = context;
  subscriptionCommand(program, 'console', 'serve a web console for dead letters, on this machine only', {
    policy: true,
  })
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', wholeNumber)
    .option('--read-only', 'refuse every change to dead letters and retries')
    .action(async (url: string | undefined, flags: ConsoleFlags) => {
      const targets = await targetsOf(context.brokers, url, flags);
      const subscriptions = targets.map(({ broker, subscription }) => ({ ...subscription, broker }));
      // Imported here, so that other commands start without it.
      const { serveConsole } = await import('@redeliver/console');
      await using running = await serveConsole({
        subscriptions,
        port: flags.port,
        readOnly: flags.readOnly,
        // There is no login but the link's token, so actions are put down to whoever started the command.
        user: () => process.env.USER ?? process.env.USERNAME,
        onAction: (action) => terminal.print(JSON.stringify(action)),
      });
      terminal.log(
        'The console is at this link, which holds its token. Each action is printed below it. Ctrl-C stops it.',
      );
      await terminal.print(running.link);
      if (!signal.aborted) await once(signal, 'abort');
    });
}
