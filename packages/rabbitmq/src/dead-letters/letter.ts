import type { ForeignFailure, Route, StoredLetter } from '@redeliver/core/driver';
import type { Message } from 'amqplib';
import { binaryText } from '../protocol/amqplib-internals.ts';
import { PERSISTENT, type Publication } from '../protocol/frames.ts';
import { deathsIn, firstSubject, foreignFailure } from '../protocol/x-death.ts';
import { Received, TEXT_PROPERTIES } from '../wire.ts';

/** A dead letter that a cursor holds. */
export class Letter extends Received implements StoredLetter {
  readonly #queue: string;
  readonly #route: Route;
  removed = false;

  constructor(message: Message, queue: string, route: Route) {
    super(message);
    this.#queue = queue;
    this.#route = route;
  }

  /** Its present routing key is only the one that it was dead-lettered with. */
  override get subject(): string | undefined {
    return firstSubject(this.fields) ?? super.subject;
  }

  get storedAt(): number | undefined {
    return deathsIn(this.fields)[0]?.at ?? this.publishedAt;
  }

  get foreign(): ForeignFailure | undefined {
    return foreignFailure(this.fields, this.#route);
  }

  /** A copy, as a new message for the same queue. */
  asNewMessage(): Publication {
    const { 'x-delivery-count': _count, CC: _cc, ...headers } = this.fields;
    const { properties } = this.message;
    const texts = TEXT_PROPERTIES.map((name) => [name, binaryText(properties, name) ?? properties[name]]);
    const copied = {
      ...properties,
      ...Object.fromEntries(texts),
      headers,
      userId: undefined,
      deliveryMode: PERSISTENT,
    };
    return { routingKey: this.#queue, body: this.body, properties: copied };
  }
}
