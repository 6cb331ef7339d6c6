import { sleep, systemClock } from '../clock.ts';
import type { HeldMessage } from '../consumer/receive/held-message.ts';
import { Reconnector } from '../consumer/receive/reconnector.ts';
import { sharedController } from '../deadline.ts';
import { RedeliverError } from '../errors.ts';
import { Condition } from '../kit/condition.ts';
import type { MoveTracker } from '../operations/move-tracker.ts';
import { repeatDropped } from '../repeat.ts';
import { countsOf } from '../topology/counts.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe } from '../topology/provision.ts';
import { Copier } from './copier.ts';
import { Relay } from './relay.ts';

export interface SweepOptions {
  readonly follow: boolean;
  readonly signal: AbortSignal | undefined;
  onError(error: RedeliverError): void;
}

/** Several, so that one is read or encoded while another waits for its confirmation. */
const BATCHES_AT_ONCE = 4;
const BATCH_SIZE = 250;
const LEASE_MS = 30_000;
const POLL_MS = 250;
/** A sweep ends after this long without a message, even if the broker still counts waiting retries, or a backlog. */
const IDLE_WITH_WAITING_MS = 3000;
const IDLE_WITH_BACKLOG_MS = 15_000;
const LONGEST_OUTAGE_MS = 60_000;

export const circular = (): RedeliverError =>
  new RedeliverError('INVALID_OPTION', 'from and to are the same source on the same broker.');

/** Moves a group's backlog and waiting retries to the other broker. Resolves to how many were retries. */
export async function sweep(from: Binding, to: Binding, tracker: MoveTracker, options: SweepOptions): Promise<number> {
  // Warnings about a broker that is being left are of no use.
  await assertSafe(from, options.signal, () => {});
  const backlog = options.follow ? Number.POSITIVE_INFINITY : (await countsOf(from)).backlog;
  const copier = new Copier(to, tracker, from.runtime.clock.now(), backlog);
  const close = await openRelay(from, copier, tracker, options);
  try {
    await untilSwept(from, copier, tracker, options);
  } finally {
    await close();
  }
  if (copier.sameQueue) throw circular();
  return copier.retries;
}

/** Resolves to the function that ends the relay, once all that it holds is acknowledged or given back. */
async function openRelay(from: Binding, copier: Copier, tracker: MoveTracker, options: SweepOptions) {
  const stop = sharedController();
  const [stopping, changes] = [stop.signal, new Condition()];
  const batchSize = Math.min(tracker.batchSize, BATCH_SIZE);
  const batchesAtOnce = tracker.paced ? 1 : BATCHES_AT_ONCE;
  const send = (messages: HeldMessage[]): Promise<boolean[]> => copier.send(messages);
  const connection = new Reconnector(from, {
    options: { concurrency: batchSize * batchesAtOnce, leaseMs: LEASE_MS, sweep: true },
    stopping,
    changes,
    holderFor: (open) => new Relay(open, { batchSize, batchesAtOnce, stopping, changes, send }),
    onError: options.onError,
  });
  const close = async (): Promise<void> => {
    stop.abort(from.runtime.closedError());
    connection.holder?.giveBack([], () => true);
    changes.notify();
    await changes.within(systemClock, LONGEST_OUTAGE_MS, () => connection.halted && (connection.holder?.empty ?? true));
    await connection.close();
    unregister();
  };
  const unregister = from.runtime.beforeClose(close);
  try {
    await repeatDropped(() => connection.open(), options.signal);
  } catch (error) {
    await close();
    throw error;
  }
  return close;
}

/** Resolves when the old broker holds no more that will come, or the move has been stopped. */
async function untilSwept(from: Binding, copier: Copier, tracker: MoveTracker, options: SweepOptions): Promise<void> {
  let failedAt = performance.now();
  let answeredAt = failedAt;
  const idleMs = (): number => performance.now() - Math.max(copier.movedAt, failedAt);
  while (!tracker.stopped) {
    await sleep(systemClock, POLL_MS, options.signal);
    tracker.report();
    if (copier.busy) answeredAt = performance.now();
    // Only new messages are arriving, so producers still write here. Only `follow` keeps up with them.
    if (copier.movedAt - copier.movedOldAt >= IDLE_WITH_WAITING_MS) return;
    if (copier.busy || idleMs() < POLL_MS) continue;
    const counts = await countsOf(from).catch((error: RedeliverError) => {
      if (error.code === 'CLOSED' || performance.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
      options.onError(error);
      failedAt = performance.now();
    });
    if (!counts || copier.busy) continue;
    answeredAt = performance.now();
    // What could not be moved is still held here, and may be in either figure.
    const left = counts.backlog + counts.waiting;
    const unsure = counts.partial?.backlog ?? counts.partial?.waiting ?? from.plan.approximateCounts;
    if (left === 0 && !unsure) return;
    const patienceMs = counts.backlog > tracker.failed ? IDLE_WITH_BACKLOG_MS : IDLE_WITH_WAITING_MS;
    // Failures may also fill the memory, or block their keys, and then the rest of the backlog never comes.
    const stalled = left <= tracker.failed || (tracker.failed > 0 && counts.backlog > tracker.failed);
    if ((stalled || !options.follow) && idleMs() >= patienceMs) return;
  }
}
