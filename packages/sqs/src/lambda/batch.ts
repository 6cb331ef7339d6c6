import type { Result } from '@redeliver/core/driver';
import { Condition } from '@redeliver/core/internal';
import type { SqsDelivery } from '../consume/settler.ts';

/** One invocation's records, and what has become of each. */
export class Batch {
  readonly changes = new Condition();
  /** Not yet handed to core. */
  readonly waiting: SqsDelivery[];
  /** With core, by receipt. */
  readonly open = new Set<string>();
  readonly #all: readonly SqsDelivery[];
  readonly #deleted = new Set<string>();
  readonly #ordered: boolean;
  /** The keys of which a record stays in the queue. */
  readonly #blocked = new Set<string | undefined>();

  constructor(all: readonly SqsDelivery[], ordered: boolean) {
    this.#all = all;
    this.#ordered = ordered;
    this.waiting = [...all];
  }

  /** Still in the queue, so Lambda must not delete them. */
  get left(): SqsDelivery[] {
    return this.#all.filter(({ receipt }) => !this.#deleted.has(receipt));
  }

  get finished(): boolean {
    return this.open.size === 0 && this.#next < 0;
  }

  /** The index of the record that may go next, or -1. FIFO records go one at a time, and none of a blocked key. */
  get #next(): number {
    if (this.#ordered && this.open.size > 0) return -1;
    return this.waiting.findIndex(({ key }) => !this.#blocked.has(key));
  }

  async take(max: number, signal: AbortSignal): Promise<SqsDelivery[]> {
    await this.changes.until(() => this.#next >= 0, signal);
    const taken = signal.aborted ? [] : this.waiting.splice(this.#next, this.#ordered ? 1 : max);
    for (const { receipt } of taken) this.open.add(receipt);
    return taken;
  }

  /** Records how a call ended. Core repeats what failed, and tries another way for what was refused. */
  async settle(
    deliveries: readonly SqsDelivery[],
    outcome: 'deleted' | 'stays',
    call: Promise<Result[]>,
  ): Promise<Result[]> {
    const results = await call;
    for (const [index, { receipt, key }] of deliveries.entries()) {
      const status = results[index]?.status;
      if (status === 'failed' || status === 'refused') continue;
      this.open.delete(receipt);
      if (status === 'done' && outcome === 'deleted') this.#deleted.add(receipt);
      else if (this.#ordered && key !== undefined) this.#blocked.add(key);
    }
    this.changes.notify();
    return results;
  }
}
