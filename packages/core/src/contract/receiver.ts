import type { Batching, Result } from './result.ts';
import type { Wire } from './wire.ts';

/** One hand-over of a message. A driver extends it with whatever it needs to settle it. */
export interface Delivery extends Wire {
  /**
   * How often this stored message has been delivered, this time included: 1 unless it came back. A `defer` and a
   * crash each add one. Where the broker counts no crashes, the driver does. It may overstate, as when all it knows is
   * "again": from 3 a message only runs alone, and `marks` decide whether it is to blame.
   */
  readonly count: number;
  /** When the broker stored it, in epoch milliseconds, if known. */
  readonly storedAt: number | undefined;
  /** The client's own object, for the handler, which may damage it: settling must not depend on it. */
  readonly raw: unknown;
}

export interface ReceiveOptions {
  /** Messages that handlers work on at once. */
  readonly concurrency: number;
  /** How long the broker should wait for a silent consumer before it gives its messages to another. */
  readonly leaseMs: number;
  /** For migration: also hand over waiting retries, now, wherever the broker lets us. No handler will run. */
  readonly sweep: boolean;
}

/** How a receiver tells core what happened between calls. */
export interface ReceiverHost<D extends Delivery = Delivery> {
  /** These are gone already. Core aborts their handlers and will not settle them. */
  lost(which: (delivery: D) => boolean): void;
  /**
   * These are about to go, as in a rebalance. Core starts no more of them, and resolves once those that are running
   * have been settled, or after `withinMs`. The rest are then lost.
   */
  revoke(which: (delivery: D) => boolean, withinMs: number): Promise<void>;
  /**
   * Has core give back, as in a pause, the `buffered` deliveries, which `receive` has not returned, and those of its own
   * that match and have not started. It may be called at any time before `close`, also from within another call.
   */
  giveBack(buffered: readonly D[], which?: (delivery: D) => boolean): void;
  /** The receiver is dead and all its deliveries are lost. Core closes it, and opens another with backoff. */
  broken(cause: unknown): void;
  /** Trouble that the receiver recovers from by itself. It becomes an `error` event. */
  warn(cause: unknown): void;
}

export interface ReceiverLimits {
  /**
   * For `receive`. Core opens more calls while they come back full, and falls back to one when idle.
   * It reads `concurrent` after each call, so a driver may adapt that.
   */
  readonly receive: Batching;
  /** For `ack`, `defer`, `release`, `reject` and `renew`, each by itself. */
  readonly settle: Batching;
  /** Most deliveries to hold beyond the free handler slots. Core takes only what will start within a moment. */
  readonly readAhead: number;
  /** A message that arrives at most this long before it is due waits in memory. An earlier one is sent to wait again. */
  readonly holdMs: number;
  /**
   * How a delivery that has not run goes back, on `stop` or `pause`, without spending an attempt.
   * - `close`: closing the receiver does it. Core keeps them through a pause.
   * - `release`: through `release`. With `ordering: 'key'`, only for a broker that withholds a key while any of it is out.
   * - `copy`: core sends a copy to the inbox, then acks. Not with `ordering: 'key'`.
   * - `never`: it cannot, so core runs what it has received.
   */
  readonly giveBack: 'close' | 'release' | 'copy' | 'never';
  /** `mode: 'native'`: core tries `defer` and `reject` before any copy, and `count` is the attempt. */
  readonly native: boolean;
}

/**
 * Crash markers: durable records that a message is about to run alone. They outlive the process, and every consumer of
 * the group sees them. Core has one marker open at a time, and only for a message that has come back more than once.
 */
export interface Marks<D extends Delivery = Delivery> {
  /**
   * Resolves once the marker, and every `ack` and `clear` before it, would survive a kill. The result is the number of
   * earlier markers on this message that were never cleared.
   * Too low a number costs one more crash; it must never be too high.
   * `fingerprint` is 32 hex digits that name the message on every delivery.
   */
  add(delivery: D, fingerprint: string, signal: AbortSignal): Promise<number>;
  /** Removes all markers on the message, after the process has survived it or it has been dead-lettered. */
  clear(delivery: D, fingerprint: string, signal: AbortSignal): Promise<void>;
}

/**
 * One consumer's connection to a subscription: its source and its inbox. Calls overlap, but never two for the same
 * delivery. Each returns one result an item, in order. Core gives each a deadline and repeats what fails, with
 * backoff, so a driver retries nothing.
 *
 * With `ordering: 'key'`, `receive` returns each key's messages in order, and no other consumer gets a key while this one
 * holds a delivery of it. Core then keeps retries in memory, and calls no `defer`.
 */
export interface Receiver<D extends Delivery = Delivery> {
  readonly limits: ReceiverLimits;
  /**
   * Waits for 1 to `max` deliveries, due retries before the backlog. It may return none after a long poll. Once `signal`
   * aborts it returns as soon as it can without stranding a message. If it throws, core backs off and calls again.
   */
  receive(max: number, signal: AbortSignal): Promise<D[]>;
  /**
   * Stops whatever fetches between calls of `receive`, until the next one, and returns the deliveries that were
   * buffered. Needed unless `giveBack` is `close`, or nothing is buffered.
   */
  halt?(signal: AbortSignal): Promise<D[]>;
  /** It may resolve before the broker has heard, if `close` and `marks.add` flush. */
  ack(deliveries: readonly D[], signal: AbortSignal): Promise<Result[]>;
  /**
   * Retries in place: the same message returns after at least `waitMs`, with `count` one higher. On `refused`, or
   * without this method, core sends a copy to the inbox.
   */
  defer?(items: readonly { readonly delivery: D; readonly waitMs: number }[], signal: AbortSignal): Promise<Result[]>;
  /** Makes them available again at once. With `giveBack: 'copy'` it is the fallback for a copy that is refused. */
  release?(deliveries: readonly D[], signal: AbortSignal): Promise<Result[]>;
  /** Has the broker itself move them to the dead-letter queue: the last resort when no copy fits. */
  reject?(deliveries: readonly D[], signal: AbortSignal): Promise<Result[]>;
  /** For a broker that takes messages back after a time. Core renews when a third of it has passed. */
  readonly lease?: {
    readonly durationMs: number;
    renew(deliveries: readonly D[], signal: AbortSignal): Promise<Result[]>;
  };
  /** Without markers a suspect still runs alone, but only the broker's own limit dead-letters it. */
  readonly marks?: Marks<D>;
  /** Flushes acks and leaves cleanly. Once `signal` aborts it drops its connections and resolves. */
  close(signal: AbortSignal): Promise<void>;
}
