import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import { escapeControls, withoutSecrets } from './text.ts';

/** After Ctrl-C, how long output may wait for a reader that has stopped reading. */
const FLUSH_TIMEOUT_MS = 1000;

/** All output passes through here, so that escape codes in a message never reach the terminal unescaped. */
export class Terminal {
  readonly #signal: AbortSignal;
  #failure: NodeJS.ErrnoException | undefined;
  #bar: SingleBar | undefined;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    process.stdout.on('error', (error) => {
      this.#failure ??= error;
    });
    process.stderr.on('error', () => {});
  }

  /** Whether writing to stdout has failed, as when the reader of a pipe has closed it. */
  get closed(): boolean {
    return this.#failure !== undefined;
  }

  /** Writes a result to stdout. It waits for a slow reader, so that a long listing is never held in memory. */
  async print(text: string): Promise<void> {
    if (this.closed || process.stdout.write(`${escapeControls(text)}\n`)) return;
    await once(process.stdout, 'drain', { signal: this.#signal }).catch(() => {});
  }

  /** Prints a result as one line of JSON, or as text for people. */
  report(json: boolean | undefined, value: object, readable: () => string): Promise<void> {
    return this.print(json ? JSON.stringify(value) : readable());
  }

  /** Writes anything other than a result to stderr, without credentials. */
  log(text: string): void {
    const overBar = this.#bar ? '\r\x1b[K' : '';
    process.stderr.write(`${overBar}${escapeControls(withoutSecrets(text, process.argv.slice(2)))}\n`);
  }

  /** Shows a progress bar while `work` runs, if stderr is a terminal. */
  async progress<T>(
    total: () => number | Promise<number>,
    work: (advance: (done: number, label: string) => void) => Promise<T>,
  ): Promise<T> {
    if (!process.stderr.isTTY) return work(() => {});
    const bar = new SingleBar({
      format: '{bar} {percentage}%  {duration_formatted}  {label}',
      barCompleteChar: '█',
      barIncompleteChar: '░',
      barsize: 24,
      clearOnComplete: true,
      forceRedraw: true,
      linewrap: true,
    });
    // A failure to get the total is ignored. If the broker is down, `work` fails too and reports that.
    void Promise.resolve(total()).then(
      (count) => bar.setTotal(Math.max(1, count)),
      () => {},
    );
    this.#bar = bar;
    bar.start(Number.MAX_SAFE_INTEGER, 0, { label: 'reading' });
    try {
      return await work((done, label) => bar.update(done, { label }));
    } finally {
      this.#bar = undefined;
      bar.stop();
    }
  }

  get canAsk(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY;
  }

  /** Ctrl-C at the prompt is a "no". */
  async confirm(question: string): Promise<boolean> {
    const { default: confirm } = await import('@inquirer/confirm');
    const prompt = { output: process.stderr, signal: this.#signal };
    return confirm({ message: escapeControls(question), default: false }, prompt).catch(() => false);
  }

  /** Resolves once all output has left the process. */
  async flush(): Promise<void> {
    const streams = this.closed ? [process.stderr] : [process.stdout, process.stderr];
    const written = streams.map((stream) => new Promise((resolve) => stream.write('', resolve)));
    const stopped = this.#signal.aborted ? Promise.resolve() : once(this.#signal, 'abort');
    await Promise.race([Promise.all(written), stopped.then(() => setTimeout(FLUSH_TIMEOUT_MS))]);
  }

  /** Why results were lost, such as a full disk. A reader that closes the pipe early, such as `head`, is not a failure. */
  get failure(): Error | undefined {
    return this.#failure?.code === 'EPIPE' ? undefined : this.#failure;
  }
}
