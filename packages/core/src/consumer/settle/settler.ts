import { Batcher } from '../../batcher.ts';
import type { Result } from '../../contract/result.ts';
import { deadLetterForms } from '../../dead-letters/copies.ts';
import type { Failure } from '../../dead-letters/failure.ts';
import { pack, packBare } from '../../envelope/pack.ts';
import { callForEach } from '../../send.ts';
import type { HeldMessage } from '../receive/held-message.ts';
import type { OpenReceiver } from '../receive/open-receiver.ts';
import { inboxState, runsInPlace } from '../receive/progress.ts';
import { Calls } from './calls.ts';
import { HANDLED, type Settlement, type Verdict } from './verdict.ts';

/** Stands in for a call while a message is in the ack batcher, which keeps renewals away without a promise a message. */
const ACKING: Promise<unknown> = Promise.resolve();
/** The most verdicts to leave unconfirmed. This bounds memory, since a failed run's verdict holds its error and its copy. */
const MAX_UNSENT = 2000;

export interface SettlerHost<M> {
  /** Called once for each `settle`, and never from within it. */
  settled(message: M, verdict: Verdict, as: Settlement): void;
  /** `unsent` has fallen, because a call failed. */
  stuck(): void;
}

/**
 * Carries out verdicts. Every path stores a copy before it acks the original, so a crash in between duplicates the
 * message instead of losing it.
 */
export class Settler<M extends HeldMessage> {
  readonly #open: OpenReceiver;
  readonly #host: SettlerHost<M>;
  readonly #calls: Calls;
  readonly #acks: Batcher<M>;
  #settling = 0;

  constructor(open: OpenReceiver, host: SettlerHost<M>) {
    this.#open = open;
    this.#host = host;
    this.#calls = new Calls(open, () => host.stuck());
    this.#acks = new Batcher(open.receiver.limits.settle, (messages) => this.#ackAll(messages));
  }

  /** Verdicts on their way to the broker, apart from those that are stuck. */
  get unsent(): number {
    return this.#settling - this.#calls.stuck.size;
  }

  /** The broker confirms more slowly than verdicts come, so receiving should wait. */
  get behind(): boolean {
    const { readAhead, settle } = this.#open.receiver.limits;
    return this.unsent > Math.min(MAX_UNSENT, Math.max(readAhead, 2 * settle.size * settle.concurrent));
  }

  settle(message: M, verdict: Verdict): void {
    this.#settling++;
    if (verdict === HANDLED && !message.call) {
      message.call = ACKING;
      this.#acks.add(message);
    } else void this.#settleSlowly(message, verdict);
  }

