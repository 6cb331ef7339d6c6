import { type Clock, systemClock } from './clock.ts';
import type { Driver } from './contract/driver.ts';
import { sharedController, withDeadline } from './deadline.ts';
import type { RedeliverError } from './errors.ts';
import { brokerClosed } from './kit/driver-errors.ts';
import type { Observer } from './observer.ts';
import { checkKeys, type Duration, invalid, toMs } from './options.ts';
import { publicError, type Scrub, scrubber } from './secrets.ts';

/** What `sqs()`, `kafka()` and the others return. It connects on first use, and is safe to log. */
export interface Broker extends AsyncDisposable {
  readonly name: string;
  /** Stops its consumers, waits for its publishes, and disconnects. A call with a shorter `drain` may follow. */
  close(options?: CloseOptions): Promise<void>;
}

export interface CloseOptions {
  /** How long its consumers' running handlers may take, as for `stop`. Default `'20s'`. */
  readonly drain?: Duration;
}

type Finish = (options: CloseOptions) => Promise<unknown>;

const CLOSE_TIMEOUT_MS = 3000;

/** Core's side of a broker: the driver, and the work that must end before the driver closes. */
export class BrokerRuntime {
  readonly driver: Driver;
  readonly clock: Clock;
  readonly scrub: Scrub;
  /** Whether the broker has ever answered. Until it has, a failure is more likely a wrong address than an outage. */
  reached = false;
  observer: Observer | undefined = undefined;
  readonly #work = new Set<Finish>();
  readonly #closed = sharedController();
  #state: 'open' | 'draining' | 'refusing' = 'open';
  #closing: Promise<void> | undefined;

  constructor(driver: Driver) {
    this.driver = driver;
    this.clock = driver.clock ?? systemClock;
    this.scrub = scrubber(driver.secrets);
  }

  /** Calls the driver with a deadline. It throws the reason of `signal`, or else a public error. */
  async call<T>(
    timeoutMs: number,
    signal: AbortSignal | undefined,
    call: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    this.#closed.signal.throwIfAborted();
    try {
      return await withDeadline(timeoutMs, signal ?? this.#closed.signal, call);
    } catch (thrown) {
      throw signal?.aborted ? signal.reason : publicError(thrown, this.scrub);
    }
  }

  /** For work that would outlast a `close` that has begun. */
  assertOpen(): void {
    if (this.#state !== 'open') throw this.closedError();
  }

  closedError(): RedeliverError {
    return brokerClosed(this.driver.name);
  }

  /** Has `close` call and await `finish` first. Returns the function that undoes that. */
  beforeClose(finish: Finish): () => void {
    if (this.#state === 'refusing') throw this.closedError();
    this.#work.add(finish);
    return () => this.#work.delete(finish);
  }

  async close(options: CloseOptions = {}): Promise<void> {
    checkKeys('close()', options, ['drain']);
    if (options.drain !== undefined) toMs('drain', options.drain);
    if (this.#closing && options.drain !== undefined) void this.#finishWork(options);
    this.#closing ??= this.#close(options);
    await this.#closing;
  }

  #finishWork(options: CloseOptions): Promise<unknown> {
    return Promise.allSettled([...this.#work].map((finish) => finish(options)));
  }

  async #close(options: CloseOptions): Promise<void> {
    // A handler that is draining may still publish. After that nothing may, or a busy publisher would keep it open for ever.
    for (const state of ['draining', 'refusing'] as const) {
      this.#state = state;
      await this.#finishWork(options);
    }
    this.#closed.abort(this.closedError());
    // Everything is settled by now, so a broker that is down is no reason to fail.
    await withDeadline(CLOSE_TIMEOUT_MS, undefined, (signal) => this.driver.close(signal)).catch(() => {});
  }
}

// A registered symbol, so that a driver and a program may have different copies of core.
const RUNTIME = Symbol.for('redeliver.link');

/** Wraps a driver for users. The driver, with its credentials, is reachable only through a closure. */
export function createBroker(driver: Driver): Broker {
  const runtime = new BrokerRuntime(driver);
  // `process.once('SIGTERM', broker.close)` passes the signal's name.
  const close = (options?: CloseOptions): Promise<void> =>
    runtime.close(typeof options === 'string' && /^SIG[A-Z]/.test(options) ? {} : options);
  return Object.defineProperty({ name: driver.name, close, [Symbol.asyncDispose]: close }, RUNTIME, {
    value: () => runtime,
  });
}

export function runtimeOf(broker: Broker): BrokerRuntime {
  const open = (broker as { [RUNTIME]?: () => BrokerRuntime } | undefined)?.[RUNTIME];
  // The value is not quoted: a URL passed by mistake may hold a password.
  return open?.() ?? invalid('The broker', 'what a driver returns, such as rabbitmq(url)', typeof broker);
}

/** Gives a broker its one observer, or takes that away. */
export function observe(broker: Broker, observer: Observer | undefined): void {
  runtimeOf(broker).observer = observer;
}
