import { randomBytes } from 'node:crypto';
import type { HeldMessage } from '../consumer/receive/held-message.ts';
import { inboxState } from '../consumer/receive/progress.ts';
import type { Outgoing } from '../contract/driver.ts';
import type { WireRules } from '../contract/wire.ts';
import { sendFirstThatFits } from '../dead-letters/store.ts';
import { pack, packBare } from '../envelope/pack.ts';
import type { MoveTracker } from '../operations/move-tracker.ts';
import type { Binding } from '../topology/plan.ts';
import { KeyedMutex } from './keyed-mutex.ts';

/** Stores messages on the new broker, each key's in order, and keeps the figures that tell when to stop. */
export class Copier {
  retries = 0;
  /** It has received one of its own copies, so `from` and `to` are the same queue. */
  sameQueue = false;
  /** When the last batch ended, and the last one with a message from before the start. Monotonic times. */
  movedAt = 0;
  movedOldAt = 0;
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
    this.sameQueue ||= messages.some(({ delivery }) => delivery.envelope?.includes(this.#token));
    this.#tracker.blocked ||= this.sameQueue;
    const keys = messages.map(({ content }) => content.key);
    return this.#keys.run(keys, () => this.#store(messages));
  }

  async #store(messages: HeldMessage[]): Promise<boolean[]> {
    const [tracker, to] = [this.#tracker, this.#to];
    const allNew = messages.every(this.#isNew);
    await tracker.beforeBatch(messages.length);
    const results = tracker.stopped
      ? []
      : await sendFirstThatFits(to, 'inbox', messages, (message, rules) => this.#formsOf(message, rules));
    const stored = results.map((result, index) =>
      tracker.record(to.runtime, (messages[index] as HeldMessage).id, result),
    );
    tracker.scanned += results.length;
    tracker.moved += stored.filter(Boolean).length;
    this.retries += messages.filter(({ attempts }, index) => stored[index] && attempts > 0).length;
    this.movedAt = performance.now();
    if (!allNew || this.movedOldAt === 0) this.movedOldAt = this.movedAt;
    return stored;
  }

  *#formsOf(message: HeldMessage, rules: WireRules): Generator<Outgoing> {
    const { runtime, route } = this.#to;
    const waitMs = route.ordering === 'key' ? 0 : Math.max(0, message.dueAt - runtime.clock.now());
    // A canary's token is dropped, since its redrive listens for the reply on the old broker.
    const state = { ...inboxState(route, message), canary: undefined, sweep: this.#token };
    yield pack(message.identified(), rules, state, waitMs);
    if (message.attempts === 0) yield packBare(message.content, rules);
  }
}
