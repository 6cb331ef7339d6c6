import type { Delivery } from '@redeliver/core/driver';
import type { Consumer, Message } from 'pulsar-client';
import { Received } from '../wire.ts';

/** A record in the crash journal, and how many of the messages that it names are not settled yet. */
export interface HeldRecord {
  readonly key: string;
  unsettled: number;
}

export class PulsarDelivery extends Received implements Delivery {
  /** The consumer that acknowledges it. */
  readonly consumer: Consumer;
  count = 1;
  /** The crash journal's record that names it, if any does. */
  record: HeldRecord | undefined;

  constructor(raw: Message, consumer: Consumer) {
    super(raw);
    this.consumer = consumer;
  }
}
