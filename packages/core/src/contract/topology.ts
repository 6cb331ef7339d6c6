import type { ErrorCode } from '../errors.ts';

/** Queues and topics that exist already. `provision` checks these, and never creates or alters them. */
export interface Names {
  /** The queue that the group reads, on brokers where that is not the source itself. */
  readonly queue?: string;
  /** Where the group's retries and redriven messages go. */
  readonly retry?: string;
  readonly deadLetters?: string;
}

/** A user's subscription, checked, with the policy reduced to what it asks of a broker. */
export interface Route {
  readonly source: string;
  readonly group: string;
  readonly names: Names;
  /** Patterns for the broker to apply. Empty means every message, as it is unless `Driver.filters` accepted them. */
  readonly filter: readonly string[];
  /** `undefined` behaves as `'none'`, but the user has not said so. */
  readonly ordering: 'key' | 'none' | undefined;
  readonly startFrom: 'earliest' | 'latest';
  /** The most handler runs that any error can get. */
  readonly attempts: number;
  /** What to set the broker's own limit on deliveries to. See `checkDeliveryLimit`. */
  readonly deliveryLimit: number;
  /** Deliveries that one stored message may need, for its attempts and for isolating a crash. */
  readonly leastDeliveries: number;
  /** The waits that the policy names itself, without jitter, distinct and ascending. */
  readonly delaysMs: readonly number[];
  /** The longest wait to plan for, jitter included. An `after` or a delayed publish may be longer, and parks repeatedly. */
  readonly longestWaitMs: number;
  /**
   * For brokers that wait in tiers: the tiers' waits, ascending. See `tierFor`. Those above `longestWaitMs` are
   * optional: an earlier release did not create them, and a send to a missing one is `refused`.
   */
  readonly tiersMs: readonly number[];
}

export interface Resource {
  /** In the broker's own words: `queue`, `topic`, `exchange`, `consumer group`. */
  readonly kind: string;
  readonly name: string;
  readonly role: 'source' | 'queue' | 'retry' | 'dead-letters' | 'marks';
  /** Named by the user, and left as it is. */
  readonly adopted: boolean;
  /** Other subscriptions use it too, although it is not adopted. */
  readonly shared?: boolean;
  readonly settings: Readonly<Record<string, string | number | boolean>>;
}

export interface Mechanism {
  /** `native`: a feature of the broker does it. `emulated`: Redeliver builds it, as with every retry that is a copy. */
  readonly support: 'native' | 'emulated' | 'none';
  /** A phrase that fits a table cell. */
  readonly how: string;
}

/** What a broker does for a route. Core adds the timeline, and refuses waits beyond the limits. */
export interface BrokerPlan {
  readonly resources: readonly Resource[];
  readonly permissions: { readonly consume: readonly string[]; readonly provision: readonly string[] };
  readonly retry: Mechanism;
  readonly backoff: Mechanism;
  readonly deadLetters: Mechanism;
  /** What `ordering: 'key'` uses, and what a waiting key then blocks, whether or not this route asks for it. */
  readonly ordering: Mechanism & { readonly blocks: string };
  readonly crashIsolation: Mechanism;
  /** How long after its due time a retry starts, at p99, on a consumer with a free slot. */
  readonly latenessMs: number;
  /** The broker's counts are estimates that lag, so one zero proves nothing. */
  readonly approximateCounts?: boolean;
  /** By how much they may lag, if that is more than 3 s. */
  readonly countLagMs?: number;
  readonly limits: {
    /** The longest single wait. */
    readonly waitMs: number;
    /** How long a consumer may keep one delivery. With `ordering: 'key'` that bounds the sum of a message's waits. */
    readonly holdMs: number;
    /** How long dead letters are kept. `Infinity` until they are removed. */
    readonly retentionMs: number;
    readonly messageBytes: number;
    /** Native headers, before the envelope takes the rest. */
    readonly headers: number;
  };
  /** What this mode or these names give up, and anything else that an operator should know. Whole sentences. */
  readonly notes: readonly string[];
  /** The resources as files for other tools, by format name. */
  readonly formats?: Readonly<Record<string, () => string>>;
}

/** A difference between the plan and the live broker. `consume` refuses to start on an `error`. */
export interface Finding {
  readonly severity: 'error' | 'warning';
  readonly code: ErrorCode;
  /** With the values. */
  readonly problem: string;
  readonly fix: string;
  /** On `NOT_CHECKED`: only an optional interface, which the user has not configured, could check it. Nothing failed. */
  readonly notConfigured?: boolean;
}

/** As exact as the broker can say. A lookup that fails is an error, and never a zero. */
export interface Counts {
  /** Not yet settled, and not known to be waiting. That includes what consumers hold. */
  readonly backlog: number;
  /** Retries that the broker holds. Where it cannot tell them from deliveries in flight, those too. */
  readonly waiting: number;
  readonly deadLetters: number;
  /**
   * Why a figure may be too low at this moment, as a whole sentence under that figure's name: a consumer or a reader is
   * connected, say, and the broker does not count what it holds. Left out when nothing can be missing.
   */
  readonly partial?: { readonly [figure in 'backlog' | 'waiting' | 'deadLetters']?: string | undefined } | undefined;
}
