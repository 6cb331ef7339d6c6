import type { Finding } from '@redeliver/core';
import { warningText } from '@redeliver/core/internal';
import { Brokers } from './brokers.ts';
import { type ExitReason, exitCodeOf, exitReasonOf } from './exit.ts';
import { labelOf, type Target } from './subscriptions.ts';
import { Terminal } from './terminal/terminal.ts';

/** Rewrites core's messages for a command line: `canaryWait` becomes `--canary-wait`, and a duration always has a unit. */
function toFlagNames(message: string): string {
  const option =
    /^(?:where\.|names\.)?(reason|message|text|since|until|rate|canary|canaryWait|lockWait|deadLetters)(?= must be)/;
  return message
    .replace(option, (_, name) => `--${name}`.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`))
    .replace(', or a number of milliseconds', '')
    .replace('set includeUnowned', 'add --include-unowned')
    .replace('with where.text', 'with --text');
}

/** What every command gets: the terminal, the brokers, the Ctrl-C signal and the exit code so far. */
export class CommandContext {
  readonly #stopping = new AbortController();
  readonly #exitReasons = new Set<ExitReason>();
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal = this.#stopping.signal;
  readonly terminal = new Terminal(this.signal);
  readonly brokers: Brokers;

  constructor(prepare?: (driver: string) => Promise<void>) {
    this.brokers = new Brokers(prepare);
  }

  get exitCode(): number {
    return exitCodeOf(this.#exitReasons);
  }

  /** Records a reason for a non-zero exit. The command goes on. */
  recordExit(reason: ExitReason, why?: string): void {
    this.#exitReasons.add(reason);
    if (why !== undefined) this.terminal.log(toFlagNames(why));
  }

  stop(reason: ExitReason): void {
    this.recordExit(reason, 'Stopping once the messages in progress are settled. Press Ctrl-C again to quit now.');
    this.#stopping.abort();
  }

  fail(error: unknown, prefix = ''): void {
    if (this.signal.aborted && Object(error).name === 'AbortError') return;
    const { code, message = String(error) } = Object(error);
    this.recordExit(
      exitReasonOf(code),
      `error: ${prefix}${toFlagNames(message)}${typeof code === 'string' ? ` (${code})` : ''}`,
    );
  }

  readonly warn = (finding: Finding): void => {
    const text = warningText(finding);
    if (text !== undefined) this.terminal.log(`warning: ${text} (${finding.code})`);
  };

  reportPartial(why: string | undefined): void {
    if (why !== undefined) this.recordExit('incomplete', `The listing is partial. ${why}`);
  }

  /** Runs `work` for each target in turn. If one fails, as when its broker is down, that is reported and the rest still run. */
  async forEach(targets: readonly Target[], work: (target: Target) => Promise<void>): Promise<void> {
    for (const target of targets) {
      if (this.signal.aborted) return;
      await work(target).catch((error) => this.fail(error, targets.length > 1 ? `${labelOf(target)}: ` : ''));
    }
  }
}
