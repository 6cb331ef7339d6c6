import { batched } from '../../batcher.ts';
import { reconnectDelayMs, sleep } from '../../clock.ts';
import type { Outgoing } from '../../contract/driver.ts';
import { type Batching, LOST, type Result } from '../../contract/result.ts';
import { callForEach } from '../../send.ts';
import type { HeldMessage } from '../receive/held-message.ts';
import type { OpenReceiver } from '../receive/open-receiver.ts';

const COPY_BATCHING: Batching = { size: 500, concurrent: 8 };
const ABSENT: Result = { status: 'refused', cause: new Error('The broker has no other way to settle this message.') };

type BatchCall<T> = (items: T[], signal: AbortSignal) => Promise<Result[]>;
type Call = (message: HeldMessage) => Promise<Result>;

/** Calls to the broker: for one message as the caller sees it, batched underneath, and repeated while they fail. */
export class Calls {
  /** Messages for which a call has failed. The caller removes them when it is done with them. */
  readonly stuck = new Set<HeldMessage>();
  readonly ack: Call;
  readonly release: Call;
  readonly reject: Call;
  /** Until the message's `dueAt`. */
  readonly defer: Call;
  readonly #open: OpenReceiver;
  readonly #onStuck: () => void;
  readonly #send: Record<'inbox' | 'dead-letters', (copy: Outgoing) => Promise<Result>>;
  #nextTry: Promise<void> | undefined;
  #rounds = 0;

  constructor(open: OpenReceiver, onStuck: () => void) {
    const { receiver, runtime, route } = open;
    this.#open = open;
    this.#onStuck = onStuck;
    const byDelivery = (method: 'ack' | 'release' | 'reject'): Call => {
      const call = receiver[method]?.bind(receiver);
      const deliveriesOf = (messages: HeldMessage[]) => messages.map((message) => message.delivery);
      return this.#settling(call && ((messages, signal) => call(deliveriesOf(messages), signal)));
    };
    this.ack = byDelivery('ack');
    this.release = byDelivery('release');
    this.reject = byDelivery('reject');
    const defer = receiver.defer?.bind(receiver);
    const withWaits = (messages: HeldMessage[], now = runtime.clock.now()) =>
      messages.map(({ delivery, dueAt }) => ({ delivery, waitMs: Math.max(0, dueAt - now) }));
    this.defer = this.#settling(defer && ((messages, signal) => defer(withWaits(messages), signal)));
    const sender = (kind: 'inbox' | 'dead-letters'): ((copy: Outgoing) => Promise<Result>) =>
      this.#batched(COPY_BATCHING, (copies: Outgoing[], signal) =>
        runtime.driver.send({ kind, route }, copies, signal),
      );
    this.#send = { inbox: sender('inbox'), 'dead-letters': sender('dead-letters') };
  }

  send(message: HeldMessage, kind: 'inbox' | 'dead-letters', copy: Outgoing): Promise<Result> {
    return this.#persist(message, (again) => {
      // Time has passed since the first try. It stays the same object, by which a driver knows a repeat.
      if (again && copy.waitMs > 0) {
        Object.assign(copy, { waitMs: Math.max(0, message.dueAt - this.#open.runtime.clock.now()) });
      }
      return this.#send[kind](copy);
    });
  }

  /** Reports the trouble, and waits for the next try. Stuck messages share one wait, so that their batches stay full. */
  backOff(message: HeldMessage, cause: unknown): Promise<void> {
    const { runtime, closed } = this.#open;
    if (this.stuck.size === 0) this.#rounds = 0;
    this.stuck.add(message);
    this.#onStuck();
    if (!this.#nextTry) {
      this.#nextTry = sleep(runtime.clock, reconnectDelayMs(++this.#rounds), closed).then(() => {
        this.#nextTry = undefined;
      });
      this.#open.report(cause);
    }
    return this.#nextTry;
  }

  async #persist(message: HeldMessage, call: (again: boolean) => Promise<Result>): Promise<Result> {
    for (let again = false; message.held; again = true) {
      const result = await call(again);
      if (result.status !== 'failed') return result;
      await this.backOff(message, result.cause);
    }
    return LOST;
  }

  #batched<T>(batching: Batching, call: BatchCall<T>): (item: T) => Promise<Result> {
    const { runtime, closed } = this.#open;
    return batched(batching, (items: T[]) => callForEach(runtime, items, closed, (signal) => call(items, signal)));
  }

  #settling(call: BatchCall<HeldMessage> | undefined): Call {
    if (!call) return async () => ABSENT;
    const once = this.#batched(this.#open.receiver.limits.settle, call);
    return (message) =>
      this.#persist(message, async () => {
        // A renewal that landed later would undo a retry's delay, or make this delivery's handle stale.
        while (message.call) await message.call;
        if (!message.held) return LOST;
        const open = once(message);
        message.call = open;
        const result = await open;
        if (result.status === 'failed' || result.status === 'refused') message.call = undefined;
        return result;
      });
  }
}
