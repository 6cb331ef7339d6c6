import { reconnectDelayMs, sleep } from '../clock.ts';
import type { Receiver, ReceiverHost } from '../contract/receiver.ts';
import { withDeadline } from '../deadline.ts';
import { publicError } from '../secrets.ts';
import type { Binding } from '../topology/plan.ts';
import { ADMIN_TIMEOUT_MS } from '../topology/provision.ts';
import { type Connectivity, Intake } from './intake.ts';
import type { Settings } from './options.ts';
import { Session, type Shared } from './session.ts';

const CLOSE_TIMEOUT_MS = 3000;
/** A receiver that breaks sooner than this has not ended the outage, so the backoff goes on growing. */
const STEADY_MS = 10_000;

/** Keeps a consumer connected to one broker, by opening a new session whenever the last one breaks. */
export class Feed implements Connectivity {
  readonly #binding: Binding;
  readonly #settings: Settings;
  readonly #shared: Shared;
  #current: { session: Session; intake: Intake; openedAt: number } | undefined;
  #reopening: Promise<void> | undefined;
  #failures = 0;
  #connected = true;

  constructor(binding: Binding, settings: Settings, shared: Shared) {
    this.#binding = binding;
    this.#settings = settings;
    this.#shared = shared;
  }

  /** No receive is open, and nothing that was received is on its way to the broker. */
  get settled(): boolean {
    return !this.#current || (this.#current.intake.halted && this.#current.session.settler.unsent === 0);
  }

  get empty(): boolean {
    return !this.#current || (this.#current.intake.halted && this.#current.session.jobs.size === 0);
  }

  async open(): Promise<void> {
    const { runtime, route } = this.#binding;
    const { concurrency, batchSize, leaseMs } = this.#settings;
    let session: Session | undefined;
    let brokenEarly: { cause: unknown } | undefined;
    const host: ReceiverHost = {
      lost: (which) => session?.lose((job) => which(job.delivery)),
      revoke: async (which, withinMs) => session?.revoke(which, withinMs),
      warn: (cause) => session?.report(cause),
      broken: (cause) => {
        if (!session) brokenEarly = { cause };
        else if (!session.ended.aborted) this.#reopening = this.#reopen(cause);
      },
    };
    const options = { concurrency: concurrency * batchSize, leaseMs, sweep: this.#shared.sweep };
    const receiver = await runtime.call(ADMIN_TIMEOUT_MS, this.#shared.scheduler.stopping, async (signal) => {
      const opened = await runtime.driver.open(route, options, host, signal);
      if (signal.aborted || brokenEarly) await closeQuietly(opened);
      if (brokenEarly) throw brokenEarly.cause;
      return opened;
    });
    session = new Session(this.#binding, receiver, this.#shared);
    this.#current = { session, intake: new Intake(session, this), openedAt: runtime.clock.now() };
    if (brokenEarly) host.broken(brokenEarly.cause);
  }

  async #reopen(cause: unknown): Promise<void> {
    const { clock } = this.#binding.runtime;
    const { stopping } = this.#shared.scheduler;
    if (clock.now() - (this.#current?.openedAt ?? 0) > STEADY_MS) this.#failures = 0;
    const closed = this.#closeSession();
    this.down(cause);
    await closed;
    while (!stopping.aborted) {
      await sleep(clock, reconnectDelayMs(++this.#failures), stopping);
      try {
        await this.open();
        if (this.#current) this.up();
        return;
      } catch (error) {
        if (!stopping.aborted) this.down(error);
      }
    }
  }

  down(cause: unknown): void {
    const { runtime } = this.#binding;
    const { events } = this.#shared;
    const error = publicError(cause, runtime.scrub);
    events.report(error);
    if (!this.#connected) return;
    this.#connected = false;
    events.emit('disconnected', { broker: runtime.driver.name, error });
  }

  up(): void {
    if (this.#connected) return;
    this.#connected = true;
    this.#shared.events.emit('reconnected', { broker: this.#binding.runtime.driver.name });
  }

  async #closeSession(): Promise<void> {
    const session = this.#current?.session;
    this.#current = undefined;
    session?.close();
    this.#shared.scheduler.advance();
    if (session) await closeQuietly(session.receiver);
  }

  async close(): Promise<void> {
    await this.#reopening;
    await this.#closeSession();
  }
}

/** A receiver that cannot close cleanly leaves its messages to be delivered again, which loses nothing. */
async function closeQuietly(receiver: Receiver): Promise<void> {
  await withDeadline(CLOSE_TIMEOUT_MS, undefined, (signal) => receiver.close(signal)).catch(() => {});
}
