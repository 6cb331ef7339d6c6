import type { Delivery } from '@redeliver/core/driver';
import type { Consumer, Message } from 'pulsar-client';
import { Received } from '../wire.ts';

/** A note in the crash journal, and how many of the messages that it names are not settled yet. */
export interface HeldRecord {
  readonly key: string;
  unsettled: number;
}

export class PulsarDelivery extends Received implements Delivery {
  /** The one that settles it. */
  readonly consumer: Consumer;
  count = 1;
  take: HeldRecord | undefined;

  constructor(raw: Message, consumer: Consumer) {
    super(raw);
    this.consumer = consumer;
  }
}
