import { type Clock, sleep, systemClock } from '../clock.ts';
import { sharedController } from '../deadline.ts';
import { keepLetters } from '../operations/keep-letters.ts';
import { checkKeys, type Duration, invalid, refuseExtra, toMs } from '../options.ts';
import { repeatDropped } from '../repeat.ts';
import { type Placement, place } from '../topology/placement.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe } from '../topology/provision.ts';
import { Dispatcher } from './dispatch/dispatcher.ts';
import { type EventName, Events, type Listener } from './events.ts';
import { handlerFor } from './handler/invoke.ts';
import { Suspicion } from './isolation/suspicion.ts';
import { type ConsumeOptions, type Settings, toSettings } from './options.ts';
import { Reconnector } from './receive/reconnector.ts';
import { Announcer } from './settle/announcer.ts';
import type { ConsumerStatus } from './status.ts';
import { Tracker } from './tracker.ts';

export interface StopOptions {
  /** How long running handlers may take. The rest are aborted, and go back with no attempt spent. Default `'20s'`. */
  readonly drain?: Duration;
}

export interface Consumer extends AsyncDisposable {
  on<E extends EventName>(name: E, listener: Listener<E>): this;
  off<E extends EventName>(name: E, listener: Listener<E>): this;
  /** What it is doing, for health probes. It makes no call to the broker. */
  status(): ConsumerStatus;
  /** Starts no more handlers. It resolves once what was read ahead is back with the broker, or is held until `resume`. */
  pause(): Promise<void>;
  resume(): void;
  /** It does not reject, and takes at most `drain` and 11 s, also with the broker down. Call it again to shorten `drain`. */
  stop(options?: StopOptions): Promise<void>;
}

/** How long a stop waits after the handlers: for open polls, which may take 5 s, and for outcomes to reach the broker. */
const SETTLE_GRACE_MS = 8000;

class RunningConsumer implements Consumer {
  readonly #events = new Events();
  readonly #bindings: Binding[];
  readonly #settings: Settings;
  readonly #clock: Clock;
  readonly #dispatcher: Dispatcher;
  readonly #announcer: Announcer;
  readonly #connections: Reconnector<Tracker>[];
  readonly #unregister: (() => void)[];
  readonly #outOfTime = new AbortController();
  readonly #stopped = sharedController();
  #stopRenewing: (() => Promise<void>)[] = [];
  #stopping: Promise<void> | undefined;
  #paused = false;
  #progress: { count: number; at: number | undefined } = { count: 0, at: undefined };

