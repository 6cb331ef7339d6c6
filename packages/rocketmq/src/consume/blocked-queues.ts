import { RedeliverError } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import type { Admin } from '../protocol/admin.ts';
import type { Leased } from './delivery.ts';
import { readHandle } from './receipts.ts';

const STALL_MS = 30_000;

/** In an orderly group, a message that is held withholds the rest of its queue. Core cannot see those, so this tells. */
export class BlockedQueues {
  readonly #admin: Admin;
  readonly #leaseMs: number;
  /** When each was received, in monotonic time. One that has been reported is left out. */
  readonly #held = new Map<Leased, number>();

  constructor(admin: Admin, leaseMs: number) {
    this.#admin = admin;
    this.#leaseMs = leaseMs;
  }

  received(deliveries: readonly Leased[]): void {
    for (const delivery of deliveries) this.#held.set(delivery, performance.now());
  }

  settled(deliveries: readonly Leased[]): void {
    for (const delivery of deliveries) this.#held.delete(delivery);
  }

  /** Warns once of each message that has kept others waiting for long. */
  async check(warn: (cause: unknown) => void, signal: AbortSignal): Promise<void> {
    for (const [delivery, since] of this.#held) {
      if (performance.now() - delivery.leasedAt > this.#leaseMs) this.#held.delete(delivery);
      else if (performance.now() - since >= STALL_MS && (await this.#mayBlock(delivery, signal).catch(() => true))) {
        if (!this.#held.delete(delivery)) continue;
        const problem = `Message "${delivery.id}" of topic "${delivery.topic}" has been running or waiting for over ${formatMs(STALL_MS)}`;
        const fix = 'Give the handler a timeout, shorten the waits, or add queues.';
        warn(
          new RedeliverError('STALLED', `${problem}, and RocketMQ withholds every key behind it in its queue. ${fix}`),
        );
      }
    }
  }

  async #mayBlock({ topic, handle }: Leased, signal: AbortSignal): Promise<boolean> {
    const { broker, queueId, offset } = readHandle(handle);
    const queues = await this.#admin.queues(topic, signal);
    const queue = queues.find((each) => each.master.name === broker && each.queueId === queueId);
    return !queue || (await this.#admin.offset(queue, 'end', signal)) > offset + 1;
  }
}
