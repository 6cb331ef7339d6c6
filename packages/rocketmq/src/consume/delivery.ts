import { type Delivery, ENVELOPE_HEADER, type Headers } from '@redeliver/core/driver';
import { inflate } from '../protocol/compression.ts';
import { epochMs, model } from '../protocol/stubs.ts';
import { headersOf, type KeyFields, keyOf, propertiesOf } from '../wire.ts';

/** A message that is invisible to the rest of its group. */
export interface Leased extends Delivery {
  readonly topic: string;
  readonly id: string;
  /** When the broker wrote this record. A retry in place writes another. */
  readonly writtenAt: number;
  /** Each change of invisibility replaces it. The broker answers OK to an older one, and does nothing. */
  handle: string;
  /** When its invisibility last began, in monotonic time. */
  leasedAt: number;
}

/** A message as the proxy hands it over. */
export class Received implements Leased {
  readonly topic: string;
  readonly id: string;
  readonly body: Uint8Array;
  readonly count: number;
  readonly envelope: string | undefined;
  handle: string;
  leasedAt: number;
  readonly #message: model.Message;
  readonly #system: model.SystemProperties;
  readonly #compressed: boolean;

  constructor(topic: string, message: model.Message, now: number) {
    const system = message.getSystemProperties() as model.SystemProperties;
    const stored = message.getBody_asU8();
    const body = system.getBodyEncoding() === model.Encoding.GZIP ? inflate(stored) : stored;
    this.topic = topic;
    this.id = system.getMessageId();
    this.body = body ?? stored;
    this.count = system.getDeliveryAttempt() || 1;
    this.envelope = message.getUserPropertiesMap().get(ENVELOPE_HEADER);
    this.handle = system.getReceiptHandle() ?? '';
    this.leasedAt = now;
    this.#message = message;
    this.#system = system;
    this.#compressed = body === undefined;
  }

  get writtenAt(): number {
    return epochMs(this.#system.getStoreTimestamp());
  }

  /** The producer's time, which is the only one that stays the same through retries in place. */
  get storedAt(): number {
    const system = this.#system;
    return Math.max(epochMs(system.getBornTimestamp()), epochMs(system.getDeliveryTimestamp())) || this.writtenAt;
  }

  get key(): string | undefined {
    return keyOf(this.#keyFields());
  }

  get subject(): string | undefined {
    return this.#system.getTag() || undefined;
  }

  get headers(): Headers {
    return headersOf(this.#message.getUserPropertiesMap().getEntryList());
  }

  get properties(): Headers | undefined {
    return propertiesOf(this.#keyFields(), this.#compressed);
  }

  /** A copy, since the fields above are read from the original on demand. */
  get raw(): model.Message {
    return model.Message.deserializeBinary(this.#message.serializeBinary());
  }

  #keyFields(): KeyFields {
    return { id: this.id, keys: this.#system.getKeysList(), group: this.#system.getMessageGroup() };
  }
}
