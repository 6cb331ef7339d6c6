import type { ForeignFailure, Route, StoredLetter } from '@redeliver/core/driver';
import type { Message } from 'pulsar-client';
import { type RouteTopics, withoutPartition } from '../topology/names.ts';
import { Received } from '../wire.ts';

export class Letter extends Received implements StoredLetter {
  readonly #route: Route;
  readonly #topics: RouteTopics;

  constructor(raw: Message, route: Route, topics: RouteTopics) {
    super(raw);
    this.#route = route;
    this.#topics = topics;
  }

  get foreign(): ForeignFailure | undefined {
    const { REAL_TOPIC, REAL_SUBSCRIPTION, RECONSUMETIMES } = this.stored ?? {};
    if (!REAL_TOPIC) return undefined;
    const { source, retry } = this.#topics;
    const topic = withoutPartition(REAL_TOPIC);
    return {
      // A client's own policy names the topic that it received the message from, which may be the retry topic.
      source: topic === source.topic || topic === retry.topic ? this.#route.source : topic,
      group: REAL_SUBSCRIPTION,
      attempts: Number.parseInt(RECONSUMETIMES ?? '', 10) || undefined,
    };
  }
}
