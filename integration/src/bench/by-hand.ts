// What the hand-tuned loops share, and what a peer is given where it has no limit on concurrency.
import { Queue } from '@redeliver/core/internal';
import type { Job } from './contender.ts';
import { CONCURRENCY } from './workloads.ts';

type Done = (error?: Error) => void;

/** Runs the handler with no promise of its own. A slot is free as soon as the handler has ended. */
export class Slots {
  readonly #handle: Job['handle'];
  readonly #queue = new Queue<[Buffer | string, Done]>();
  #free = CONCURRENCY;
  #waiters: (() => void)[] = [];
  #mark = 0;

  constructor(job: Job) {
    this.#handle = job.handle;
  }

  run(body: Buffer | string, done: Done): void {
    if (this.#free > 0) this.#start(body, done);
    else this.#queue.push([body, done]);
  }

  attempt(body: Buffer | string): Promise<Error | undefined> {
    return new Promise((resolve) => this.run(body, resolve));
  }

  /** Resolves once at most `waiting` messages wait for a slot. */
  async below(waiting: number): Promise<void> {
    this.#mark = waiting;
    if (this.#queue.size > waiting) await new Promise<void>((resolve) => this.#waiters.push(resolve));
  }

  #start(body: Buffer | string, done: Done): void {
    let running: Promise<void> | undefined;
    try {
      running = this.#handle(body.toString());
    } catch (error) {
      done(error as Error);
      return;
    }
    if (!running) {
      done();
      return;
    }
    this.#free--;
    const ended = (error?: unknown): void => {
      this.#free++;
      done(error as Error | undefined);
      while (this.#free > 0 && this.#queue.size > 0) this.#start(...(this.#queue.shift() as [string, Done]));
      if (this.#queue.size <= this.#mark) for (const resolve of this.#waiters.splice(0)) resolve();
    };
    running.then(ended, ended);
  }
}

/** Sends a batch when it is full, or `lingerMs` after its first item. */
export function gather<T>(size: number, lingerMs: number, send: (items: T[]) => unknown): (item: T) => void {
  let items: T[] = [];
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    const batch = items;
    items = [];
    clearTimeout(timer);
    send(batch);
  };
  return (item) => {
    if (items.push(item) === size) flush();
    else if (items.length === 1) timer = setTimeout(flush, lingerMs);
  };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function slices<T>(items: readonly T[], size: number): T[][] {
  return times(Math.ceil(items.length / size), (index) => items.slice(index * size, (index + 1) * size));
}

/** Runs `step` over and over, `count` at once. What a step throws after the stop is the stop's doing. */
export function loops(count: number, step: () => Promise<unknown>): () => void {
  let stopped = false;
  times(count, async () => {
    try {
      while (!stopped) await step();
    } catch (error) {
      if (!stopped) throw error;
    }
  });
  return () => {
    stopped = true;
  };
}
