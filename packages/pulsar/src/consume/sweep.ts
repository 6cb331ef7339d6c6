import type { Consumer } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { fetchSome } from '../protocol/fetch.ts';
import { openRetryReader, type RetryReader } from '../protocol/retry-reader.ts';
import { dropTemporary } from '../protocol/temporary-subscription.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { PulsarDelivery } from './delivery.ts';
import { HOLD_MS } from './timing.ts';

const SUBSCRIPTION = 'redeliver-sweep';

/** For a migration: the retries that the broker is still holding back. The group's own consumer acknowledges them. */
export class RetrySweep {
  readonly #reader: RetryReader;
  readonly #group: Consumer;
  readonly #handedOver = new Set<string>();

  private constructor(reader: RetryReader, group: Consumer) {
    this.#reader = reader;
    this.#group = group;
  }

  /** `undefined` while another sweep is taking them. */
  static async open(
    connection: Connection,
    retry: TopicSubscription,
    group: Consumer,
    signal: AbortSignal,
  ): Promise<RetrySweep | undefined> {
    const reader = await openRetryReader(connection, retry, SUBSCRIPTION, 0, signal);
    return reader && new RetrySweep(reader, group);
  }

  /** Leaves out retries that are nearly due, which the broker delivers to the group, and those that have no envelope. */
  async next(): Promise<PulsarDelivery[]> {
    const { consumer, acknowledged } = this.#reader;
    const fetched = (await fetchSome(consumer)).map((raw) => new PulsarDelivery(raw, this.#group));
    return fetched.filter(
      ({ envelope, delayedUntil, position }) =>
        envelope !== undefined && delayedUntil > Date.now() + HOLD_MS && !acknowledged.has(position),
    );
  }

  /** A retry that falls due during the sweep arrives from both the reader and the group's consumer. */
  isDuplicate({ delayedUntil, address }: PulsarDelivery): boolean {
    if (delayedUntil === 0) return false;
    if (this.#handedOver.has(address)) return true;
    this.#handedOver.add(address);
    return false;
  }

  close(signal: AbortSignal): Promise<void> {
    return dropTemporary(this.#reader.consumer, signal);
  }
}
