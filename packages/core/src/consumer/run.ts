import type { Clock } from '../clock.ts';
import type { ErrorInfo } from '../envelope/error-info.ts';
import { formatMs } from '../options.ts';
import { TimeoutError } from '../policy/errors.ts';
import { type Invoke, Outcomes } from './invoke.ts';
import type { Job } from './job.ts';
import { JobMessage } from './message.ts';
import type { Context } from './options.ts';
import { reportable } from './outcome.ts';

/** How one message's run ended. `interrupted` is no failure: the message goes back as it came. */
export type Outcome = 'succeeded' | 'interrupted' | { readonly error: unknown };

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
  ended = false;
  readonly #onEnd: (run: Run, outcome: Outcome | Outcome[]) => void;
  #controller: AbortController | undefined = undefined;
  #cancelTimeout: (() => void) | undefined = undefined;
  #observed: ((error: ErrorInfo | undefined) => void) | undefined = undefined;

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
    const { runtime, route, sweep } = (this.jobs[0] as Job).session;
    if (runtime.observer && !sweep)
      this.#observed = runtime.observer.process(route, messages, () => this.#call(invoke, messages));
    else this.#call(invoke, messages);
  }

  #call(invoke: Invoke, messages: JobMessage[]): void {
    let returned: Promise<unknown>;
    try {
      returned = Promise.resolve(invoke(messages, new RunContext(this, (messages[0] as JobMessage).attempt), this));
    } catch (error) {
      // Not a rejected promise, which Node would first record as unhandled.
      void Promise.resolve().then(() => this.#end({ error }));
      return;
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
    if (this.ended) return;
    this.ended = true;
    this.#cancelTimeout?.();
    if (this.#observed) {
      const failed = [outcome].flat().find((each) => typeof each === 'object');
      this.#observed(failed && reportable((this.jobs[0] as Job).session, failed.error));
    }
    this.#onEnd(this, outcome);
  }
}
