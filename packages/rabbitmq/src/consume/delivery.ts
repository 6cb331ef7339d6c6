import type { Delivery } from '@redeliver/core/driver';
import type { Message } from 'amqplib';
import { Received } from '../wire.ts';

/** The delivery count from which core runs a message alone. A classic queue has no count, only a `redelivered` flag. */
const SUSPECT = 3;

/** A delivery, and the consumer `C` that it came through. */
export class RabbitDelivery<C> extends Received implements Delivery {
  readonly consumer: C;
  readonly count: number;
  readonly storedAt: number | undefined;
  /** In monotonic time. The server's consumer timeout runs from here. */
  readonly arrivedAt = performance.now();
  /** When core got it, in monotonic time. */
  handedAt = 0;

  constructor(message: Message, consumer: C) {
    super(message);
    this.consumer = consumer;
    // A copy keeps the timestamp of its original.
    this.storedAt = this.envelope !== undefined && message.fields.exchange === '' ? undefined : this.publishedAt;
    this.count = !message.fields.redelivered ? 1 : this.returns > 0 ? this.returns + 1 : SUSPECT;
  }

  get raw(): Message {
    return this.message;
  }
}
