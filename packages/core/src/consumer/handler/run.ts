import type { AsyncResource } from 'node:async_hooks';
import type { Clock } from '../../clock.ts';
import type { ErrorInfo } from '../../envelope/error-info.ts';
import type { Linked, LinkedQueue } from '../../kit/linked-queue.ts';
import { formatMs } from '../../options.ts';
import { TimeoutError } from '../../policy/errors.ts';
import type { Scrub } from '../../secrets.ts';
import type { Job } from '../job.ts';
import type { By } from '../options.ts';
import type { JobMessage } from './job-message.ts';
import type { Context } from './message.ts';
import type { Outcome } from './outcome.ts';
import { checkReturned } from './returned.ts';

/** The user's code. */
export interface Handler {
  /** The asynchronous context in which `consume` was called. */
  readonly scope: AsyncResource;
  messageOf(job: Job, attempt?: number): JobMessage;
  /** It returns, or resolves to, `BatchOutcomes` or whatever `handle` returned. */
  invoke(messages: JobMessage[], context: Context, run: { readonly ended: boolean }): unknown;
  /** The function that it returns never throws. */
  valueBy(by: By): (job: Job) => string;
  /** An error as it may leave the process: scrubbed and redacted. */
  describe(thrown: unknown, scrub: Scrub, withStack: boolean): ErrorInfo;
}

export class BatchOutcomes {
  readonly #each: Outcome[];

  constructor(each: Outcome[]) {
    this.#each = each;
  }

  /** `undefined` for any other value, also one on which `instanceof` would throw. */
  static in(value: object | null): Outcome[] | undefined {
    return value !== null && #each in value ? value.#each : undefined;
  }
}

export type RunEnd = (run: Run, outcomes: Outcome | Outcome[]) => void;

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

const RESOLVED = Promise.resolve();

/** One call of the handler. It ends exactly once, whatever the handler does. */
export class Run implements Linked<Run> {
  readonly jobs: readonly Job[];
  /** Its number among its consumer's runs. */
  readonly serial: number;
  /** Monotonic time. */
  readonly startedAt: number;
  ended = false;
  queue: LinkedQueue<Run> | undefined = undefined;
  previous: Run | undefined = undefined;
  next: Run | undefined = undefined;
  readonly #onEnd: RunEnd;
  #controller: AbortController | undefined = undefined;
  #cancelTimeout: (() => void) | undefined = undefined;
  #observed: ((outcomes: Outcome | Outcome[]) => void) | undefined = undefined;

  constructor(jobs: readonly Job[], serial: number, startedAt: number, onEnd: RunEnd) {
    this.jobs = jobs;
    this.serial = serial;
    this.startedAt = startedAt;
    this.#onEnd = onEnd;
  }

  /** Made on demand: it costs more than the rest of a message's path through core. */
  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }

  start(handler: Handler, clock: Clock, timeoutMs: number | undefined): void {
    if (timeoutMs !== undefined) {
      this.#cancelTimeout = clock.after(timeoutMs, () => {
        const error = new TimeoutError(`The handler ran for more than ${formatMs(timeoutMs)}.`);
        this.#cutShort({ error }, error);
      });
    }
    // The handler runs in a promise callback of its own, so that its `AsyncLocalStorage.enterWith` reaches neither other
    // runs nor our code. The stack there is also short, which makes the handler's errors much cheaper to create.
    const returned = handler.scope.runInAsyncScope(() => RESOLVED.then(() => this.ended || this.#call(handler)));
    const fail = (error: unknown): void => this.#end({ error });
    returned.then((value) => {
      const outcomes = typeof value === 'object' || typeof value === 'function' ? BatchOutcomes.in(value) : 'succeeded';
      if (outcomes) this.#end(outcomes);
      else checkReturned(value).then(() => this.#end('succeeded'), fail);
    }, fail);
  }

  #call(handler: Handler): unknown {
    const messages = this.jobs.map((job) => handler.messageOf(job));
    const context = new RunContext(this, (messages[0] as JobMessage).attempt);
    const { runtime, route } = (this.jobs[0] as Job).owner.open;
    if (!runtime.observer) return handler.invoke(messages, context, this);

    let returned: Promise<unknown> | undefined;
    const finish = runtime.observer.process(route, messages, () => {
      returned = (async () => handler.invoke(messages, context, this))();
    });
    this.#observed = (outcomes) => {
      const failed = [outcomes].flat().find((each) => typeof each === 'object');
      finish(failed && handler.describe(failed.error, runtime.scrub, true));
    };
    return returned;
  }

  interrupt(reason: unknown): void {
    this.#cutShort('interrupted', reason);
  }

  #cutShort(outcome: Outcome, reason: unknown): void {
    this.controller.abort(reason);
    this.#end(outcome);
  }

  #end(outcomes: Outcome | Outcome[]): void {
    if (this.ended) return;
    this.ended = true;
    this.#cancelTimeout?.();
    this.#observed?.(outcomes);
    this.#onEnd(this, outcomes);
  }
}
