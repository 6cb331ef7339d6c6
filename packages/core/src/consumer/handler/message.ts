import type { Headers } from '../../contract/wire.ts';
import type { Properties } from '../../envelope/properties.ts';

/** What a handler gets. Nothing that it does to this changes the retry or the dead letter. */
export interface Message<T = undefined> {
  /** The same on every attempt. Where the producer set none, from the first retry on. */
  readonly id: string;
  /** This run's number, from 1. */
  readonly attempt: number;
  readonly body: Buffer;
  readonly key: string | undefined;
  /** The routing key or tag that it was published with. */
  readonly subject: string | undefined;
  /** The producer's own. */
  readonly headers: Headers;
  /** The source that it came from. */
  readonly source: string;
  readonly properties: Properties;
  /** It was published with no body at all, which on Kafka deletes its key. */
  readonly tombstone: boolean;
  /** What `decode` or `schema` made of it. */
  readonly value: T;
  /** The client library's own object. */
  readonly raw: unknown;
  text(): string;
  /** If the body is not JSON, what it throws dead-letters the message as `undecodable`. */
  json<J = unknown>(): J;
}

export interface Context {
  /** This run's number, from 1. In a batch, the first message's. */
  readonly attempt: number;
  /** Aborts on `timeout`, when `stop` has run out of time, and when the broker takes the message back. */
  readonly signal: AbortSignal;
}
