import { nextTurn, reconnectDelayMs, sleep } from '../../clock.ts';
import type { Delivery } from '../../contract/receiver.ts';
import { sharedController } from '../../deadline.ts';
import type { Condition } from '../../kit/condition.ts';
import { BATCH_TIMEOUT_MS } from '../../send.ts';
import type { Demand, Holder, OpenReceiver } from './open-receiver.ts';

export interface Connectivity {
  up(): void;
  down(cause: unknown): void;
}

/** Asks a receiver for as many messages as its holder will start within a moment. */
export class Prefetcher {
  readonly #open: OpenReceiver;
  readonly #holder: Holder;
  readonly #changes: Condition;
  readonly #connectivity: Connectivity;
  #receiving = sharedController();
  #calls = 0;
  /** Messages that the open calls may bring. */
  #asked = 0;
  /** How many calls to keep open. */
  #width = 1;
  #failures = 0;
  #state: 'flowing' | 'halting' | 'halted' = 'flowing';
  #scheduled = false;

  /** `changes` is notified whenever the holder's demand may have changed. */
  constructor(open: OpenReceiver, holder: Holder, changes: Condition, connectivity: Connectivity) {
    this.#open = open;
    this.#holder = holder;
    this.#changes = changes;
    this.#connectivity = connectivity;
    changes.watch(() => this.#wake(), open.closed);
    open.closed.addEventListener('abort', () => this.#receiving.abort());
  }

  /** Nothing more will arrive until there is a demand again. */
  get halted(): boolean {
    return this.#state === 'halted';
  }

  /** Waits for the end of the turn, so that one receive covers all the slots that came free in it. */
  #wake(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    nextTurn(() => {
      this.#scheduled = false;
      if (!this.#open.closed.aborted && this.#state !== 'halting') this.#step();
    });
  }

  #step(): void {
    const demand = this.#holder.demand();
    if (!demand) {
      if (this.#state === 'flowing') void this.#halt();
      return;
    }
    if (this.#receiving.signal.aborted) this.#receiving = sharedController();
    this.#state = 'flowing';
    for (let max = this.#room(demand); max > 0 && this.#calls < this.#width; max = this.#room(demand)) {
      void this.#receive(max);
    }
  }

  #room({ now, soon, most }: Demand): number {
    const { readAhead, receive } = this.#open.receiver.limits;
    const ahead = Math.min(soon, readAhead);
    const room = Math.min(now + ahead, most) - this.#asked;
    // Where each receive is a request, wait until it can be a full one, unless a slot would stand empty.
    const least = receive.concurrent > 1 && now <= this.#asked ? Math.min(receive.size, Math.ceil(ahead / 2)) : 1;
    return room >= least ? Math.min(room, receive.size) : 0;
  }

  async #receive(max: number): Promise<void> {
    const { receiver, runtime } = this.#open;
    const { signal } = this.#receiving;
    this.#calls++;
    this.#asked += max;
    let deliveries: Delivery[] = [];
    try {
      deliveries = await receiver.receive(max, signal);
      if (!signal.aborted && this.#failures > 0) {
        this.#failures = 0;
        this.#connectivity.up();
      }
    } catch (cause) {
      if (!signal.aborted) {
        this.#connectivity.down(cause);
        await sleep(runtime.clock, reconnectDelayMs(++this.#failures), signal);
      }
    }
    this.#calls--;
    this.#asked -= max;
    const wider = deliveries.length === 0 ? 1 : deliveries.length * 2 >= max ? this.#width + 1 : this.#width - 1;
    this.#width = Math.max(1, Math.min(wider, receiver.limits.receive.concurrent));
    this.#handOver(deliveries);
  }

  async #halt(): Promise<void> {
    const { receiver, runtime, closed } = this.#open;
    this.#state = 'halting';
    this.#receiving.abort();
    // An open poll may still bring messages, and those must be given back, not stranded.
    await this.#changes.until(() => this.#calls === 0, closed);
    let buffered: Delivery[] = [];
    try {
      buffered = await runtime.call(BATCH_TIMEOUT_MS, closed, async (signal) => (await receiver.halt?.(signal)) ?? []);
    } catch (cause) {
      this.#open.report(cause);
    }
    this.#state = 'halted';
    this.#handOver(buffered);
  }

  #handOver(deliveries: readonly Delivery[]): void {
    if (this.#open.closed.aborted) return;
    this.#holder.accept(deliveries);
    this.#changes.notify();
  }
}
