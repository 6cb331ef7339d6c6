import { type Result, sleep, systemClock } from '@redeliver/core/driver';
import { Condition, Mailbox, reconnectDelayMs, sharedController } from '@redeliver/core/internal';
import type { Leased } from './delivery.ts';
import type { PollTarget, Reader } from './group-client.ts';

export interface PollLimits {
  /** Most messages in one poll. */
  readonly size: number;
  /** Most polls open on one target. */
  readonly width: number;
  readonly leaseMs: number;
}

export interface PollerHost {
  renew(delivery: Leased, signal: AbortSignal): Promise<Result>;
  warn(cause: unknown): void;
}

interface TargetState extends PollTarget {
  readonly isInbox: boolean;
  open: number;
  /** What the open polls may still bring. */
  asked: number;
  /** Polls to keep open: more while they come back full, and one when idle. */
  width: number;
  failures: number;
}

/**
 * Reads several targets as one. A poll cannot be cancelled, and an idle target must not hold up a busy one, so polls outlive
 * the call that opened them, and what they bring waits here for the next.
 */
export class Poller {
  readonly #reader: Reader;
  readonly #limits: PollLimits;
  readonly #host: PollerHost;
  readonly #targets = new Map<string, TargetState>();
  readonly #mailbox = new Mailbox<Leased>();
  readonly #changes = new Condition();
  /** Aborts what only waits, such as the pause after a failure. */
  #running = sharedController();
  /** Polls and renewals that may still put something in the mailbox. */
  #pending = 0;
  /** What the open calls of `receive` ask for. */
  #demand = 0;
  #ended = 0;
  #emptyPolls = 0;
  #failure: unknown;

  constructor(reader: Reader, limits: PollLimits, host: PollerHost) {
    this.#reader = reader;
    this.#limits = limits;
    this.#host = host;
  }

  /** Adding a target again changes nothing. */
  add(target: PollTarget, isInbox: boolean): void {
    const name = `${target.topic} ${target.broker}`;
    if (!this.#targets.has(name))
      this.#targets.set(name, { ...target, isInbox, open: 0, asked: 0, width: 1, failures: 0 });
  }

  /** Adds a message that an earlier poll fetched. */
  deliver(delivery: Leased): void {
    this.#mailbox.push(delivery);
    this.#changes.notify();
  }

  async receive(max: number, signal: AbortSignal): Promise<Leased[]> {
    const emptyPolls = this.#emptyPolls;
    const hasResult = (): boolean =>
      this.#mailbox.size > 0 || this.#failure !== undefined || this.#emptyPolls > emptyPolls;
    this.#demand += max;
    // Even if messages are buffered, so that a busy target cannot keep the others from being read.
    if (!signal.aborted) this.#openPolls();
    while (!signal.aborted && !hasResult()) {
      this.#openPolls();
      const ended = this.#ended;
      await this.#changes.until(() => hasResult() || this.#ended > ended, signal);
    }
    this.#demand -= max;
    if (signal.aborted) return [];

    const failure = this.#failure;
    this.#failure = undefined;
    if (this.#mailbox.size === 0) return failure === undefined ? [] : Promise.reject(failure);
    if (failure !== undefined) this.#host.warn(failure);
    return this.#mailbox.take(max, signal);
  }

  /** Waits for the open polls, and returns all that has not been handed over. */
  async halt(signal: AbortSignal): Promise<Leased[]> {
    this.#running.abort();
    this.#running = sharedController();
    await this.#changes.until(() => this.#pending === 0, signal);
    return this.#mailbox.extract();
  }

  /** Renews what has waited here for `ageMs`, since core renews only what it has been given. */
  async renew(ageMs: number, signal: AbortSignal): Promise<void> {
    const before = performance.now() - ageMs;
    const renewOne = async (delivery: Leased): Promise<void> => {
      this.#pending++;
      const result = await this.#host.renew(delivery, signal).catch(() => undefined);
      const mayBeOurs = result?.status !== 'lost' && performance.now() - delivery.leasedAt < this.#limits.leaseMs / 2;
      if (mayBeOurs) this.#mailbox.push(delivery, true);
      this.#pending--;
      this.#changes.notify();
    };
    await Promise.all(this.#mailbox.extract(({ leasedAt }) => leasedAt <= before).map(renewOne));
  }

  #openPolls(): void {
    const wanted = this.#demand - this.#mailbox.size;
    for (const target of this.#targets.values()) {
      while (target.open < target.width && target.asked < wanted) {
        void this.#poll(target, Math.min(wanted - target.asked, this.#limits.size));
      }
    }
  }

  async #poll(target: TargetState, size: number): Promise<void> {
    const { signal } = this.#running;
    target.open++;
    target.asked += size;
    this.#pending++;
    try {
      const deliveries = await this.#reader.poll(target, size, this.#limits.leaseMs, signal);
      for (const delivery of deliveries) this.#mailbox.push(delivery, target.isInbox || delivery.count > 1);
      if (deliveries.length >= size) target.width = Math.min(target.width + 1, this.#limits.width);
      if (deliveries.length === 0) {
        target.width = 1;
        this.#emptyPolls++;
      }
      target.failures = 0;
    } catch (thrown) {
      if (!signal.aborted) this.#failure = thrown;
      this.#changes.notify();
      target.width = 1;
      // Core backs off only when nothing arrives, and the other targets may be busy.
      await sleep(systemClock, reconnectDelayMs(++target.failures), signal);
    }
    target.open--;
    target.asked -= size;
    this.#pending--;
    this.#ended++;
    this.#changes.notify();
  }
}
