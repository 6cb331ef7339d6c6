import { systemClock } from '../clock.ts';
import { HeldMessage } from '../consumer/receive/held-message.ts';
import { HeldMessages } from '../consumer/receive/held-messages.ts';
import { keepLeases } from '../consumer/receive/leases.ts';
import type { Demand, Holder, OpenReceiver, Which } from '../consumer/receive/open-receiver.ts';
import { Settler } from '../consumer/settle/settler.ts';
import { GIVE_BACK, HANDLED, SKIP, type Verdict } from '../consumer/settle/verdict.ts';
import type { Delivery } from '../contract/receiver.ts';
import { type Condition, noneLeft } from '../kit/condition.ts';
import { Queue } from '../kit/queue.ts';

export interface RelayOptions {
  readonly batchSize: number;
  readonly batchesAtOnce: number;
  /** Once it aborts, what has not been sent is given back. */
  readonly stopping: AbortSignal;
  readonly changes: Condition;
  /** Resolves to whether each is stored on the other broker. It must not reject. */
  send(messages: HeldMessage[]): Promise<boolean[]>;
}

class Relayed extends HeldMessage {
  /** One that could not be sent is `kept` until the end, so that it is not received again. */
  stage: 'queued' | 'sending' | 'kept' | 'settling' = 'queued';
}

/** A migration's loop on one receiver: receive, send to the other broker, ack. It takes messages whether due or not. */
export class Relay implements Holder {
  readonly #open: OpenReceiver;
  readonly #options: RelayOptions;
  readonly #held = new HeldMessages<Relayed>();
  readonly #queue = new Queue<Relayed>();
  readonly #settler: Settler<Relayed>;
  #batches = 0;

  constructor(open: OpenReceiver, options: RelayOptions) {
    this.#open = open;
    this.#options = options;
    this.#settler = new Settler(open, { settled: (message) => this.#drop([message]), stuck: () => {} });
    keepLeases(open, {
      held: this.#held,
      isSettling: ({ stage }) => stage === 'settling',
      lose: (messages) => this.#drop(messages),
    });
  }

  get empty(): boolean {
    return this.#held.size === 0;
  }

  demand(): Demand | undefined {
    const { stopping, batchSize, batchesAtOnce } = this.#options;
    if (stopping.aborted) return undefined;
    return {
      now: (batchesAtOnce - this.#batches) * batchSize - this.#queue.size,
      soon: (batchesAtOnce - 1) * batchSize,
      most: this.#settler.behind ? 0 : this.#held.room(0),
    };
  }

  accept(deliveries: readonly Delivery[]): void {
    for (const message of this.#hold(deliveries)) {
      if (message.unwanted) this.#settle(message, SKIP);
      else if (this.#options.stopping.aborted) this.#return(message);
      else this.#queue.push(message);
    }
    this.#pump();
  }

  giveBack(buffered: readonly Delivery[], which: Which): void {
    const unsent = this.#held.matching(which).filter(({ stage }) => stage === 'queued' || stage === 'kept');
    for (const message of [...unsent, ...this.#hold(buffered)]) this.#return(message);
  }

  async revoke(which: Which, withinMs: number): Promise<void> {
    const revoked = this.#held.matching(which);
    const isBusy = ({ held, stage }: Relayed): boolean => held && (stage === 'sending' || stage === 'settling');
    this.#drop(revoked.filter((message) => !isBusy(message)));
    await this.#options.changes.within(systemClock, withinMs, noneLeft(revoked, isBusy));
    this.#drop(revoked);
  }

  lose(which: Which): void {
    this.#drop(this.#held.matching(which));
  }

  #hold(deliveries: readonly Delivery[]): Relayed[] {
    const { clock } = this.#open.runtime;
    const [now, leasedAt] = [clock.now(), clock.monotonic()];
    const messages = deliveries.map((delivery) => new Relayed(this.#open, delivery, now, leasedAt));
    for (const message of messages) this.#held.add(message);
    return messages;
  }

  #pump(): void {
    const { batchSize, batchesAtOnce } = this.#options;
    while (this.#batches < batchesAtOnce && this.#queue.size > 0) {
      const batch = this.#queue.take(batchSize).filter(({ held, stage }) => held && stage === 'queued');
      if (batch.length > 0) void this.#relay(batch);
    }
  }

  async #relay(batch: Relayed[]): Promise<void> {
    this.#batches++;
    for (const message of batch) message.stage = 'sending';
    const stored = await this.#options.send(batch);
    for (const [index, message] of batch.entries()) {
      if (stored[index]) this.#settle(message, HANDLED);
      else if (this.#options.stopping.aborted) this.#return(message);
      else message.stage = 'kept';
    }
    this.#batches--;
    this.#pump();
    this.#options.changes.notify();
  }

  /** Where it cannot be given back, it is left for the broker to deliver again. */
  #return(message: Relayed): void {
    const { giveBack } = this.#open.receiver.limits;
    if (giveBack === 'copy' || giveBack === 'release') this.#settle(message, GIVE_BACK);
    else this.#drop([message]);
  }

  #settle(message: Relayed, verdict: Verdict): void {
    message.stage = 'settling';
    this.#settler.settle(message, verdict);
  }

  #drop(messages: readonly Relayed[]): void {
    for (const message of messages) this.#held.delete(message);
    this.#options.changes.notify();
  }
}
