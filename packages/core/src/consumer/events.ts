import { nextTurn } from '../clock.ts';
import type { Finding } from '../contract/topology.ts';
import type { Failure } from '../dead-letters/failure.ts';
import { RedeliverError } from '../errors.ts';
import { checkFunction, formatMs, oneOf } from '../options.ts';
import { printWarning } from '../topology/provision.ts';
import type { Stall } from './dispatch/stalls.ts';
import type { Message } from './handler/message.ts';

interface AboutMessage {
  readonly id: string;
  /** As it was received, without `value`. It is not enumerable. */
  readonly message: Message<unknown>;
}

/** An outcome's event fires once the broker has accepted the outcome. Times are epoch milliseconds. */
export interface ConsumerEvents {
  handled: AboutMessage & { readonly attempt: number };
  retry: AboutMessage & {
    /** The run that failed. */
    readonly attempt: number;
    readonly error: unknown;
    readonly delayMs: number;
    readonly dueAt: number;
  };
  'dead-letter': AboutMessage & { readonly failure: Failure };
  discard: AboutMessage & { readonly attempt: number; readonly error: unknown };
  /** The broker took back a message whose handler had started, and will deliver it again. */
  lost: { readonly id: string };
  /** Trouble with the broker or with a callback. The consumer keeps trying. */
  error: RedeliverError;
  disconnected: { readonly broker: string; readonly error: RedeliverError };
  reconnected: { readonly broker: string };
  /** `value` is there for a breaker with `by`. */
  breaker: { readonly state: 'open' | 'probing' | 'closed'; readonly value?: string };
  /** A message that may have killed a process is running alone. `crashes` is how often it has done so alone. */
  isolation: { readonly id: string; readonly crashes: number };
  /** Healthy messages have had to wait for 30 s. It repeats every 5 minutes. With no listener it is an `error`. */
  stalled: Stall;
  /** At start: what `doctor` would warn of. With no listener it is a process warning. */
  warning: Finding;
}

export type EventName = keyof ConsumerEvents;
export type Listener<E extends EventName> = (event: ConsumerEvents[E]) => unknown;

const NAMES = [
  ...(['handled', 'retry', 'dead-letter', 'discard', 'lost'] as const),
  ...(['error', 'disconnected', 'reconnected', 'breaker', 'isolation', 'stalled', 'warning'] as const),
];

const REPEAT_EVENT_MS = 1000;
const REPEAT_WARNING_MS = 60_000;

/** Unlike Node's emitter, it survives a listener that throws or rejects, and an `error` that nobody hears. */
export class Events {
  readonly #listeners: { [E in EventName]?: Listener<E>[] } = {};
  readonly #reportedAt = new Map<string, number>();
  #early: (() => void)[] | undefined = [];

  on<E extends EventName>(name: E, listener: Listener<E>): void {
    oneOf('The event', name, NAMES);
    checkFunction('The listener', listener);
    this.#set(name, [...(this.#listeners[name] ?? []), listener]);
  }

  off<E extends EventName>(name: E, listener: Listener<E>): void {
    this.#set(name, this.#listeners[name]?.filter((each) => each !== listener) ?? []);
  }

  #set<E extends EventName>(name: E, listeners: Listener<E>[]): void {
    (this.#listeners as Record<E, Listener<E>[] | undefined>)[name] = listeners.length > 0 ? listeners : undefined;
  }

  /** Lets the hot path skip building an event. */
  wants(name: EventName): boolean {
    return this.#listeners[name] !== undefined;
  }

  emit<E extends EventName>(name: E, event: ConsumerEvents[E]): void {
    for (const listener of this.#listeners[name] ?? []) {
      const failed = (cause: unknown): void => {
        const error = new RedeliverError('CALLBACK_FAILED', `A listener for "${name}" threw.`, { cause });
        if (name === 'error') this.#warn(error);
        else this.report(error);
      };
      try {
        const returned = listener(event);
        if (returned instanceof Promise) returned.catch(failed);
      } catch (cause) {
        failed(cause);
      }
    }
  }

  /** With no listener it is a process warning, since a stalled message must not be silent. */
  report(error: RedeliverError): void {
    if (this.#early) this.#early.push(() => this.report(error));
    else if (!this.wants('error')) this.#warn(error);
    else if (this.#isNews(error.code, REPEAT_EVENT_MS)) this.emit('error', error);
  }

  /** A stall is `expected` if the user has said that handlers may take that long. */
  stalled(stall: Stall, expected: boolean): void {
    if (this.wants('stalled')) this.emit('stalled', stall);
    else if (!expected) {
      this.report(
        new RedeliverError('STALLED', `The consumer has been held up for ${formatMs(stall.forMs)}. ${stall.message}`),
      );
    }
  }

  finding(finding: Finding): void {
    if (this.#early) this.#early.push(() => this.finding(finding));
    else if (this.wants('warning')) this.emit('warning', finding);
    else printWarning(finding);
  }

  /** Raises the errors and warnings from the start, one turn after `consume` resolves, so its caller can add listeners. */
  open(): void {
    nextTurn(() => {
      const early = this.#early ?? [];
      this.#early = undefined;
      for (const raise of early) raise();
    });
  }

  #warn(error: RedeliverError): void {
    if (!this.#isNews(`warning ${error.code}`, REPEAT_WARNING_MS)) return;
    process.emitWarning(error.message, { type: 'RedeliverWarning', code: error.code });
  }

  /** Limits repeats, since one outage fails thousands of messages in the same way. */
  #isNews(key: string, repeatMs: number): boolean {
    const now = performance.now();
    if (now - (this.#reportedAt.get(key) ?? -repeatMs) < repeatMs) return false;
    this.#reportedAt.set(key, now);
    return true;
  }
}
