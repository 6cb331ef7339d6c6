import { abortable, type Route, unreachable } from '@redeliver/core/driver';
import type { Consumer, ConsumerConfig, SubscriptionType } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { OwnerWatch } from '../protocol/owner-watch.ts';
import { topicsOf } from '../topology/names.ts';
import { join } from './subscribe.ts';

/** The client reports an outage only to those who ask. */
const PULSE_MS = 250;

/** A receiver's two consumers, of the retry topic and of the source, and the watch on their connections. */
export class GroupConsumers {
  readonly #connection: Connection;
  readonly #consumers = new Map<string, Consumer>();
  /** A topic has gone to another broker, so its old one may never answer. */
  #abandoned = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  get connected(): boolean {
    return !this.#abandoned && [...this.#consumers.values()].every((consumer) => consumer.isConnected());
  }

  async open(
    route: Route,
    types: readonly SubscriptionType[],
    config: Partial<ConsumerConfig>,
    signal: AbortSignal,
  ): Promise<{ retries: Consumer; backlog: Consumer }> {
    const { copyConsumer, settings } = this.#connection;
    const { source, retry } = topicsOf(route);
    const open = async (own: Partial<ConsumerConfig> & typeof source): Promise<Consumer> => {
      const consumer = await join(this.#connection, { ...config, ...own }, types, signal);
      this.#consumers.set(own.topic, consumer);
      return consumer;
    };
    const subscriptionInitialPosition = route.startFrom === 'latest' ? 'Latest' : 'Earliest';
    return {
      retries: await open({ ...copyConsumer, ...retry }),
      backlog: await open({ ...settings.consumer, ...source, subscriptionInitialPosition }),
    };
  }

  /** Until `signal` aborts. */
  watch(signal: AbortSignal, broken: (cause: unknown) => void): void {
    const { admin, name } = this.#connection;
    const pulse = setInterval(() => this.connected || broken(unreachable(name)), PULSE_MS);
    signal.addEventListener('abort', () => clearInterval(pulse));
    for (const topic of this.#consumers.keys()) {
      const stop = new OwnerWatch(admin, topic, signal).onMove(() => {
        this.#abandoned = true;
        broken(unreachable(name, new Error(`topic ${topic} has moved to another broker`)));
      });
      signal.addEventListener('abort', stop);
    }
  }

  /** Sends the acks that the client still has. It never rejects. */
  async close(signal: AbortSignal): Promise<void> {
    const closing = Promise.allSettled([...this.#consumers.values()].map((consumer) => consumer.close()));
    if (!this.#abandoned) await abortable(closing, signal).catch(() => {});
  }
}