  constructor(bindings: Binding[], options: ConsumeOptions<unknown>) {
    this.#settings = toSettings(options);
    for (const { runtime } of bindings) runtime.assertOpen();
    this.#unregister = bindings.map(({ runtime }) => runtime.beforeClose((closing) => this.stop(closing)));
    this.#bindings = bindings;
    this.#clock = (bindings[0] as Binding).runtime.clock;
    const handler = handlerFor(options, this.#events);
    this.#dispatcher = new Dispatcher(this.#settings, this.#clock, handler, this.#events);
    this.#announcer = new Announcer(this.#events, handler.messageOf, () => this.#dispatcher.wake());
    this.#connections = bindings.map((binding) => this.#connectionTo(binding));
    this.#dispatcher.changes.watch(() => {
      const { count } = this.#announcer;
      if (count !== this.#progress.count) this.#progress = { count, at: this.#clock.now() };
    }, this.#stopped.signal);
  }

  #connectionTo(binding: Binding): Reconnector<Tracker> {
    const { concurrency, batchSize, leaseMs } = this.#settings;
    const [events, dispatcher] = [this.#events, this.#dispatcher];
    const broker = binding.runtime.driver.name;
    const suspicion = new Suspicion(binding.runtime.clock);
    return new Reconnector(binding, {
      options: { concurrency: concurrency * batchSize, leaseMs, sweep: false },
      stopping: dispatcher.stopping,
      changes: dispatcher.changes,
      holderFor: (open) => new Tracker(open, dispatcher, suspicion, this.#announcer),
      onError: (error) => events.report(error),
      onDisconnected: (error) => events.emit('disconnected', { broker, error }),
      onReconnected: () => events.emit('reconnected', { broker }),
    });
  }

  /** No handler runs and no warning is raised until all brokers are open, and the caller has added its listeners. */
  async start(): Promise<void> {
    const { stopping } = this.#dispatcher;
    const events = this.#events;
    try {
      await Promise.all(this.#bindings.map((binding) => assertSafe(binding, stopping, (each) => events.finding(each))));
      await Promise.all(this.#connections.map((connection) => repeatDropped(() => connection.open(), stopping)));
      stopping.throwIfAborted();
    } catch (error) {
      await this.stop({ drain: 0 });
      throw error;
    } finally {
      events.open();
    }
    const renewing = { renew: this.#settings.renewDeadLetters, warn: events.report.bind(events) };
    this.#stopRenewing = this.#bindings.map((binding) => keepLetters(binding, renewing));
    this.#dispatcher.begin();
  }

  on<E extends EventName>(name: E, listener: Listener<E>, ...extra: never[]): this {
    refuseExtra('on()', extra, 'To listen once, call off() in the listener.');
    this.#events.on(name, listener);
    return this;
  }

  off<E extends EventName>(name: E, listener: Listener<E>): this {
    this.#events.off(name, listener);
    return this;
  }

  status(): ConsumerStatus {
    const { runs, admission, stalls } = this.#dispatcher;
    const ending = this.#stopped.signal.aborted ? 'stopped' : 'stopping';
    const state = this.#stopping ? ending : this.#paused ? 'paused' : 'running';
    const connections = this.#connections.map(({ connected }, index) => ({
      broker: (this.#bindings[index] as Binding).runtime.driver.name,
      connected: connected && state !== 'stopped',
    }));
    return {
      ready: state === 'running' && connections.every(({ connected }) => connected),
      state,
      connections,
      running: runs.size,
      oldestRunMs: runs.first && Math.floor(this.#clock.monotonic() - runs.first.startedAt),
      lastProgressAt: this.#progress.at,
      openBreakers: admission.openBreakers,
      stalled: stalls.current,
    };
  }

  async pause(...extra: never[]): Promise<void> {
    refuseExtra('pause()', extra, 'It lasts until resume().');
    const dispatcher = this.#dispatcher;
    this.#paused = true;
    dispatcher.setPaused(true);
    await dispatcher.changes.until(() => dispatcher.mode === 'open' || this.#settled(), this.#stopped.signal);
  }

  resume(...extra: never[]): void {
    refuseExtra('resume()', extra, 'It takes effect at once.');
    this.#paused = false;
    this.#dispatcher.setPaused(false);
  }

  async stop(options: StopOptions = {}): Promise<void> {
    checkKeys('stop()', options, ['drain']);
    const drainMs = toMs('drain', options.drain ?? '20s');
    // Without a timer, which a test may have faked.
    if (drainMs === 0) this.#outOfTime.abort();
    else void sleep(systemClock, drainMs, this.#stopped.signal).then(() => this.#outOfTime.abort());
    this.#stopping ??= this.#stop();
    await this.#stopping;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** No receive is open, and nothing that was received is on its way to the broker. */
  #settled(): boolean {
    return this.#connections.every(({ halted, holder }) => halted && !holder?.unsent);
  }

  async #stop(): Promise<void> {
    const dispatcher = this.#dispatcher;
    const { changes } = dispatcher;
    dispatcher.stop();
    const renewalsEnded = Promise.all(this.#stopRenewing.map((stop) => stop()));
    await changes.until(() => dispatcher.drained && this.#settled(), this.#outOfTime.signal);
    dispatcher.interrupt();

    const empty = (): boolean =>
      dispatcher.drained &&
      this.#announcer.replying === 0 &&
      this.#connections.every(({ halted, holder }) => halted && (holder?.empty ?? true));
    await changes.within(systemClock, SETTLE_GRACE_MS, empty);
    dispatcher.interrupt();
    await Promise.all([renewalsEnded, ...this.#connections.map((connection) => connection.close())]);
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
  ...extra: never[]
): Promise<Consumer> {
  refuseExtra('consume()', extra, 'The subscription, the handler and all options go in one object.');
  const placements: readonly Placement[] = Array.isArray(brokers) ? brokers : [brokers];
  if (placements.length === 0) invalid('The number of brokers', 'at least 1', 0);
  const bindings = placements.map((placement) => place(placement, options));
  const consumer = new RunningConsumer(bindings, options as ConsumeOptions<unknown>);
  await consumer.start();
  return consumer;
}
