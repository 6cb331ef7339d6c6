import { randomBytes } from 'node:crypto';
import { sleep, systemClock } from '../clock.ts';
import type { HeldMessage } from '../consumer/receive/held-message.ts';
import { inboxState } from '../consumer/receive/progress.ts';
import { Reconnector } from '../consumer/receive/reconnector.ts';
import type { Outgoing } from '../contract/driver.ts';
import type { WireRules } from '../contract/wire.ts';
import { sendFirstThatFits } from '../dead-letters/store.ts';
import { sharedController } from '../deadline.ts';
import { pack, packBare } from '../envelope/pack.ts';
import { RedeliverError } from '../errors.ts';
import { Condition } from '../kit/condition.ts';
import type { MoveTracker } from '../operations/move-tracker.ts';
import { repeatDropped } from '../repeat.ts';
import type { Binding } from '../topology/plan.ts';
import { assertSafe, countsOf } from '../topology/provision.ts';
import { KeyedMutex } from './keyed-mutex.ts';
import { Relay } from './relay.ts';

export interface SweepOptions {
  readonly follow: boolean;
  readonly signal: AbortSignal | undefined;
  onError(error: RedeliverError): void;
}

/** So that one is read or encoded while another waits for its confirmation. */
const BATCHES_AT_ONCE = 4;
const BATCH_SIZE = 250;
const LEASE_MS = 30_000;
const POLL_MS = 250;
/** How long nothing must arrive before a sweep leaves what the broker says is waiting, or says is there but withholds. */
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
  const sender = new Sender(to, tracker, from.runtime.clock.now(), backlog);
  const close = await openRelay(from, sender, tracker, options);
  try {
    await untilSwept(from, sender, tracker, options);
  } finally {
    await close();
  }
  if (sender.circling) throw circular();
  return sender.retries;
}

/** Stores messages on the new broker, each key's in order, and keeps the figures that tell when to stop. */
class Sender {
  retries = 0;
  /** It has been handed a copy of its own, so both sides are one queue. */
  circling = false;
  /** When the last batch ended, and the last one with a message from before the start. Monotonic times. */
  movedAt = 0;
  oldAt = 0;
  readonly #token = randomBytes(8).toString('hex');
  readonly #keys = new KeyedMutex();
  readonly #to: Binding;
  readonly #tracker: MoveTracker;
  readonly #isNew: (message: HeldMessage) => boolean;

  constructor(to: Binding, tracker: MoveTracker, startedAt: number, backlog: number) {
    this.#to = to;
    this.#tracker = tracker;
    // Neither clocks nor counts are exact, so a message has arrived since the start only if both say so.
    this.#isNew = ({ since }) => tracker.scanned >= backlog && since >= startedAt;
  }

  get busy(): boolean {
    return this.#keys.open > 0;
  }

  send(messages: HeldMessage[]): Promise<boolean[]> {
    this.circling ||= messages.some(({ delivery }) => delivery.envelope?.includes(this.#token));
    this.#tracker.blocked ||= this.circling;
    const keys = messages.map(({ content }) => content.key);
    return this.#keys.run(keys, () => this.#store(messages));
  }

  async #store(messages: HeldMessage[]): Promise<boolean[]> {
    const [tracker, to] = [this.#tracker, this.#to];
    const allNew = messages.every(this.#isNew);
    await tracker.pace(messages.length);
    const results = tracker.stopped
      ? []
      : await sendFirstThatFits(to, 'inbox', messages, (message, rules) => this.#formsOf(message, rules));
    const stored = results.map((result, index) =>
      tracker.check(to.runtime, (messages[index] as HeldMessage).id, result),
    );
    tracker.scanned += results.length;
    tracker.moved += stored.filter(Boolean).length;
    this.retries += messages.filter(({ attempts }, index) => stored[index] && attempts > 0).length;
    this.movedAt = performance.now();
    if (!allNew || this.oldAt === 0) this.oldAt = this.movedAt;
    return stored;
  }

  *#formsOf(message: HeldMessage, rules: WireRules): Generator<Outgoing> {
    const { runtime, route } = this.#to;
    const waitMs = route.ordering === 'key' ? 0 : Math.max(0, message.dueAt - runtime.clock.now());
    // A canary's redrive listens on the old broker.
    const state = { ...inboxState(route, message), canary: undefined, sweep: this.#token };
    yield pack(message.identified(), rules, state, waitMs);
    if (message.attempts === 0) yield packBare(message.content, rules);
  }
}

/** Resolves to the function that ends the relay, once all that it holds is acknowledged or given back. */
async function openRelay(from: Binding, sender: Sender, tracker: MoveTracker, options: SweepOptions) {
  const stop = sharedController();
  const [stopping, changes] = [stop.signal, new Condition()];
  const batchSize = Math.min(tracker.step, BATCH_SIZE);
  const batchesAtOnce = tracker.paced ? 1 : BATCHES_AT_ONCE;
  const send = (messages: HeldMessage[]): Promise<boolean[]> => sender.send(messages);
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
async function untilSwept(from: Binding, sender: Sender, tracker: MoveTracker, options: SweepOptions): Promise<void> {
  let troubledAt = performance.now();
  let answeredAt = troubledAt;
  const idleMs = (): number => performance.now() - Math.max(sender.movedAt, troubledAt);
  while (!tracker.stopped) {
    await sleep(systemClock, POLL_MS, options.signal);
    tracker.report();
    if (sender.busy) answeredAt = performance.now();
    // Producers are still writing here, and only `follow` keeps up with them.
    if (sender.movedAt - sender.oldAt >= IDLE_WITH_WAITING_MS) return;
    if (sender.busy || idleMs() < POLL_MS) continue;
    const counts = await countsOf(from).catch((error: RedeliverError) => {
      if (error.code === 'CLOSED' || performance.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
      options.onError(error);
      troubledAt = performance.now();
    });
    if (!counts || sender.busy) continue;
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
