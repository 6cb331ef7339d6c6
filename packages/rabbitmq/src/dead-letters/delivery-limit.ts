import type { LetterCursor, Route } from '@redeliver/core/driver';
import { returnLimit, type Settings } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import type { Scan } from './cursor.ts';

/** RabbitMQ 4's default. A queue with less has no deliveries to spare for listings. */
const MIN_LIMIT_TO_READ = 20;
/** How long this process leaves a queue unread after it has found a letter close to the limit. */
const SKIP_MS = 3_600_000;

/**
 * A quorum queue drops a letter that has been delivered too often, and each scan delivers it. A provisioned queue has
 * no such limit. In an adopted one, listings stop when half of it is used, and a change operation resets the count.
 */
export class DeliveryLimits {
  /** By queue, in monotonic time. */
  readonly #skipUntil = new Map<string, number>();

  /** How to scan the dead letters, or a cursor that says why they are not read. */
  scan(route: Route, purpose: 'read' | 'remove', settings: Settings, majorVersion: number): Scan | LetterCursor {
    const queue = queuesOf(route).deadLetters;
    const limit = returnLimit(settings, majorVersion);
    const scan = { route, queue, singleActive: settings['x-single-active-consumer'] === true };
    const half = Math.floor(limit / 2);
    if (purpose === 'remove') {
      this.#skipUntil.delete(queue);
      return { ...scan, republishAt: half };
    }

    const why = `"${queue}" drops a letter after ${limit} listings, so not all were read. Set a very high delivery-limit by policy, and give the management option so that it can be seen.`;
    const isSkipped = limit <= MIN_LIMIT_TO_READ && performance.now() < (this.#skipUntil.get(queue) ?? 0);
    if (limit < MIN_LIMIT_TO_READ || isSkipped) return emptyCursor(why);
    const onStop = (): string => {
      this.#skipUntil.set(queue, performance.now() + SKIP_MS);
      return why;
    };
    // Reading the first letter's count delivers it. If the queue would drop it on its return, even a listing republishes it.
    return { ...scan, stopAt: half, onStop, republishAt: limit };
  }
}

function emptyCursor(partial: string): LetterCursor {
  const none = async (): Promise<never[]> => [];
  return { partial, next: none, remove: none, keep: async () => {}, close: async () => {} };
}
