import type { Delivery, Receiver } from '../../contract/receiver.ts';
import type { Binding } from '../../topology/plan.ts';

/** One receiver, from its opening until it breaks or is closed. */
export interface OpenReceiver extends Binding {
  readonly receiver: Receiver;
  /** Aborts at its end. */
  readonly closed: AbortSignal;
  /** Tells the user of trouble that we recover from. */
  report(cause: unknown): void;
}

export type Which = (delivery: Delivery) => boolean;

/** How many more deliveries are wanted. */
export interface Demand {
  /** How many could start at once. */
  readonly now: number;
  /** How many more would start within a moment. */
  readonly soon: number;
  /** The most that memory allows, which caps their sum. */
  readonly most: number;
}

/** Takes one receiver's deliveries and settles them: a consumer, or a migration. `ReceiverHost` explains the methods. */
export interface Holder {
  /** `undefined` halts the receiver, until there is a demand again. */
  demand(): Demand | undefined;
  accept(deliveries: readonly Delivery[]): void;
  giveBack(buffered: readonly Delivery[], which: Which): void;
  revoke(which: Which, withinMs: number): Promise<void>;
  lose(which: Which): void;
}
