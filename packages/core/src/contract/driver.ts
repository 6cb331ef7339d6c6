import type { Clock } from '../clock.ts';
import type { LetterCursor } from './letters.ts';
import type { Expiry, Lock, Replies, RetryCursor } from './operations.ts';
import type { ReceiveOptions, Receiver, ReceiverHost } from './receiver.ts';
import type { Result } from './result.ts';
import type { BrokerPlan, Counts, Finding, Route } from './topology.ts';
import type { Wire, WireRules } from './wire.ts';

export interface Server {
  readonly host: string;
  readonly port?: number | undefined;
  /** On a broker whose names are scoped by one. */
  readonly namespace?: string | undefined;
}

/** A source reaches every group. An inbox reaches only its route's group. */
export type Destination =
  | { readonly kind: 'source'; readonly source: string }
  | { readonly kind: 'inbox' | 'dead-letters'; readonly route: Route };

export interface Outgoing extends Wire {
  /**
   * For an inbox: park the message for as long as the broker can without going past this. Arriving early is fine, since
   * the envelope has the due time. 0 everywhere else, and with `ordering: 'key'` core holds what arrives early.
   */
  readonly waitMs: number;
  /** For a retry: the runs that have failed so far, for brokers whose other clients expect that in a header. */
  readonly attempts: number;
}

/**
 * How one broker does what core has decided. A driver connects on first use, connects again on the next use after a
 * failure, and by itself neither retries nor prints. Every call stops waiting when its signal aborts.
 *
 * It throws, and reports as a result's `cause`, a `RedeliverError` wherever it can name the trouble:
 * `BROKER_UNREACHABLE`, `ACCESS_DENIED`, `NOT_PROVISIONED`, `MESSAGE_TOO_LARGE`. Core calls the rest `BROKER_ERROR`.
 */
export interface Driver {
  readonly name: string;
  /** Passwords, tokens and keys. Core removes them from every error, event and dead letter. */
  readonly secrets: readonly string[];
  /** For a broker with a time of its own. */
  readonly clock?: Clock;
  /** For telemetry: the first address that it was given, where that is known. */
  readonly server?: Server | undefined;

  /** Whether the broker itself can apply these subject patterns. If not, or without this method, core filters. */
  filters?(patterns: readonly string[]): boolean;

  /** Pure. Throws `INVALID_NAME` or `UNSUPPORTED` for a route that it cannot honour. Core calls it before all below. */
  plan(route: Route): BrokerPlan;
  /**
   * Creates what is missing, and resolves once it can be used. It is safe to repeat and to run twice at once. It deletes
   * nothing, lowers no limit and never moves a group's position, since consumers with an older policy may be running.
   */
  provision(route: Route, signal: AbortSignal): Promise<void>;
  /** Compares the plan with the live broker, changing nothing. What it lacks the rights to check is a warning. */
  inspect(route: Route, signal: AbortSignal): Promise<Finding[]>;
  /** Must not depend on the route's policy, which operators' tools do not know. Nor must any operation below. */
  count(route: Route, signal: AbortSignal): Promise<Counts>;

  /** Pure and cheap. Throws `INVALID_NAME` for a source that the broker cannot have. */
  rules(to: Destination): WireRules;
  /**
   * Resolves once each message is stored durably or has failed. It creates no destination. It splits any number of
   * messages into requests, so that one that is too large is `refused` alone. Where the destination keeps order, it stores a
   * key's messages in the order given. Core passes the same object again when it repeats a send.
   */
  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]>;

  /** Resolves once it is receiving. Retries that an older or newer policy parked must reach it too. */
  open(route: Route, options: ReceiveOptions, host: ReceiverHost, signal: AbortSignal): Promise<Receiver>;

  /**
   * With `'read'` neither core nor the driver sends, deletes or uses up anything: where going on would need that, the
   * cursor ends as `partial`. With `'remove'` core holds the lock.
   */
  openDeadLetters(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<LetterCursor>;
  /** `purpose` is as above. Without it, core reports all of `count().waiting` as out of reach. */
  openRetries?(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<RetryCursor>;
  /**
   * One try: `undefined` if another holder has it, which may be this same driver object. Core waits and tries again.
   * What it needs on the broker it creates on demand, with no more rights than `openDeadLetters` needs. Without this
   * method, changes do not exclude each other, and the driver fails the conformance suite.
   */
  lock?(route: Route, signal: AbortSignal): Promise<Lock | undefined>;
  /** Without it, a redrive with canaries is refused. */
  readonly replies?: Replies;
  /** The group's connected consumers, without our own cursors and locks. `undefined` if the broker does not tell. */
  consumers?(route: Route, signal: AbortSignal): Promise<number | undefined>;
  /** `undefined` if dead letters stay until they are removed. Consumers call it too, at start and every few hours. */
  expiry?(route: Route, signal: AbortSignal): Promise<Expiry | undefined>;

  /**
   * Called after receivers and cursors have closed. It leaves nothing that keeps the process alive, also with the
   * broker down, and leaves open a client that the user passed in.
   */
  close(signal: AbortSignal): Promise<void>;
}
