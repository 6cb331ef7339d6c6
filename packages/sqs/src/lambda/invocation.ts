import { allEnd, DONE, type Driver, type Receiver, type Result } from '@redeliver/core/driver';
import { crashMarkersIn } from '../consume/crash-markers.ts';
import { HOLD_MS } from '../consume/receiver.ts';
import type { Rejections } from '../consume/rejections.ts';
import { Settler, type SqsDelivery } from '../consume/settler.ts';
import { type Attributes, maxBytesOf } from '../protocol/attributes.ts';
import { BATCH, MAX_HIDDEN_WAIT_MS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import type { Records } from '../protocol/records.ts';
import type { Batch } from './batch.ts';
import { FifoAttempts } from './fifo-attempts.ts';

/** What outlives an invocation. */
export interface Setup {
  readonly driver: Driver;
  readonly queue: SqsQueue;
  readonly records: Records | undefined;
  /** The queue's, or none if this role may not read them. */
  readonly attributes: Attributes;
  /** In native mode. */
  readonly rejections: Rejections | undefined;
  /** Whether Lambda will leave in the queue what the handler reports. */
  readonly reports: boolean;
}

/** A driver that delivers the records of one Lambda event. Core consumes it like any other, with the same policy. */
export function driverFor(setup: Setup, batch: Batch, givingUp: AbortSignal): Driver {
  const receiver = receiverFor(setup, batch);
  const { driver, queue, records } = setup;
  const parts =
    queue.fifo && records ? withFifoRetries(setup, batch, receiver, new FifoAttempts(records)) : { receiver };
  return {
    ...driver,
    ...parts,
    // The handler has checked the topology, and renews dead letters itself.
    inspect: async () => [],
    expiry: undefined,
    async open(_, __, host) {
      // Outcomes that SQS has not taken by then leave their messages in the queue.
      givingUp.addEventListener('abort', () => host.lost(() => true));
      return parts.receiver;
    },
    close: async () => {},
  };
}

function receiverFor({ queue, records, attributes, rejections, reports }: Setup, batch: Batch): Receiver<SqsDelivery> {
  const native = rejections !== undefined;
  const copies = !native && !queue.fifo;
  const settler = new Settler(queue, { copyLimitBytes: copies ? maxBytesOf(attributes) : undefined });
  const release: Receiver<SqsDelivery>['ack'] = (all, signal) =>
    batch.settle(all, 'stays', settler.release(all, signal));
  const defer: Receiver<SqsDelivery>['defer'] = (items, signal) =>
    batch.settle(
      items.map((item) => item.delivery),
      'stays',
      settler.defer(items, signal),
    );
  const reject: Receiver<SqsDelivery>['reject'] = (all, signal) => {
    for (const delivery of all) rejections?.add(delivery);
    return release(all, signal);
  };

  return {
    limits: {
      receive: { size: Number.POSITIVE_INFINITY, concurrent: 1 },
      settle: { size: BATCH, concurrent: 16 },
      readAhead: 0,
      holdMs: HOLD_MS,
      giveBack: copies ? 'copy' : 'release',
      native,
    },
    async receive(max, signal) {
      const taken = await batch.take(max, signal);
      const rejected = taken.filter((delivery) => rejections?.has(delivery));
      for (const delivery of rejected) await release([delivery], signal);
      return taken.filter((delivery) => !rejected.includes(delivery));
    },
    halt: async () => (copies ? batch.waiting.splice(0) : []),
    // Deleted here and now, since an invocation that throws or dies has Lambda delete nothing.
    ack: (all, signal) => batch.settle(all, 'deleted', settler.ack(all, signal)),
    // Unless Lambda is known to leave a failed message alone, its retry is a copy, and the invocation can succeed.
    defer: native || (copies && reports) ? defer : undefined,
    release,
    reject: native ? reject : undefined,
    marks: records && crashMarkersIn(records),
    close: async () => {},
  };
}

/** Turns core's copy and ack of a FIFO retry into saved attempts and a visibility timeout. Core has one message at a time. */
function withFifoRetries(
  { driver, queue }: Setup,
  batch: Batch,
  plain: Receiver<SqsDelivery>,
  attempts: FifoAttempts,
): { receiver: Receiver<SqsDelivery>; send: Driver['send'] } {
  let current: SqsDelivery | undefined;
  let unread: SqsDelivery | undefined;
  let dueAt: number | undefined;
  return {
    async send(to, copies, signal): Promise<Result[]> {
      const [copy] = copies;
      if (to.kind !== 'inbox' || !current || !copy) return driver.send(to, copies, signal);
      // The envelope has the due time, so after a longer wait the message comes back here.
      dueAt = performance.now() + Math.min(copy.waitMs, MAX_HIDDEN_WAIT_MS);
      await attempts.save(current, copy, signal);
      return allEnd(copies, DONE);
    },
    receiver: {
      ...plain,
      async receive(max, signal) {
        // After a failure to read its attempts, the record is still this receiver's.
        unread ??= (await plain.receive(max, signal))[0];
        if (!unread) return [];
        const restored = await attempts.restore(unread, signal);
        [current, unread, dueAt] = [unread, undefined, undefined];
        return [restored];
      },
      async ack(all, signal) {
        const [delivery] = all as [SqsDelivery];
        if (dueAt === undefined) return attempts.forget(delivery, signal).then(() => plain.ack(all, signal));
        return batch.settle(
          all,
          'stays',
          new Settler(queue).defer([{ delivery, waitMs: dueAt - performance.now() }], signal),
        );
      },
    },
  };
}
