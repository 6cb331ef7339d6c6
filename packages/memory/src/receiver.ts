import {
  DONE,
  LOST,
  type Marks,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  type Result,
  type Route,
} from '@redeliver/core/driver';
import { MemoryDelivery } from './delivery.ts';
import type { Connection } from './faults.ts';
import type { Group, Queued } from './group.ts';

export interface ReceiverParts {
  readonly group: Group;
  readonly connection: Connection;
  readonly inPlace: boolean;
}

const LIMITS: ReceiverLimits = {
  receive: { size: 1000, concurrent: 1 },
  settle: { size: 1000, concurrent: 4 },
  readAhead: 1000,
  holdMs: 0,
  giveBack: 'release',
  native: false,
};

export class MemoryReceiver implements Receiver<MemoryDelivery> {
  readonly limits: ReceiverLimits;
  readonly defer: Receiver<MemoryDelivery>['defer'];
  readonly lease: Receiver<MemoryDelivery>['lease'];
  readonly marks: Marks;
  readonly #group: Group;
  readonly #connection: Connection;
  readonly #ordered: boolean;
  readonly #sweep: boolean;
  readonly #host: ReceiverHost;
  /** Settled ones are dropped from it now and then, which is cheaper than a set. */
  #deliveries: MemoryDelivery[] = [];
  #held = 0;
  #closed = false;

  constructor(
    { group, connection, inPlace }: ReceiverParts,
    route: Route,
    options: ReceiveOptions,
    host: ReceiverHost,
  ) {
    this.#group = group;
    this.#connection = connection;
    this.#ordered = route.ordering === 'key';
    this.limits = this.#ordered ? { ...LIMITS, giveBack: 'close' } : LIMITS;
    this.#sweep = options.sweep;
    this.#host = host;
    group.receivers.add(this);
    connection.onDrop.add(this.#drop);
    this.marks = {
      add: (_, fingerprint, signal) =>
        connection.call('mark', signal, () => {
          const earlier = group.crashMarkers.get(fingerprint) ?? 0;
          group.crashMarkers.set(fingerprint, earlier + 1);
          return earlier;
        }),
      clear: (_, fingerprint, signal) =>
        connection.call('mark', signal, () => void group.crashMarkers.delete(fingerprint)),
    };
    if (!inPlace || this.#ordered) return;
    this.defer = (items, signal) =>
      connection.call('defer', signal, () =>
        items.map(({ delivery, waitMs }) => {
          if (delivery.held) group.park(delivery.queued, waitMs);
          return this.#settle(delivery);
        }),
      );
    this.lease = {
      durationMs: options.leaseMs,
      renew: (deliveries, signal) =>
        connection.call('renew', signal, () => deliveries.map(({ held }) => (held ? DONE : LOST))),
    };
  }

  #hasWork(): boolean {
    const group = this.#group;
    const isActive = !this.#ordered || group.receivers.values().next().value === this;
    return !this.#closed && isActive && (group.ready > 0 || (this.#sweep && group.waitingCopies));
  }

  async receive(max: number, signal: AbortSignal): Promise<MemoryDelivery[]> {
    if (!this.#hasWork()) await this.#group.changes.until(() => this.#hasWork(), signal);
    if (signal.aborted) return [];
    if (this.#deliveries.length > 2 * this.#held) this.#deliveries = this.#deliveries.filter(({ held }) => held);
    let taken: MemoryDelivery[] = [];
    try {
      return await this.#connection.call('receive', signal, () => {
        if (this.#hasWork()) taken = this.#group.take(max, this.#sweep).map((queued) => this.#deliver(queued));
        return taken;
      });
    } catch (cause) {
      // The reply was lost, and later messages must not overtake those that were in it.
      this.#takeBack(taken);
      throw cause;
    }
  }

  #takeBack(deliveries: readonly MemoryDelivery[]): void {
    const unsettled = deliveries.filter(({ held }) => held);
    for (const delivery of unsettled) this.#settle(delivery);
    const messages = unsettled.map(({ queued }) => queued);
    // A broker with leases cannot see that a consumer has gone, and waits for them to run out.
    if (this.lease) for (const queued of messages) this.#group.park(queued, this.lease.durationMs);
    else this.#group.restore(messages);
  }

  #deliver(queued: Queued): MemoryDelivery {
    const delivery = new MemoryDelivery(queued);
    this.#deliveries.push(delivery);
    this.#held++;
    this.#group.inFlight++;
    return delivery;
  }

  ack(deliveries: readonly MemoryDelivery[], signal: AbortSignal): Promise<Result[]> {
    return this.#connection.call('ack', signal, () => deliveries.map((delivery) => this.#settle(delivery)));
  }

  release(deliveries: readonly MemoryDelivery[], signal: AbortSignal): Promise<Result[]> {
    return this.#connection.call('release', signal, () => {
      const messages = deliveries.filter(({ held }) => held).map(({ queued }) => queued);
      for (const queued of messages) queued.count--;
      this.#group.restore(messages);
      return deliveries.map((delivery) => this.#settle(delivery));
    });
  }

  #settle(delivery: MemoryDelivery): Result {
    if (!delivery.held) return LOST;
    delivery.held = false;
    this.#held--;
    this.#group.inFlight--;
    return DONE;
  }

  readonly #drop = (cause: Error | undefined): void => {
    this.#closed = true;
    this.#connection.onDrop.delete(this.#drop);
    this.#group.receivers.delete(this);
    this.#takeBack(this.#deliveries.splice(0));
    if (cause) this.#host.broken(cause);
  };

  async close(): Promise<void> {
    for (const { held, queued } of this.#ordered ? this.#deliveries : []) if (held) queued.count--;
    this.#drop(undefined);
  }
}
