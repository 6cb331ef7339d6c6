import type { Clock } from '../clock.ts';
import { RedeliverError } from '../errors.ts';
import { formatMs } from '../options.ts';
import { fieldOf, TimeoutError } from '../policy/errors.ts';
import { decoderFor } from './decoding.ts';
import type { Job } from './job.ts';
import { JobMessage } from './message.ts';
import type { ConsumeOptions, Context } from './options.ts';

/** How one message's run ended. `interrupted` is no failure: the message goes back as it came. */
export type Outcome = 'succeeded' | 'interrupted' | { readonly error: unknown };

/** Calls the user's code. It resolves to an outcome for each message, or to anything else if all succeeded. */
export type Invoke = (messages: JobMessage[], context: Context) => unknown;

class Outcomes {
  readonly each: Outcome[];

  constructor(each: Outcome[]) {
    this.each = each;
  }
}

export function invokerFor(options: ConsumeOptions<unknown>): Invoke {
  const decode = decoderFor(options);
  if (options.handle) {
    const handle = options.handle.bind(options);
    if (!decode) return (messages, context) => handle(messages[0] as JobMessage, context);
    return (messages, context) =>
      decode(messages[0] as JobMessage).then(() => handle(messages[0] as JobMessage, context));
  }
  return async (messages, context) => {
    const results = await Promise.allSettled(messages.map((message) => decode?.(message)));
    const decoded = results.flatMap((result, index) => (result.status === 'fulfilled' ? [index] : []));
    const batch = decoded.map((index) => messages[index] as JobMessage);
    const handled = batch.length > 0 ? await resultsOf(batch.length, () => options.handleBatch?.(batch, context)) : [];
    for (const [at, index] of decoded.entries()) results[index] = handled[at] as PromiseSettledResult<undefined>;
    return new Outcomes(
      results.map((result) => (result.status === 'fulfilled' ? 'succeeded' : { error: result.reason })),
    );
  };
}

async function resultsOf(count: number, handleBatch: () => unknown): Promise<PromiseSettledResult<unknown>[]> {
  try {
    const returned = await handleBatch();
    const settled = (result: unknown): boolean =>
      ['fulfilled', 'rejected'].includes(fieldOf(result, 'status') as string);
    if (!Array.isArray(returned) || !returned.some(settled)) return new Array(count).fill({ status: 'fulfilled' });
    if (returned.length === count && returned.every(settled)) return returned;
    // Guessing which messages the results are for could acknowledge one that failed.
    throw new RedeliverError(
      'CALLBACK_FAILED',
      `handleBatch must return one result for each of its ${count} messages.`,
    );
  } catch (reason) {
    return new Array(count).fill({ status: 'rejected', reason });
  }
}

/** What the handler sees of its run. */
class RunContext implements Context {
  readonly attempt: number;
  readonly #run: Run;

  constructor(run: Run, attempt: number) {
    this.attempt = attempt;
    this.#run = run;
  }

  get signal(): AbortSignal {
    return this.#run.controller.signal;
  }
}

/** One call of the handler. It ends exactly once, whatever the handler does. */
export class Run {
  readonly jobs: readonly Job[];
  readonly #onEnd: (run: Run, outcome: Outcome | Outcome[]) => void;
  #controller: AbortController | undefined = undefined;
  #cancelTimeout: (() => void) | undefined = undefined;
  #ended = false;

  constructor(jobs: readonly Job[], onEnd: (run: Run, outcome: Outcome | Outcome[]) => void) {
    this.jobs = jobs;
    this.#onEnd = onEnd;
  }

  /** Made on demand: it costs more than the rest of a message's path through core. */
  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }

  start(invoke: Invoke, clock: Clock, timeoutMs: number | undefined): void {
    const messages = this.jobs.map((job) => new JobMessage(job));
    if (timeoutMs !== undefined) {
      this.#cancelTimeout = clock.after(timeoutMs, () => {
        const error = new TimeoutError(`The handler ran for more than ${formatMs(timeoutMs)}.`);
        this.#cutShort({ error }, error);
      });
    }
    let returned: Promise<unknown>;
    try {
      returned = Promise.resolve(invoke(messages, new RunContext(this, (messages[0] as JobMessage).attempt)));
    } catch (error) {
      returned = Promise.reject(error);
    }
    returned.then(
      (value) => this.#end(value instanceof Outcomes ? value.each : 'succeeded'),
      (error: unknown) => this.#end({ error }),
    );
  }

  interrupt(reason: unknown): void {
    this.#cutShort('interrupted', reason);
  }

  #cutShort(outcome: Outcome, reason: unknown): void {
    this.controller.abort(reason);
    this.#end(outcome);
  }

  #end(outcome: Outcome | Outcome[]): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#cancelTimeout?.();
    this.#onEnd(this, outcome);
  }
}
