import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import { inert, withoutSecrets } from './text.ts';

/** After Ctrl-C, how long output may wait for a reader that has stopped reading. */
const LAST_WORDS_MS = 1000;

/** All output passes through here, so that none can drive the terminal. Results go to stdout, the rest to stderr. */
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

  /** Whether stdout takes no more, as when its reader has gone. */
  get closed(): boolean {
    return this.#failure !== undefined;
  }

  /** Waits for a slow reader, so that a long listing is never held in memory. */
  async print(text: string): Promise<void> {
    if (this.closed || process.stdout.write(`${inert(text)}\n`)) return;
    await once(process.stdout, 'drain', { signal: this.#signal }).catch(() => {});
  }

  /** Prints a result as one line of JSON, or for reading. */
  report(json: boolean | undefined, value: object, readable: () => string): Promise<void> {
    return this.print(json ? JSON.stringify(value) : readable());
  }

  say(text: string): void {
    const overBar = this.#bar ? '\r\x1b[K' : '';
    process.stderr.write(`${overBar}${inert(withoutSecrets(text, process.argv.slice(2)))}\n`);
  }

  /** Shows a bar while `work` runs, if someone is watching. */
  async progress<T>(
    total: () => number | Promise<number>,
    work: (advance: (done: number, note: string) => void) => Promise<T>,
  ): Promise<T> {
    if (!process.stderr.isTTY) return work(() => {});
    const bar = new SingleBar({
      format: '{bar} {percentage}%  {duration_formatted}  {note}',
      barCompleteChar: '█',
      barIncompleteChar: '░',
      barsize: 24,
      clearOnComplete: true,
      forceRedraw: true,
      linewrap: true,
    });
    // The total is only a courtesy: if the broker cannot give it, the work itself will say why.
    void Promise.resolve(total()).then(
      (count) => bar.setTotal(Math.max(1, count)),
      () => {},
    );
    this.#bar = bar;
    bar.start(Number.MAX_SAFE_INTEGER, 0, { note: 'reading' });
    try {
      return await work((done, note) => bar.update(done, { note }));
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
    const context = { output: process.stderr, signal: this.#signal };
    return confirm({ message: inert(question), default: false }, context).catch(() => false);
  }

  /** Resolves once all output has left the process. */
  async flush(): Promise<void> {
    const streams = this.closed ? [process.stderr] : [process.stdout, process.stderr];
    const written = streams.map((stream) => new Promise((resolve) => stream.write('', resolve)));
    const stopped = this.#signal.aborted ? Promise.resolve() : once(this.#signal, 'abort');
    await Promise.race([Promise.all(written), stopped.then(() => setTimeout(LAST_WORDS_MS))]);
  }

  /** Why results were lost, such as a full disk. A reader that has had enough is no failure. */
  get failure(): Error | undefined {
    return this.#failure?.code === 'EPIPE' ? undefined : this.#failure;
  }
}
