import type { Marks, ReceiveOptions, Receiver, ReceiverHost, Route } from '@redeliver/core/driver';
import { sharedController, withDeadline } from '@redeliver/core/internal';
import { isNamed } from '../errors.ts';
import type { Settings } from '../options.ts';
import { BATCH, MAX_VISIBILITY_SECONDS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { Duplicates } from './duplicates.ts';
import { PollLimit } from './poll-limit.ts';
import { Rejections } from './rejections.ts';
import { Settler, SqsDelivery } from './settler.ts';

/** A copy's delay is rounded down to whole seconds, and the rest is waited out in memory. */
export const HOLD_MS = 1500;
const MAX_OPEN_CALLS = 64;
const POLL_GRACE_MS = 10_000;
const SHORTEST_LEASE_SECONDS = 2;
/** A poll waits 1 s, and 1 s more for each such period without a message. So a consumer that was just busy stops quickly. */
const IDLE_STEP_MS = 10_000;
/** At its limit on messages in flight, SQS answers a long poll with nothing, and only a short poll with the reason. */
const SHORT_POLL = { afterIdleMs: 3000, everyMs: 60_000 };

export interface ReceiverParts {
  readonly route: Route;
  readonly queue: SqsQueue;
  readonly marks: Marks | undefined;
  readonly settings: Settings;
  /** The queue's limit on the size of a message. */
  readonly maxBytes: number;
}

/** By queue, since a duplicate may come to a later receiver than the original did. */
const duplicatesOf = new WeakMap<SqsQueue, Duplicates>();

export function receiverOf(parts: ReceiverParts, options: ReceiveOptions, host: ReceiverHost): Receiver<SqsDelivery> {
  const { route, queue, marks } = parts;
  // A sweep copies to another broker, whatever the mode.
  const native = parts.settings.native && !options.sweep;
  const duplicates = queue.fifo ? undefined : (duplicatesOf.get(queue) ?? new Duplicates());
  if (duplicates) duplicatesOf.set(queue, duplicates);
  const settler = new Settler(queue, { copyLimitBytes: native ? undefined : parts.maxBytes, duplicates });
  const rejections = new Rejections(native ? route.attempts : Number.POSITIVE_INFINITY);
  const visibilitySeconds = clamp(Math.ceil(options.leaseMs / 1000), SHORTEST_LEASE_SECONDS, MAX_VISIBILITY_SECONDS);
  const concurrent = clamp(Math.ceil(options.concurrency / 2), 4, MAX_OPEN_CALLS);
  // Each retry of a FIFO message also raises the receive count of those that are received with it. In native mode that
  // would dead-letter them untried.
  const size = native && queue.fifo ? 1 : BATCH;
  const pollLimit = queue.fifo ? new PollLimit(concurrent) : undefined;
  const closed = sharedController();
  let busyAt = performance.now();
  let shortPollAt = Number.NEGATIVE_INFINITY;

  function waitSecondsAt(now: number): number {
    if (queue.fifo || now - busyAt < SHORT_POLL.afterIdleMs || now - shortPollAt < SHORT_POLL.everyMs) {
      return clamp(1 + Math.floor((now - busyAt) / IDLE_STEP_MS), 1, parts.settings.longPollSeconds);
    }
    shortPollAt = now;
    return 0;
  }

  /** Never aborted on stop: the poll would stay open at SQS, take the next message, and spend one of its attempts. */
  async function poll(max: number): Promise<SqsDelivery[]> {
    const askedAt = performance.now();
    const waitSeconds = waitSecondsAt(askedAt);
    const messages = await withDeadline(waitSeconds * 1000 + POLL_GRACE_MS, closed.signal, (deadline) =>
      queue.receive({ max, waitSeconds, visibilitySeconds }, deadline),
    ).catch((thrown) => {
      if (!isNamed(thrown, /OverLimit/)) throw thrown;
      host.warn(thrown);
      return [];
    });
    if (messages.length > 0) busyAt = performance.now();
    if (messages.length === max) pollLimit?.record(askedAt, busyAt);
    return messages.map((message) => new SqsDelivery(message, askedAt));
  }

  /** Sorts out the deliveries that must not run, and settles them. */
  async function admit(polled: readonly SqsDelivery[]): Promise<SqsDelivery[]> {
    const now = performance.now();
    const [admitted, deleted, rejected]: [SqsDelivery[], SqsDelivery[], SqsDelivery[]] = [[], [], []];
    const early: { delivery: SqsDelivery; waitMs: number }[] = [];
    for (const delivery of polled) {
      const { id, receipt, receivedAt } = delivery;
      const original = duplicates?.original(id, now);
      if (original?.is === 'held') original.receipt = receipt;
      else if (original?.is === 'deleted') deleted.push(delivery);
      else if (original) early.push({ delivery, waitMs: original.until - now });
      else if (rejections.has(delivery)) rejected.push(delivery);
      else {
        duplicates?.remember(id, {
          is: 'held',
          until: receivedAt + visibilitySeconds * 1000,
          firstReceipt: receipt,
          receipt,
        });
        admitted.push(delivery);
      }
    }
    if (admitted.length === polled.length) return admitted;
    const settle = (signal: AbortSignal): Promise<unknown> =>
      Promise.all([
        deleted.length > 0 && settler.ack(deleted, signal),
        early.length > 0 && settler.defer(early, signal),
        rejected.length > 0 && settler.release(rejected, signal),
      ]);
    // If this fails they return when their lease ends, which is no reason to strand the others.
    await withDeadline(POLL_GRACE_MS, closed.signal, settle).catch(() => {});
    return admitted;
  }

  async function receive(max: number, stopping: AbortSignal): Promise<SqsDelivery[]> {
    while (!stopping.aborted) {
      const polled = await poll(max);
      const admitted = await admit(polled);
      if (admitted.length > 0 || polled.length === 0) return admitted;
    }
    return [];
  }

  const reject: Receiver<SqsDelivery>['reject'] = (deliveries, signal) => {
    for (const delivery of deliveries) rejections.add(delivery);
    return settler.release(deliveries, signal);
  };

  return {
    limits: {
      receive: {
        size,
        get concurrent() {
          return pollLimit?.current ?? concurrent;
        },
      },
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
      durationMs: visibilitySeconds * 1000,
      renew: (deliveries, signal) => settler.renew(deliveries, visibilitySeconds, signal),
    },
    marks,
    close: async () => closed.abort(),
  };
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));
