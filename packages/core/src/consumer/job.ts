import { randomUUID } from 'node:crypto';
import type { Delivery } from '../contract/receiver.ts';
import type { Content } from '../contract/wire.ts';
import { withId } from '../envelope/pack.ts';
import { unpack } from '../envelope/unpack.ts';
import { copyOf } from '../envelope/values.ts';
import type { Lane } from './lanes.ts';
import { type Progress, progressOf } from './progress.ts';
import type { Run } from './run.ts';
import type { Session } from './session.ts';

/**
 * - `following`: behind an earlier message of its key.
 * - `waiting`: not yet due.
 * - `ready`: needs only a slot.
 * - `running`, `settling`, and last `ended`, when this process is done with it.
 */
export type Phase = 'following' | 'waiting' | 'ready' | 'running' | 'settling' | 'ended';

/** One delivery, from its receipt until it is settled, given back or lost. */
export class Job implements Progress {
  readonly session: Session;
  readonly delivery: Delivery;
  readonly bytes: number;
  readonly since: number;
  readonly redrives: number;
  readonly suspect: boolean;
  content: Content;
  attempts: number;
  dueAt: number;
  phase: Phase = 'ready';
  /** Its retries wait in memory, because of its order or because the broker refused a copy. */
  pinned: boolean;
  /** It is about to be taken from us, so it must not start again. */
  revoked = false;
  leasedAt: number;
  /** A renewal or a settlement is open for it. They must not overlap. */
  call: Promise<unknown> | undefined = undefined;
  lane: Lane | undefined = undefined;
  run: Run | undefined = undefined;
  #id: string | undefined = undefined;

  constructor(session: Session, delivery: Delivery, now: number) {
    const { content, state } = unpack(delivery);
    const progress = progressOf(delivery, state, session.route, session.runsInPlace, now);
    this.session = session;
    this.delivery = delivery;
    this.bytes = delivery.body?.length ?? 0;
    this.since = progress.since;
    this.redrives = progress.redrives;
    this.suspect = progress.suspect && !session.sweep;
    this.content = content;
    this.attempts = progress.attempts;
    this.dueAt = progress.dueAt;
    this.pinned = session.ordered;
    this.leasedAt = now;
  }

  get id(): string {
    this.#id ??= this.content.id ?? randomUUID();
    return this.#id;
  }

  /** What a copy carries. */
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
