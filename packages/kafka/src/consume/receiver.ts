import {
  abortable,
  DONE,
  LOST,
  type Marks,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  RedeliverError,
  type Result,
  type Route,
  systemClock,
} from '@redeliver/core/driver';
import { SHORTEST_TIER_MS } from '@redeliver/core/internal';
import type { Client } from '../sender.ts';
import type { Assignment } from './assignment.ts';
import { InstanceId } from './instance-id.ts';
import { Membership } from './membership.ts';
import type { KafkaDelivery } from './partition.ts';
import { discover } from './takeover.ts';

const LIMITS: ReceiverLimits = {
  // Small enough that most deliveries are finished before a garbage collection has to copy them.
  receive: { size: 400, concurrent: 1 },
  settle: { size: 10_000, concurrent: 1 },
  readAhead: 2000,
  holdMs: SHORTEST_TIER_MS,
  giveBack: 'close',
  native: false,
};

/** A join waits for members that are draining or dead, which is no reason to fail a start. */
const JOIN_PATIENCE_MS = 2000;
const LONG_POLL_MS = 10_000;

export async function openReceiver(
  client: Client,
  route: Route,
  options: ReceiveOptions,
  host: ReceiverHost<KafkaDelivery>,
  signal: AbortSignal,
): Promise<Receiver<KafkaDelivery>> {
  const findTopics = () => discover(client.cluster, route);
  const topics = await abortable(findTopics(), signal);
  // A migration needs a rebalance to take its partitions from the consumers, so it replaces no member.
  const instance = options.sweep ? undefined : await InstanceId.for(route, client.cluster.settings.instanceId);
  const membership = new Membership(client, route, { ...options, instance, discover: findTopics }, host);
  const running = membership.run(topics);
  try {
    await Promise.race([
      running,
      membership.changes.within(systemClock, JOIN_PATIENCE_MS, () => membership.active, signal),
    ]);
    signal.throwIfAborted();
  } catch (cause) {
    await membership.close(signal);
    throw cause;
  }
  running.catch((cause) => host.broken(cause));
  return new KafkaReceiver(membership);
}

class KafkaReceiver implements Receiver<KafkaDelivery> {
  readonly limits = LIMITS;
  readonly #membership: Membership;
  /** Delivered by their partitions, and waiting for the commit that says so. */
  #uncommitted: KafkaDelivery[] = [];
  #down = false;

  constructor(membership: Membership) {
    this.#membership = membership;
  }

  async receive(max: number, signal: AbortSignal): Promise<KafkaDelivery[]> {
    const membership = this.#membership;
    while (!signal.aborted) {
      const assignment = membership.active ? membership.assignment : undefined;
      const now = Date.now();
      if (assignment) {
        const deliveries = await this.#take(assignment, max, now, signal);
        if (deliveries.length > 0) return deliveries;
      }
      // Core reports a receive that throws as a disconnection, and the next that returns as its end.
      const wasDown = this.#down;
      this.#down = membership.outage !== undefined;
      if (this.#down) throw membership.outage;
      if (wasDown) return [];
      const dueAt = assignment?.nextDueAt(now) ?? Number.POSITIVE_INFINITY;
      const changed = (): boolean =>
        membership.active &&
        (membership.assignment !== assignment ||
          !!assignment?.hasReady(Date.now()) ||
          (assignment?.nextDueAt(now) ?? dueAt) < dueAt);
      const waitMs = Math.min(dueAt - now, LONG_POLL_MS);
      await membership.changes.within(systemClock, waitMs, () => membership.outage !== undefined || changed(), signal);
    }
    return [];
  }

  async ack(deliveries: readonly KafkaDelivery[]): Promise<Result[]> {
    const { assignment, changes } = this.#membership;
    const results = deliveries.map((delivery) => {
      if (!assignment?.includes(delivery)) return LOST;
      delivery.origin.progress.finish(delivery.record.offset);
      return DONE;
    });
    assignment?.commitSoon();
    changes.notify();
    return results;
  }

  readonly marks: Marks<KafkaDelivery> = {
    add: async (delivery, _fingerprint, signal) => {
      const { assignment } = this.#membership;
      if (!assignment?.includes(delivery))
        throw new RedeliverError('BROKER_ERROR', 'The partition has gone to another consumer.');
      const earlier = delivery.origin.progress.addCrashMarker(delivery.record.offset);
      await abortable(assignment.commit(), signal);
      return earlier;
    },
    clear: async (delivery, _fingerprint, signal) => {
      const { assignment } = this.#membership;
      if (!assignment?.includes(delivery)) return;
      delivery.origin.progress.clearCrashMarkers(delivery.record.offset);
      await abortable(assignment.commit(), signal);
    },
  };

  close(signal: AbortSignal): Promise<void> {
    return this.#membership.close(signal);
  }

  async #take(assignment: Assignment, max: number, now: number, signal: AbortSignal): Promise<KafkaDelivery[]> {
    const membership = this.#membership;
    if (!this.#uncommitted[0] || !assignment.includes(this.#uncommitted[0])) {
      const deliveries = assignment.deliver(max, now);
      if (deliveries.length > 0) membership.changes.notify();
      if (!assignment.needsCommit) return deliveries;
      this.#uncommitted = deliveries;
    }
    // If this throws, they stay here for the next call.
    await abortable(assignment.commit(), signal).catch((cause) => {
      if (!signal.aborted) throw cause;
    });
    return signal.aborted || !membership.active || membership.assignment !== assignment
      ? []
      : this.#uncommitted.splice(0, max);
  }
}
