import type { ForeignFailure, Route, StoredLetter } from '@redeliver/core/driver';
import type { Message } from 'pulsar-client';
import { type Places, withoutPartition } from './names.ts';
import { Received } from './wire.ts';

export class Letter extends Received implements StoredLetter {
  readonly foreign: ForeignFailure | undefined;

  constructor(raw: Message, route: Route, places: Places) {
    super(raw);
    const { REAL_TOPIC, REAL_SUBSCRIPTION, RECONSUMETIMES } = this.stored ?? ({} as Record<string, undefined>);
    if (!REAL_TOPIC) return;
    const topic = withoutPartition(REAL_TOPIC);
    this.foreign = {
      // A client's own policy names the topic that it received the message from, which may be the retry topic.
      source: topic === places.source.topic || topic === places.retry.topic ? route.source : topic,
      group: REAL_SUBSCRIPTION,
      attempts: Number.parseInt(RECONSUMETIMES ?? '', 10) || undefined,
    };
  }
}
