import type { LetterCursor, Route } from '@redeliver/core/driver';
import { returnLimit, type Settings } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import type { Scan } from './cursor.ts';

/** RabbitMQ 4's default. A queue with less has no deliveries to spare for readings. */
const MIN_LIMIT_TO_READ = 20;
/** How long this process leaves a queue unread after it has found a letter close to the limit. */
const REST_MS = 3_600_000;

/**
 * A quorum queue drops a letter that has been delivered too often, and each pass delivers it. Our own queue has no such
 * limit. In an adopted one, readings end when half of it is used, and a pass that may write resets it.
 */
export class DeliveryLimits {
  /** By queue, in monotonic time. */
  readonly #restsUntil = new Map<string, number>();

  /** How to pass over the dead letters, or a cursor that says why they are not read. */
  scan(route: Route, purpose: 'read' | 'remove', settings: Settings, majorVersion: number): Scan | LetterCursor {
    const queue = queuesOf(route).deadLetters;
    const limit = returnLimit(settings, majorVersion);
    const scan = { route, queue, singleActive: settings['x-single-active-consumer'] === true };
    const half = Math.floor(limit / 2);
    if (purpose === 'remove') {
      this.#restsUntil.delete(queue);
      return { ...scan, renewAt: half };
    }

    const why = `"${queue}" drops a letter after ${limit} listings, so not all were read. Set a very high delivery-limit by policy, and give the management option so that it can be seen.`;
    const rests = limit <= MIN_LIMIT_TO_READ && performance.now() < (this.#restsUntil.get(queue) ?? 0);
    if (limit < MIN_LIMIT_TO_READ || rests) return nothing(why);
    const onStop = (): string => {
      this.#restsUntil.set(queue, performance.now() + REST_MS);
      return why;
    };
    // Even finding that out delivers the first letter. If the queue would drop it on its return, storing it anew is the lesser harm.
    return { ...scan, stopAt: half, onStop, renewAt: limit };
  }
}

function nothing(partial: string): LetterCursor {
  const none = async (): Promise<never[]> => [];
  return { partial, next: none, remove: none, keep: async () => {}, close: async () => {} };
}
