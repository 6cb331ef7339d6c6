import type { Delivery, Headers, Key } from '@redeliver/core/driver';
import type { Queued } from './group.ts';

export class MemoryDelivery implements Delivery {
  readonly queued: Queued;
  readonly count: number;
  readonly id: string | undefined;
  readonly body: Uint8Array | null;
  readonly key: Key | undefined;
  readonly subject: string | undefined;
  readonly headers: Headers;
  readonly properties: Headers | undefined;
  readonly envelope: string | undefined;
  readonly storedAt: number;
  /** Until it is settled or taken back. */
  held = true;

  constructor(queued: Queued) {
    const { entry } = queued;
    this.queued = queued;
    this.count = ++queued.count;
    this.id = entry.id;
    this.body = entry.body;
    this.key = entry.key;
    this.subject = entry.subject;
    this.headers = entry.headers;
    this.properties = entry.properties;
    this.envelope = entry.envelope;
    this.storedAt = entry.storedAt;
  }

  /** Not the entry itself, which other groups share. */
  get raw(): unknown {
    return { id: this.id, count: this.count, storedAt: this.storedAt, envelope: this.envelope };
  }
}
