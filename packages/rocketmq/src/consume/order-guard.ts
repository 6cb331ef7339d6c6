import type { Result } from '@redeliver/core/driver';
import { Condition, refusal } from '@redeliver/core/internal';
import { partlyOrderly } from '../topology/group.ts';
import type { Leased } from './delivery.ts';
import type { PollTarget, Reader } from './group-client.ts';
import { readHandle } from './receipt-handles.ts';

/** Longer than a stock proxy keeps a group's settings, and than a consumer takes to find a new broker. */
const PAUSE_MS = 25_000;

/**
 * The proxy decides for each poll whether it is ordered, from the group's settings on a broker that it picks at random.
 * A broker that has just joined says unordered, and then several polls can read one queue at once. This
 * sees that in the receipt handles, puts the messages back in order, and stops polling for a while.
 */
export class OrderGuard implements Reader {
  readonly #reader: Reader;
  readonly #group: string;
  readonly #pollEnded = new Condition();
  readonly #gathered: Leased[] = [];
  #open = 0;
  #pausedUntil = 0;

  constructor(reader: Reader, group: string) {
    this.#reader = reader;
    this.#group = group;
  }

  async poll(target: PollTarget, max: number, leaseMs: number, signal: AbortSignal): Promise<Leased[]> {
    if (this.#isPaused()) throw refusal(partlyOrderly(this.#group, 'every broker'));
    this.#open++;
    try {
      const deliveries = await this.#reader.poll(target, max, leaseMs, signal);
      if (deliveries.some(({ handle }) => !readHandle(handle).ordered))
        this.#pausedUntil = performance.now() + PAUSE_MS;
      if (!this.#isPaused()) return deliveries;
      this.#gathered.push(...deliveries);
    } finally {
      this.#open--;
      this.#pollEnded.notify();
    }
    await this.#pollEnded.until(() => this.#open === 0);
    return this.#gathered.splice(0).sort((a, b) => readHandle(a.handle).offset - readHandle(b.handle).offset);
  }

  ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return this.#reader.ack(deliveries, signal);
  }

  #isPaused(): boolean {
    return performance.now() < this.#pausedUntil;
  }
}
