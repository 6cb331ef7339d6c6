import type { Batching } from './result.ts';

/** What a header can hold. An array is a repeated header, or the broker's own list type. */
export type HeaderValue = string | number | boolean | null | Uint8Array | readonly HeaderValue[] | Headers;

export interface Headers {
  readonly [name: string]: HeaderValue;
}

/** A key is text wherever its bytes are UTF-8. */
export type Key = string | Uint8Array;

/** The header in which a driver stores `Wire.envelope`. */
export const ENVELOPE_HEADER = 'redeliver';

/** What a message is, whichever broker holds it. Every hop must keep all of it. */
export interface Content {
  readonly id?: string | undefined;
  /** `null` is a tombstone. */
  readonly body: Uint8Array | null;
  readonly key?: Key | undefined;
  /** The routing key or tag. */
  readonly subject?: string | undefined;
  /** The producer's own: never the envelope, nor what a broker adds as it moves a message. */
  readonly headers: Headers;
  /**
   * Native fields that a producer set and a copy must keep, each named `<broker>.<field>`: a content type, an event
   * time. Core stores these names in envelopes and export files, so a driver never renames one.
   */
  readonly properties?: Headers | undefined;
}

/**
 * A message as one broker stores it. Core reads `headers`, `properties`, `key` and `subject` only when it needs them,
 * so a driver can make them getters.
 */
export interface Wire extends Content {
  /** Printable ASCII, and opaque to a driver. */
  readonly envelope?: string | undefined;
}

/**
 * What one destination can store natively. Core moves the rest into the envelope, and restores it on receipt.
 *
 * `key`, `subject` and `header` return what a receiver would read back: the very same value if it survives, a stand-in
 * (such as `'5'` for `5`) if bare consumers should see something, or `undefined` to store nothing. Unless it is the
 * same value, the envelope keeps the original.
 */
export interface WireRules {
  /** The envelope counts as one. */
  readonly maxHeaders: number;
  /** For a destination where each message may need a round trip: the most that fit the deadline of one `send`. */
  readonly maxPerSend?: number;
  /**
   * For a source: `publish` keeps up to `concurrent` sends open, and splits a burst of calls into sends of at least `size`
   * messages. Unless the source is `unordered`, open sends never share a key, and while none fails the driver must store
   * them in the order in which it was called. Default: one send at a time.
   */
  readonly publishing?: Batching;
  /** It keeps no order, so neither does core. */
  readonly unordered?: boolean;
  /** If not, core stores a short, non-empty ASCII form. */
  holdsBody(body: Uint8Array | null): boolean;
  /** Whether a receiver would read back this id, and not one that the broker made. */
  holdsId(id: string): boolean;
  holdsProperty(name: string, value: HeaderValue): boolean;
  key(key: Key): Key | undefined;
  subject(subject: string): string | undefined;
  header(name: string, value: HeaderValue): HeaderValue | undefined;
}
