import { DONE, RedeliverError, type Result, type Route, systemClock } from '@redeliver/core/driver';
import type { Consumer, ConsumerConfig, MessageId } from 'pulsar-client';
import type { Settings } from '../options.ts';
import { batchSizeOf } from '../protocol/client-internals.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { sizeOf } from '../wire.ts';
import type { PulsarDelivery } from './delivery.ts';

/** The client's shortest delay. It has one delay for all nacks, so we hold the rest of each wait ourselves. */
const NACK_DELAY_MS = 100;
/** Each nack restarts the client's timer of a third of the delay, so a steady stream of them would never be sent. */
const GROUP_MS = 50;
/** The client segfaults if the dead letter does not fit, and we do not know the broker's limit. */
const LARGEST_BYTES = 512 * 1024;
/** Time for the client to send a nack, write the dead letter and acknowledge. */
const MOVE_MS = 400;

export const NACK_LATENESS_MS = NACK_DELAY_MS + 2 * GROUP_MS;

const REFUSED: Result = {
  status: 'refused',
  cause: new RedeliverError('UNSUPPORTED', 'A nack cannot serve this message, so it is copied.'),
};

/** Ordered retries wait in memory in either mode. */
export function usesNacks({ native }: Settings, { ordering }: Route): boolean {
  return native && ordering !== 'key';
}

/** `mode: 'native'`: retries as nacks, and dead letters through the client's own policy. */
export class Nacks {
  readonly config: Pick<ConsumerConfig, 'nAckRedeliverTimeoutMs' | 'deadLetterPolicy'>;
  /** When the client should have moved every message that we rejected, in monotonic time. */
  movedBy = 0;
  readonly #redeliveries: number;
  /** Whether the source has a schema, which the client's own dead letters would lack. */
  readonly #typed: boolean;
  readonly #groups = new Map<number, { nacks: [Consumer, MessageId][]; cancel(): void }>();

  constructor(route: Route, deadLetters: TopicSubscription, typed: boolean) {
    this.#typed = typed;
    // The client takes 0 to mean no limit.
    this.#redeliveries = Math.min(Math.max(route.attempts - 1, 1), 2 ** 31 - 2);
    this.config = {
      nAckRedeliverTimeoutMs: NACK_DELAY_MS,
      deadLetterPolicy: {
        deadLetterTopic: deadLetters.topic,
        initialSubscriptionName: deadLetters.subscription,
        maxRedeliverCount: this.#redeliveries,
      },
    };
  }

  defer(delivery: PulsarDelivery, waitMs: number): Result {
    if (delivery.count > this.#redeliveries || !isWholeEntry(delivery)) return REFUSED;
    this.#nack(delivery, waitMs);
    return DONE;
  }

  /** The client moves a message only on the nack after its last redelivery, and drops its event time. */
  reject(delivery: PulsarDelivery): Result {
    if (delivery.count <= this.#redeliveries || !isWholeEntry(delivery)) return REFUSED;
    if (this.#typed || delivery.raw.getEventTimestamp()) return REFUSED;
    this.#nack(delivery, 0);
    this.movedBy = performance.now() + MOVE_MS;
    return DONE;
  }

  /** Drops the waits. Closing the consumers gives their messages back. */
  close(): void {
    for (const { cancel } of this.#groups.values()) cancel();
  }

  #nack({ consumer, messageId }: PulsarDelivery, waitMs: number): void {
    const now = performance.now();
    const at = Math.ceil((now + Math.max(waitMs - NACK_DELAY_MS, 0)) / GROUP_MS) * GROUP_MS;
    let group = this.#groups.get(at);
    if (!group) {
      group = { nacks: [], cancel: systemClock.after(at - now, () => this.#release(at)) };
      this.#groups.set(at, group);
    }
    group.nacks.push([consumer, messageId]);
  }

  #release(at: number): void {
    for (const [consumer, id] of this.#groups.get(at)?.nacks ?? []) consumer.negativeAcknowledgeId(id);
    this.#groups.delete(at);
  }
}

/** A nack redelivers one entry: all of a batch, or only a message's last chunk. So it suits only a message that is an entry. */
function isWholeEntry({ position, messageId, body, stored }: PulsarDelivery): boolean {
  if (position.chunked || sizeOf(body, stored as Record<string, string>) > LARGEST_BYTES) return false;
  return position.index < 0 || (position.index === 0 && batchSizeOf(messageId) === 1);
}
