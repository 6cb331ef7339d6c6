import type { Broker, Subscription } from '@redeliver/core';
import type { Faults } from './proxy.ts';

/** A message as the broker's own client writes or reads it, with none of Redeliver's code in between. */
export interface BareMessage {
  readonly body: Uint8Array;
  readonly key?: string | undefined;
  /** Text headers. On reading, the envelope is among them. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** The broker through its bare client. The suite trusts only this about what a broker holds. */
export interface BareClient {
  /** In one producer batch, where the broker has those. */
  publish(subscription: Subscription, messages: readonly BareMessage[]): Promise<void>;
  /** Every dead letter, left in place. Where the broker cannot delete one, those that were redriven are still there. */
  deadLetters(subscription: Subscription): Promise<BareMessage[]>;
  /** How many messages the group has not settled, waiting retries included. It may lag by a few seconds. */
  unsettled(subscription: Subscription): Promise<number>;
  /** Makes writes to the dead-letter queue fail, by deleting it if possible. Resolves to the function that repairs it. */
  breakDeadLetters(subscription: Subscription): Promise<() => Promise<void>>;
  /** Copies every dead letter, headers and all, to where the group reads, as an operator's script would. */
  copyBack(subscription: Subscription): Promise<void>;
  /**
   * Publishes one message with everything awkward that this broker allows: the most headers, binary, null and repeated
   * ones, a binary key, and every native property. Resolves to a check that throws unless the subscription's last dead
   * letter still has all of it, natively or, where the plan says so, in the envelope.
   */
  publishAwkward(subscription: Subscription): Promise<() => Promise<void>>;
}

/** What the suite needs to know about one running broker. */
export interface Harness {
  readonly name: string;
  /**
   * The module from which a child process takes the export called `name`, to call it with `network.url`. It is
   * resolved from the test file, and must run in plain Node. Default `@redeliver/<name>`.
   */
  readonly module?: string;
  /** A new broker object, through the driver under test. */
  connect(): Broker;
  /** Absent for a broker that is not reached over a network. */
  readonly network?: {
    /** A URL from which another process can make the same broker. */
    readonly url: string;
    /** The loopback port of the messaging protocol. */
    readonly port: number;
    /** Like `connect`, but all messaging goes to this loopback port, where the suite has a proxy or nothing. */
    connectVia(port: number): Broker;
    /** The same as a URL, for a child process. By default `url` with the port replaced, and Node's sockets diverted. */
    urlVia?(port: number): string | Promise<string>;
    /** Brokers that reach for this loopback port with `secret` as their password, key or token: by URL, by options. */
    withSecret(secret: string, port: number): Broker[];
  };
  /** In place of `network`, for a broker that lives in this process. */
  readonly simulation?: {
    /** A new broker object. After `crash` nothing of it reaches the broker, as if its process had been killed. */
    connect(): { readonly broker: Broker; readonly faults: Faults; crash(): void };
  };
  /** A valid source name from lower-case letters, digits and hyphens. */
  sourceName(base: string, ordering: 'key' | 'none'): string;
  /** Whether two groups can read one source. If not, the suite expects the second to be refused. */
  readonly fanOut: boolean;
  /** Whether `bare.unsettled` leaves out what a live consumer holds. Default false. */
  readonly hidesHeld?: boolean;
  /** The shortest `lease` that the broker allows. */
  readonly shortestLeaseMs: number;
  /** The largest ASCII body that the bare client can publish without headers. */
  readonly largestBodyBytes: number;
  readonly bare: BareClient;
  close(): Promise<void>;
}
