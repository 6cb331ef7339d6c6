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
import type { Cluster } from './cluster.ts';
import type { Holding } from './group/holding.ts';
import type { KafkaDelivery } from './group/partition.ts';
import { Session } from './group/session.ts';
import { discover } from './group/takeover.ts';

const LIMITS: ReceiverLimits = {
  receive: { size: 2000, concurrent: 1 },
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
  cluster: Cluster,
  route: Route,
  options: ReceiveOptions,
  host: ReceiverHost<KafkaDelivery>,
  signal: AbortSignal,
): Promise<Receiver<KafkaDelivery>> {
  const topics = await abortable(discover(cluster, route), signal);
  const session = new Session(cluster, route, options, host);
  const running = session.run(topics);
  try {
    await Promise.race([running, session.changes.within(systemClock, JOIN_PATIENCE_MS, () => session.active, signal)]);
    signal.throwIfAborted();
  } catch (cause) {
    await session.close(signal);
    throw cause;
  }
  running.catch((cause) => host.broken(cause));
  return new KafkaReceiver(session);
}

class KafkaReceiver implements Receiver<KafkaDelivery> {
  readonly limits = LIMITS;
  readonly #session: Session;
  /** Handed out by their partitions, and waiting for the commit that says so. */
  #unannounced: KafkaDelivery[] = [];
  #down = false;

  constructor(session: Session) {
    this.#session = session;
  }

  async receive(max: number, signal: AbortSignal): Promise<KafkaDelivery[]> {
    const session = this.#session;
    while (!signal.aborted) {
      const holding = session.active ? session.holding : undefined;
      const now = Date.now();
      if (holding) {
        const deliveries = await this.#take(holding, max, now, signal);
        if (deliveries.length > 0) return deliveries;
      }
      // Core reports a receive that throws as a disconnection, and the next that returns as its end.
      const wasDown = this.#down;
      this.#down = session.outage !== undefined;
      if (this.#down) throw session.outage;
      if (wasDown) return [];
      const dueAt = holding?.nextDueAt(now) ?? Number.POSITIVE_INFINITY;
      const changed = (): boolean =>
        session.active &&
        (session.holding !== holding || !!holding?.hasReady(Date.now()) || (holding?.nextDueAt(now) ?? dueAt) < dueAt);
      const waitMs = Math.min(dueAt - now, LONG_POLL_MS);
      await session.changes.within(systemClock, waitMs, () => session.outage !== undefined || changed(), signal);
    }
    return [];
  }

  async ack(deliveries: readonly KafkaDelivery[]): Promise<Result[]> {
    const { holding, changes } = this.#session;
    const results = deliveries.map((delivery) => {
      if (!holding?.includes(delivery)) return LOST;
      delivery.place.progress.finish(delivery.record.offset);
      return DONE;
    });
    holding?.commitSoon();
    changes.notify();
    return results;
  }

  readonly marks: Marks<KafkaDelivery> = {
    add: async (delivery, _fingerprint, signal) => {
      const { holding } = this.#session;
      if (!holding?.includes(delivery))
        throw new RedeliverError('BROKER_ERROR', 'The partition has gone to another consumer.');
      const earlier = delivery.place.progress.mark(delivery.record.offset);
      await abortable(holding.commit(), signal);
      return earlier;
    },
    clear: async (delivery, _fingerprint, signal) => {
      const { holding } = this.#session;
      if (!holding?.includes(delivery)) return;
      delivery.place.progress.clearMarks(delivery.record.offset);
      await abortable(holding.commit(), signal);
    },
  };

  close(signal: AbortSignal): Promise<void> {
    return this.#session.close(signal);
  }

  async #take(holding: Holding, max: number, now: number, signal: AbortSignal): Promise<KafkaDelivery[]> {
    const session = this.#session;
    if (!this.#unannounced[0] || !holding.includes(this.#unannounced[0])) {
      const deliveries = holding.handOut(max, now);
      if (deliveries.length > 0) session.changes.notify();
      if (!holding.needsCommit) return deliveries;
      this.#unannounced = deliveries;
    }
    // If this throws, they stay here for the next call.
    await abortable(holding.commit(), signal).catch((cause) => {
      if (!signal.aborted) throw cause;
    });
    return signal.aborted || !session.active || session.holding !== holding ? [] : this.#unannounced.splice(0, max);
  }
}