  async #settleSlowly(message: M, verdict: Verdict): Promise<void> {
    this.#finish(message, verdict, await this.#carryOut(message, verdict));
  }

  #finish(message: M, verdict: Verdict, result: Result | 'copy-refused'): void {
    this.#settling--;
    if (this.#calls.stuck.size > 0) this.#calls.stuck.delete(message);
    if (result !== 'copy-refused' && result.status === 'refused' && message.held) this.#open.report(result.cause);
    const as = result === 'copy-refused' ? result : result.status === 'done' ? 'done' : 'lost';
    this.#host.settled(message, verdict, as);
  }

  /** The healthy path, without a promise for each message. */
  async #ackAll(all: M[]): Promise<void> {
    const { runtime, receiver, closed } = this.#open;
    const messages: M[] = [];
    for (const message of all) {
      if (message.held) messages.push(message);
      else this.#finish(message, HANDLED, { status: 'lost' });
    }
    if (messages.length === 0) return;
    const deliveries = messages.map((message) => message.delivery);
    const results = await callForEach(runtime, messages, closed, (signal) => receiver.ack(deliveries, signal));
    let index = 0;
    for (const message of messages) {
      const result = results[index++] as Result;
      message.call = undefined;
      if (result.status !== 'failed') this.#finish(message, HANDLED, result);
      else void this.#calls.backOff(message, result.cause).then(() => this.#settleSlowly(message, HANDLED));
    }
  }

  #carryOut(message: M, verdict: Verdict): Promise<Result | 'copy-refused'> {
    switch (verdict.kind) {
      case 'handled':
      case 'skip':
      case 'discard':
        return this.#calls.ack(message);
      case 'retry':
        return this.#retry(message, verdict.delayMs);
      case 'park':
        return this.#park(message, this.#waitMs(message));
      case 'give-back':
        return this.#giveBack(message);
      case 'dead-letter':
        return this.#deadLetter(message, verdict.failure, verdict.stored);
    }
  }

  async #retry(message: M, waitMs: number): Promise<Result | 'copy-refused'> {
    const deferred = this.#fitsInPlace(message) ? await this.#calls.defer(message) : undefined;
    return deferred && deferred.status !== 'refused' ? deferred : this.#park(message, waitMs);
  }

  /**
   * A retry in place raises the broker's count by one, so it can record exactly one failure. Unlike a copy it does not
   * restart the message's retention, so it must be due well before that ends.
   */
  #fitsInPlace({ attempts, storedAttempts, delivery, dueAt }: M): boolean {
    const { receiver, route, plan } = this.#open;
    if (attempts !== storedAttempts + 1 || delivery.count >= runsInPlace(receiver, route)) return false;
    return dueAt - (delivery.storedAt ?? dueAt) < plan.limits.retentionMs / 2;
  }

  async #park(message: M, waitMs: number): Promise<Result | 'copy-refused'> {
    const copied = await this.#copyToInbox(message, waitMs);
    return copied.status === 'refused' ? 'copy-refused' : this.#ackOriginal(message, copied);
  }

  async #giveBack(message: M): Promise<Result> {
    const { receiver, runtime, route } = this.#open;
    if (receiver.limits.giveBack === 'copy') {
      let copied = await this.#copyToInbox(message, this.#waitMs(message));
      if (copied.status === 'refused' && message.attempts === 0) {
        const bare = packBare(message.content, runtime.driver.rules({ kind: 'inbox', route }));
        copied = await this.#calls.send(message, 'inbox', bare);
      }
      if (copied.status !== 'refused') return this.#ackOriginal(message, copied);
    }
    return this.#calls.release(message);
  }

  async #deadLetter(message: M, failure: Failure, stored: (() => Promise<void>) | undefined): Promise<Result> {
    let result = await this.#moveToDeadLetters(message, failure);
    while (result.status === 'refused' && message.held) {
      await this.#calls.backOff(message, result.cause);
      result = await this.#moveToDeadLetters(message, failure);
    }
    if (result.status === 'done') await stored?.();
    return result;
  }

  async #moveToDeadLetters(message: M, failure: Failure): Promise<Result> {
    const { runtime, route, receiver } = this.#open;
    let refusal = receiver.limits.native ? await this.#calls.reject(message) : undefined;
    if (refusal && refusal.status !== 'refused') return refusal;
    const rules = runtime.driver.rules({ kind: 'dead-letters', route });
    for (const form of deadLetterForms(message.identified(), rules, failure)) {
      const copied = await this.#calls.send(message, 'dead-letters', form);
      if (copied.status !== 'refused') return this.#ackOriginal(message, copied);
      refusal = copied;
    }
    const moved = await this.#calls.reject(message);
    return moved.status === 'refused' ? (refusal ?? moved) : moved;
  }

  #waitMs(message: M): number {
    return Math.max(0, message.dueAt - this.#open.runtime.clock.now());
  }

  #copyToInbox(message: M, waitMs: number): Promise<Result> {
    const { runtime, route } = this.#open;
    const rules = runtime.driver.rules({ kind: 'inbox', route });
    return this.#calls.send(message, 'inbox', pack(message.identified(), rules, inboxState(route, message), waitMs));
  }

  #ackOriginal(message: M, copied: Result): Promise<Result> | Result {
    return copied.status === 'done' ? this.#calls.ack(message) : copied;
  }
}
