import type { Marks, ReceiveOptions, Receiver, Route } from '@redeliver/core/driver';
import { sharedController, withDeadline } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { BATCH, MAX_VISIBILITY_SECONDS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { Rejections } from './rejections.ts';
import { Settler, SqsDelivery } from './settler.ts';

/** A copy's delay is rounded down to whole seconds, and the rest is waited out in memory. */
export const HOLD_MS = 1500;
const MOST_CALLS = 64;
const POLL_GRACE_MS = 10_000;
/** A note must be visible again before the message that it blames. See `SideQueue`. */
const SHORTEST_LEASE_SECONDS = 2;
/** Polls grow by a second for each of these without a message, so that a consumer that was just busy stops quickly. */
const IDLE_STEP_MS = 10_000;

export interface ReceiverParts {
  readonly route: Route;
  readonly queue: SqsQueue;
  readonly marks: Marks | undefined;
  readonly settings: Settings;
}

export function receiverOf(parts: ReceiverParts, options: ReceiveOptions): Receiver<SqsDelivery> {
  const { route, queue, marks } = parts;
  // A sweep copies to another broker, whatever the mode.
  const native = parts.settings.native && !options.sweep;
  const settler = new Settler(queue);
  const rejections = new Rejections(native ? route.attempts : Number.POSITIVE_INFINITY);
  const hideSeconds = clamp(Math.ceil(options.leaseMs / 1000), SHORTEST_LEASE_SECONDS, MAX_VISIBILITY_SECONDS);
  const concurrent = clamp(Math.ceil(options.concurrency / 2), 4, MOST_CALLS);
  // Handing back a group's first message would raise the count of the followers that come with it, to the dead letters.
  const size = native && queue.fifo ? 1 : BATCH;
  const closed = sharedController();
  let busyAt = performance.now();

  /** Never aborted on stop: the poll would stay open at SQS, take the next message, and spend one of its attempts. */
  async function poll(max: number, signal: AbortSignal): Promise<SqsDelivery[]> {
    const askedAt = performance.now();
    const waitSeconds = clamp(1 + Math.floor((askedAt - busyAt) / IDLE_STEP_MS), 1, parts.settings.longPollSeconds);
    const messages = await withDeadline(waitSeconds * 1000 + POLL_GRACE_MS, signal, (deadline) =>
      queue.receive({ max, waitSeconds, hideSeconds }, deadline),
    );
    if (messages.length > 0) busyAt = performance.now();
    return messages.map((message) => new SqsDelivery(message, askedAt));
  }

  async function receive(max: number, stopping: AbortSignal): Promise<SqsDelivery[]> {
    while (!stopping.aborted) {
      const deliveries = await poll(max, closed.signal);
      const rejected = deliveries.filter((delivery) => rejections.has(delivery));
      if (rejected.length === 0) return deliveries;
      // If this fails they return when their lease ends, which is no reason to strand the others.
      await withDeadline(POLL_GRACE_MS, closed.signal, (signal) => settler.release(rejected, signal)).catch(() => {});
      if (rejected.length < deliveries.length) return deliveries.filter((delivery) => !rejected.includes(delivery));
    }
    return [];
  }

  const reject: Receiver<SqsDelivery>['reject'] = (deliveries, signal) => {
    for (const delivery of deliveries) rejections.add(delivery);
    return settler.release(deliveries, signal);
  };

  return {
    limits: {
      receive: { size, concurrent },
      settle: { size: BATCH, concurrent },
      readAhead: Math.max(2 * BATCH, 4 * options.concurrency),
      holdMs: HOLD_MS,
      giveBack: native ? 'never' : queue.fifo ? 'release' : 'copy',
      native,
    },
    receive,
    ack: (deliveries, signal) => settler.ack(deliveries, signal),
    defer: (items, signal) => settler.defer(items, signal),
    release: (deliveries, signal) => settler.release(deliveries, signal),
    reject: queue.fifo && size > 1 ? undefined : reject,
    lease: {
      durationMs: hideSeconds * 1000,
      renew: (deliveries, signal) => settler.renew(deliveries, hideSeconds, signal),
    },
    marks,
    close: async () => closed.abort(),
  };
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));
