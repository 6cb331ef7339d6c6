import { randomUUID } from 'node:crypto';
import type { Delivery } from '../../contract/receiver.ts';
import type { Content } from '../../contract/wire.ts';
import { withId } from '../../envelope/pack.ts';
import { ownState, unpack } from '../../envelope/unpack.ts';
import { copyOf } from '../../envelope/values.ts';
import type { Linked } from '../../kit/linked-queue.ts';
import type { OpenReceiver } from './open-receiver.ts';
import { type Progress, progressOf, runsInPlace } from './progress.ts';

/** A message's place in `HeldMessages`. A `Set` there would take a sixth of core's time for a message. */
export interface HeldEntry extends Linked<HeldEntry> {
  readonly message: HeldMessage;
}

/** A delivery that this process holds, with its envelope read. It is all that leases and settling know of one. */
export class HeldMessage implements Progress {
  readonly delivery: Delivery;
  readonly entry: HeldEntry = { message: this, queue: undefined, previous: undefined, next: undefined };
  readonly bytes: number;
  readonly since: number;
  readonly redrives: number;
  readonly canary: string | undefined;
  /** The failed runs that the broker knew of when it delivered this. */
  readonly storedAttempts: number;
  /** The subscription's filter leaves it out. What was retried or redriven is always wanted. */
  readonly unwanted: boolean;
  content: Content;
  attempts: number;
  dueAt: number;
  last: Progress['last'];
  /** True until it is settled, or the broker has taken it back. */
  held = true;
  /** Monotonic time. */
  leasedAt: number;
  /** A renewal or a settlement is open for it. They must not overlap. */
  call: Promise<unknown> | undefined = undefined;
  #id: string | undefined = undefined;

  constructor({ route, receiver, accepts }: OpenReceiver, delivery: Delivery, now: number, leasedAt: number) {
    const unpacked = unpack(delivery);
    const progress = progressOf(delivery, unpacked, route, runsInPlace(receiver, route), now);
    this.delivery = delivery;
    this.bytes = delivery.body?.length ?? 0;
    this.since = progress.since;
    this.redrives = progress.redrives;
    this.canary = progress.canary;
    this.storedAttempts = progress.attempts;
    this.unwanted = accepts !== undefined && !ownState(unpacked.state, route) && !accepts(unpacked.content.subject);
    this.content = unpacked.content;
    this.attempts = progress.attempts;
    this.dueAt = progress.dueAt;
    this.last = progress.last;
    this.leasedAt = leasedAt;
  }

  get id(): string {
    this.#id ??= this.content.id ?? randomUUID();
    return this.#id;
  }

  /** Its content with an id, as a copy carries it. */
  identified(): Content {
    return withId(this.content, this.id);
  }

  /** Stops sharing memory with the client's own object, before a handler gets hold of that. */
  detach(): void {
    const { id, body, key, subject, headers, properties } = this.content;
    this.content = {
      id,
      subject,
      body: copyOf(body),
      key: copyOf(key),
      headers: copyOf(headers),
      properties: copyOf(properties),
    };
  }
}
