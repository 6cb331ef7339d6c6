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
import type { Call, Line } from './faults.ts';
import type { Group, Slot } from './group.ts';

export interface ReceiverParts {
  readonly group: Group;
  readonly line: Line;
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
  readonly limits = LIMITS;
  readonly defer: Receiver<MemoryDelivery>['defer'];
  readonly lease: Receiver<MemoryDelivery>['lease'];
  readonly marks: Marks;
  readonly #group: Group;
  readonly #line: Line;
  readonly #ordered: boolean;
  readonly #sweep: boolean;
  readonly #host: ReceiverHost;
  /** Settled ones are dropped from it now and then, which is cheaper than a set. */
  #deliveries: MemoryDelivery[] = [];
  #held = 0;
  #closed = false;

  constructor({ group, line, inPlace }: ReceiverParts, route: Route, options: ReceiveOptions, host: ReceiverHost) {
    this.#group = group;
    this.#line = line;
    this.#ordered = route.ordering === 'key';
    this.#sweep = options.sweep;
    this.#host = host;
    group.receivers.add(this);
    line.onDrop.add(this.#drop);
    this.marks = {
      add: (_, fingerprint, signal) =>
        line.call('mark', signal, () => {
          const earlier = group.marks.get(fingerprint) ?? 0;
          group.marks.set(fingerprint, earlier + 1);
          return earlier;
        }),
      clear: (_, fingerprint, signal) => line.call('mark', signal, () => void group.marks.delete(fingerprint)),
    };
    if (!inPlace) return;
    this.defer = (items, signal) =>
      this.#settle(
        'defer',
        items.map((item) => item.delivery),
        signal,
        (slot, index) => group.park(slot, items[index]?.waitMs ?? 0),
      );
    this.lease = {
      durationMs: options.leaseMs,
      renew: (deliveries, signal) =>
        line.call('renew', signal, () => deliveries.map(({ held }) => (held ? DONE : LOST))),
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
    return this.#line.call('receive', signal, () => {
      if (this.#deliveries.length > 2 * this.#held) this.#deliveries = this.#deliveries.filter(({ held }) => held);
      return this.#hasWork() ? this.#group.take(max, this.#sweep).map((slot) => this.#deliver(slot)) : [];
    });
  }

  #deliver(slot: Slot): MemoryDelivery {
    const delivery = new MemoryDelivery(slot);
    this.#deliveries.push(delivery);
    this.#held++;
    this.#group.inFlight++;
    return delivery;
  }

  ack(deliveries: readonly MemoryDelivery[], signal: AbortSignal): Promise<Result[]> {
    return this.#settle('ack', deliveries, signal, () => {});
  }

  async release(deliveries: readonly MemoryDelivery[], signal: AbortSignal): Promise<Result[]> {
    const slots: Slot[] = [];
    try {
      return await this.#settle('release', deliveries, signal, (slot) => {
        slot.count--;
        slots.push(slot);
      });
    } finally {
      this.#group.restore(slots);
    }
  }

  #settle(
    call: Call,
    deliveries: readonly MemoryDelivery[],
    signal: AbortSignal,
    then: (slot: Slot, index: number) => void,
  ): Promise<Result[]> {
    return this.#line.call(call, signal, () =>
      deliveries.map((delivery, index) => {
        if (!delivery.held) return LOST;
        this.#letGo(delivery);
        then(delivery.slot, index);
        return DONE;
      }),
    );
  }

  #letGo(delivery: MemoryDelivery): void {
    delivery.held = false;
    this.#held--;
    this.#group.inFlight--;
  }

  readonly #drop = (cause: Error | undefined): void => {
    const unsettled = this.#deliveries.splice(0).filter(({ held }) => held);
    for (const delivery of unsettled) this.#letGo(delivery);
    this.#closed = true;
    this.#line.onDrop.delete(this.#drop);
    this.#group.receivers.delete(this);
    this.#group.restore(unsettled.map(({ slot }) => slot));
    if (cause) this.#host.broken(cause);
  };

  async close(): Promise<void> {
    this.#drop(undefined);
  }
}
