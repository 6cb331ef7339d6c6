import { abortable, unreachable } from '@redeliver/core/driver';

export type Call =
  | 'send'
  | 'open'
  | 'receive'
  | 'ack'
  | 'defer'
  | 'release'
  | 'renew'
  | 'mark'
  | 'admin'
  | 'dead-letters'
  | 'retries'
  | 'lock'
  | 'reply';

/** Stands between a call and the broker. It may wait, throw before `apply`, or throw after it, as a lost reply would. */
export type Interceptor = <T>(call: Call, apply: () => T) => T | Promise<T>;

/** What can go wrong with one connection to the memory broker. */
export interface Faults {
  /** Drops the connection, and fails every call until `up`. Messages in flight are delivered again. */
  down(): void;
  up(): void;
  /** As if the process had been killed: messages in flight are delivered again, and no call ever returns. */
  crash(): void;
  /** Replaces the interceptor. */
  intercept(interceptor: Interceptor | undefined): void;
}

export class Connection implements Faults {
  /** Each is told when the connection drops, and whether the process is still there to hear of it. */
  readonly onDrop = new Set<(cause: Error | undefined) => void>();
  readonly #onCall: () => void;
  #state: 'up' | 'down' | 'crashed' = 'up';
  #interceptor: Interceptor | undefined;

  constructor(onCall: () => void) {
    this.#onCall = onCall;
  }

  down(): void {
    this.#state = 'down';
    for (const drop of this.onDrop) drop(unreachable('the memory broker'));
  }

  up(): void {
    if (this.#state === 'down') this.#state = 'up';
  }

  crash(): void {
    this.#state = 'crashed';
    for (const drop of this.onDrop) drop(undefined);
  }

  intercept(interceptor: Interceptor | undefined): void {
    this.#interceptor = interceptor;
  }

  async call<T>(call: Call, signal: AbortSignal, apply: () => T): Promise<T> {
    const checked = (): T => {
      this.#onCall();
      if (this.#state !== 'up') throw unreachable('the memory broker');
      return apply();
    };
    if (this.#state === 'crashed') return abortable(new Promise<T>(() => {}), signal);
    return this.#interceptor ? this.#interceptor(call, checked) : checked();
  }
}
