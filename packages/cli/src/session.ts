import type { Finding } from '@redeliver/core';
import { Brokers } from './brokers.ts';
import { type Ending, endingOf, exitCodeOf } from './exit.ts';
import { labelOf, type Target } from './subscriptions.ts';
import { Terminal } from './terminal/terminal.ts';

/** Core speaks of options as programs write them. On a command line they are flags, and a duration needs its unit. */
function inFlags(message: string): string {
  const option =
    /^(?:where\.|names\.)?(reason|message|text|since|until|rate|canary|canaryWait|lockWait|deadLetters)(?= must be)/;
  return message
    .replace(option, (_, name) => `--${name}`.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`))
    .replace(', or a number of milliseconds', '')
    .replace('set includeUnowned', 'add --include-unowned')
    .replace('with where.text', 'with --text');
}

/** What the commands of one run share. */
export class Session {
  readonly #stopping = new AbortController();
  readonly #endings = new Set<Ending>();
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal = this.#stopping.signal;
  readonly terminal = new Terminal(this.signal);
  readonly brokers: Brokers;

  constructor(prepare?: (driver: string) => Promise<void>) {
    this.brokers = new Brokers(prepare);
  }

  get exitCode(): number {
    return exitCodeOf(this.#endings);
  }

  /** Records a reason for a non-zero exit. The command goes on. */
  endAs(ending: Ending, why?: string): void {
    this.#endings.add(ending);
    if (why !== undefined) this.terminal.say(inFlags(why));
  }

  stop(ending: Ending): void {
    this.endAs(ending, 'Stopping once the messages in hand are settled. Press Ctrl-C again to quit now.');
    this.#stopping.abort();
  }

  fail(error: unknown, about = ''): void {
    if (this.signal.aborted && Object(error).name === 'AbortError') return;
    const { code, message = String(error) } = Object(error);
    this.endAs(endingOf(code), `error: ${about}${inFlags(message)}${typeof code === 'string' ? ` (${code})` : ''}`);
  }

  /** An optional check that is not set up is left to `doctor`. */
  readonly warn = ({ problem, fix, code, notConfigured }: Finding): void => {
    if (!notConfigured) this.terminal.say(`warning: ${problem} ${fix} (${code})`);
  };

  notePartial(why: string | undefined): void {
    if (why !== undefined) this.endAs('incomplete', `The listing is partial. ${why}`);
  }

  /** One subscription's failure, such as a broker that is down, does not hide the others. */
  async forEach(targets: readonly Target[], work: (target: Target) => Promise<void>): Promise<void> {
    for (const target of targets) {
      if (this.signal.aborted) return;
      await work(target).catch((error) => this.fail(error, targets.length > 1 ? `${labelOf(target)}: ` : ''));
    }
  }
}
