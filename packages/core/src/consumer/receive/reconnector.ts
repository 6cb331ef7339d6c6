import { ADMIN_TIMEOUT_MS } from '../../admin-call.ts';
import { reconnectDelayMs, sleep } from '../../clock.ts';
import type { ReceiveOptions, Receiver, ReceiverHost } from '../../contract/receiver.ts';
import { sharedController, withDeadline } from '../../deadline.ts';
import { RedeliverError } from '../../errors.ts';
import type { Condition } from '../../kit/condition.ts';
import { publicError } from '../../secrets.ts';
import type { Binding } from '../../topology/plan.ts';
import type { Holder, OpenReceiver } from './open-receiver.ts';
import { type Connectivity, Prefetcher } from './prefetcher.ts';

const CLOSE_TIMEOUT_MS = 3000;
/** A receiver that breaks sooner than this has not ended the outage, so the backoff goes on growing. */
const STEADY_MS = 10_000;

/** Whoever reads a subscription. */
export interface Reader<H extends Holder> {
  readonly options: ReceiveOptions;
  /** Once it aborts, no receiver is opened. */
  readonly stopping: AbortSignal;
  /** Notified whenever a holder's demand may have changed, and by us when a receiver has halted or closed. */
  readonly changes: Condition;
  holderFor(open: OpenReceiver): H;
  onError(error: RedeliverError): void;
  onDisconnected?(error: RedeliverError): void;
  onReconnected?(): void;
}

interface Current<H> {
  readonly receiver: Receiver;
  readonly holder: H;
  readonly prefetcher: Prefetcher;
  readonly closing: AbortController;
  readonly openedAt: number;
}

/** Keeps a subscription's messages coming from one broker, by opening a new receiver whenever the last one breaks. */
export class Reconnector<H extends Holder> implements Connectivity {
  connected = true;
  readonly #binding: Binding;
  readonly #reader: Reader<H>;
  #current: Current<H> | undefined;
  #reopening: Promise<void> | undefined;
  #failures = 0;

  constructor(binding: Binding, reader: Reader<H>) {
    this.#binding = binding;
    this.#reader = reader;
  }

  /** `undefined` between receivers. */
  get holder(): H | undefined {
    return this.#current?.holder;
  }

  /** No more messages are on their way here. */
  get halted(): boolean {
    return this.#current?.prefetcher.halted ?? true;
  }

  async open(): Promise<void> {
    const { runtime, route } = this.#binding;
    const { options, stopping, changes } = this.#reader;
    const closing = sharedController();
    let holder: H | undefined;
    let brokenEarly: { cause: unknown } | undefined;
    const report = (cause: unknown): void => {
      if (!closing.signal.aborted) this.#reader.onError(publicError(cause, runtime.scrub));
    };
    const host: ReceiverHost = {
      lost: (which) => holder?.lose(which),
      revoke: async (which, withinMs) => holder?.revoke(which, withinMs),
      giveBack: (buffered, which = () => false) => {
        if (!closing.signal.aborted) holder?.giveBack(buffered, which);
      },
      warn: report,
      broken: (cause) => {
        if (!holder) brokenEarly = { cause };
        else if (!closing.signal.aborted) this.#reopening = this.#reopen(cause);
      },
    };
    const receiver = await runtime.call(ADMIN_TIMEOUT_MS, stopping, async (signal) => {
      const opened = await runtime.driver.open(route, options, host, signal);
      if (signal.aborted || brokenEarly) await closeQuietly(opened);
      if (brokenEarly) throw brokenEarly.cause;
      return opened;
    });
    const open: OpenReceiver = { ...this.#binding, receiver, closed: closing.signal, report };
    holder = this.#reader.holderFor(open);
    const prefetcher = new Prefetcher(open, holder, changes, this);
    this.#current = { receiver, holder, prefetcher, closing, openedAt: runtime.clock.monotonic() };
    if (brokenEarly) host.broken(brokenEarly.cause);
  }

  async #reopen(cause: unknown): Promise<void> {
    const { clock } = this.#binding.runtime;
    const { stopping } = this.#reader;
    if (clock.monotonic() - (this.#current?.openedAt ?? 0) > STEADY_MS) this.#failures = 0;
    const closed = this.#closeReceiver();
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
    const error = publicError(cause, this.#binding.runtime.scrub);
    this.#reader.onError(error);
    if (!this.connected) return;
    this.connected = false;
    this.#reader.onDisconnected?.(error);
  }

  up(): void {
    if (this.connected) return;
    this.connected = true;
    this.#reader.onReconnected?.();
  }

  /** Whatever is still held is left to the broker. */
  async close(): Promise<void> {
    await this.#reopening;
    await this.#closeReceiver();
  }

  async #closeReceiver(): Promise<void> {
    if (!this.#current) return;
    const { receiver, holder, closing } = this.#current;
    this.#current = undefined;
    closing.abort(new RedeliverError('CLOSED', 'The receiver has closed.'));
    holder.lose(() => true);
    this.#reader.changes.notify();
    await closeQuietly(receiver);
  }
}

/** A receiver that cannot close cleanly leaves its messages to be delivered again, which loses nothing. */
async function closeQuietly(receiver: Receiver): Promise<void> {
  await withDeadline(CLOSE_TIMEOUT_MS, undefined, (signal) => receiver.close(signal)).catch(() => {});
}
