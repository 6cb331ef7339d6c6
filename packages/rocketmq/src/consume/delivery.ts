import { type Delivery, ENVELOPE_HEADER, type Headers } from '@redeliver/core/driver';
import { inflate } from '../protocol/compression.ts';
import { readProxyMessage } from '../protocol/proxy-message.ts';
import { model } from '../protocol/stubs.ts';
import { headersOf, keyOf, propertiesOf } from '../wire.ts';

/** A message that is invisible to the rest of its group. */
export interface Leased extends Delivery {
  readonly topic: string;
  readonly id: string;
  /** When the broker wrote this record. A retry in place writes another. */
  readonly writtenAt: number;
  count: number;
  /** Each change of invisibility replaces it. The broker answers OK to an older one, and does nothing. */
  handle: string;
  /** When its invisibility last began, in monotonic time. */
  leasedAt: number;
}

/** A message as the proxy delivers it. */
export class Received implements Leased {
  readonly topic: string;
  readonly id: string;
  readonly body: Uint8Array;
  readonly key: string | undefined;
  readonly subject: string | undefined;
  readonly headers: Headers;
  readonly properties: Headers | undefined;
  readonly envelope: string | undefined;
  readonly storedAt: number;
  readonly writtenAt: number;
  count: number;
  handle: string;
  leasedAt: number;
  readonly #bytes: Buffer;

  constructor(topic: string, bytes: Buffer, now: number) {
    const message = readProxyMessage(bytes);
    const body = message.compressed ? inflate(message.body) : message.body;
    this.topic = topic;
    this.id = message.id;
    this.body = body ?? message.body;
    this.key = keyOf(message);
    this.subject = message.tag || undefined;
    this.headers = headersOf(message.properties);
    this.properties = propertiesOf(message, body === undefined);
    this.envelope = message.properties.find(([name]) => name === ENVELOPE_HEADER)?.[1];
    // The producer's time is the only one that stays the same through retries in place.
    this.storedAt = Math.max(message.bornAt, message.deliverAt) || message.storedAt;
    this.writtenAt = message.storedAt;
    this.count = message.deliveries || 1;
    this.handle = message.handle;
    this.leasedAt = now;
    this.#bytes = bytes;
  }

  /** From a copy, since `body` shares memory with the original. */
  get raw(): model.Message {
    return model.Message.deserializeBinary(Uint8Array.from(this.#bytes));
  }
}
