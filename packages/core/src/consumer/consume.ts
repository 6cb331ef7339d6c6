import { sleep, systemClock } from '../clock.ts';
import { sharedController } from '../deadline.ts';
import { checkKeys, type Duration, invalid, toMs } from '../options.ts';
import { repeatDropped } from '../repeat.ts';
import { type Placement, place } from '../topology/placement.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe } from '../topology/provision.ts';
import { type EventName, Events, type Listener } from './events.ts';
import { Feed } from './feed.ts';
import { invokerFor } from './invoke.ts';
import { type ConsumeOptions, toSettings } from './options.ts';
import { Scheduler } from './scheduler.ts';

export interface StopOptions {
  /** How long running handlers may take. The rest are aborted, and go back with no attempt spent. Default `'20s'`. */
  readonly drain?: Duration;
}

export interface Consumer extends AsyncDisposable {
  on<E extends EventName>(name: E, listener: Listener<E>): this;
  off<E extends EventName>(name: E, listener: Listener<E>): this;
  /** Starts no more handlers. It resolves once what was read ahead is back with the broker, or safely kept. */
  pause(): Promise<void>;
  resume(): void;
  /** It does not reject, and takes at most `drain` and 11 s, also with the broker down. A shorter `drain` may follow. */
  stop(options?: StopOptions): Promise<void>;
}

/** After the handlers: for open polls to return, which may take 5 s, and then for outcomes to reach the broker. */
const SETTLE_GRACE_MS = 8000;

class RunningConsumer implements Consumer {
  readonly #events = new Events();
  readonly #scheduler: Scheduler;
  readonly #feeds: Feed[];
  readonly #unregister: (() => void)[];
  readonly #outOfTime = new AbortController();
  readonly #stopped = sharedController();
  #stopping: Promise<void> | undefined;

  constructor(bindings: Binding[], options: ConsumeOptions<unknown>, sweep: boolean) {
    const settings = toSettings(options);
    for (const { runtime } of bindings) runtime.assertOpen();
    this.#unregister = bindings.map(({ runtime }) => runtime.beforeClose(() => this.stop()));
    this.#scheduler = new Scheduler(
      settings,
      (bindings[0] as Binding).runtime.clock,
      invokerFor(options),
      this.#events,
    );
    const shared = { scheduler: this.#scheduler, events: this.#events, redact: options.redact, sweep };
    this.#feeds = bindings.map((binding) => new Feed(binding, settings, shared));
  }

  /** No handler runs until all brokers are open and the caller has had a turn to add its listeners. */
  async start(bindings: Binding[]): Promise<void> {
    try {
      await Promise.all(bindings.map((binding) => assertSafe(binding, this.#scheduler.stopping)));
      await Promise.all(this.#feeds.map((feed) => repeatDropped(() => feed.open(), this.#scheduler.stopping)));
      this.#scheduler.starting = false;
      this.#scheduler.advance();
    } catch (error) {
      await this.stop({ drain: 0 });
      throw error;
    }
  }

  on<E extends EventName>(name: E, listener: Listener<E>): this {
    this.#events.on(name, listener);
    return this;
  }

  off<E extends EventName>(name: E, listener: Listener<E>): this {
    this.#events.off(name, listener);
    return this;
  }

  pause(): Promise<void> {
    this.#scheduler.setPaused(true);
    return this.#scheduler.changes.until(() => this.#scheduler.open || this.#settled(), this.#stopped.signal);
  }

  resume(): void {
    this.#scheduler.setPaused(false);
  }

  async stop(options: StopOptions = {}): Promise<void> {
    checkKeys('stop()', options, ['drain']);
    const drainMs = toMs('drain', options.drain ?? '20s');
    void sleep(systemClock, drainMs, this.#stopped.signal).then(() => this.#outOfTime.abort());
    this.#stopping ??= this.#stop();
    await this.#stopping;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  #settled(): boolean {
    return this.#feeds.every((feed) => feed.settled);
  }

  async #stop(): Promise<void> {
    const scheduler = this.#scheduler;
    const { changes } = scheduler;
    scheduler.stop();
    await changes.until(() => scheduler.drained && this.#settled(), this.#outOfTime.signal);
    scheduler.interrupt();

    const empty = (): boolean => scheduler.drained && this.#feeds.every((feed) => feed.empty);
    await changes.within(systemClock, SETTLE_GRACE_MS, empty);
    scheduler.interrupt();
    await Promise.all(this.#feeds.map((feed) => feed.close()));
    this.#stopped.abort();
    for (const unregister of this.#unregister) unregister();
  }
}

/**
 * Runs a handler on a subscription's messages until it is stopped. It creates nothing, and refuses a topology that could
 * lose a message. Given several brokers, it shares its slots among them, and each retry stays on its own.
 */
export async function consume<T = undefined>(
  brokers: Placement | readonly Placement[],
  options: ConsumeOptions<T>,
): Promise<Consumer> {
  const placements: readonly Placement[] = Array.isArray(brokers) ? brokers : [brokers];
  if (placements.length === 0) invalid('The number of brokers', 'at least 1', 0);
  const bindings = placements.map((placement) => place(placement, options));
  return startConsumer(bindings, options as ConsumeOptions<unknown>, false);
}

export async function startConsumer(
  bindings: Binding[],
  options: ConsumeOptions<unknown>,
  sweep: boolean,
): Promise<Consumer> {
  const consumer = new RunningConsumer(bindings, options, sweep);
  await consumer.start(bindings);
  return consumer;
}
