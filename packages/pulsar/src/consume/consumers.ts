import { abortable, type Route, sleep, systemClock, unreachable } from '@redeliver/core/driver';
import { nextTurn } from '@redeliver/core/internal';
import type { Consumer, ConsumerConfig, SubscriptionType } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { OwnerWatch } from '../protocol/owner-watch.ts';
import { topicsOf } from '../topology/names.ts';
import { join } from './subscribe.ts';

/** The client has no event for a lost connection, so we poll `isConnected`. */
const POLL_MS = 250;
/** The client reconnects after 100 ms, so at this pace we see every disconnection. */
const CLOSE_POLL_MS = 40;

/** A receiver's two consumers, of the retry topic and of the source, and the watch on their connections. */
export class GroupConsumers {
  readonly #connection: Connection;
  readonly #consumers = new Map<string, Consumer>();
  readonly #broken: (cause: unknown) => void;
  /** A topic has moved to another broker, so its old one may never answer. */
  #moved = false;

  constructor(connection: Connection, broken: (cause: unknown) => void) {
    this.#connection = connection;
    this.#broken = broken;
  }

  get connected(): boolean {
    return !this.#moved && [...this.#consumers.values()].every((consumer) => consumer.isConnected());
  }

  /** Resetting a cursor disconnects the consumers of that one topic, so this is false then. */
  get inOutage(): boolean {
    return this.#moved || [...this.#consumers.values()].every((consumer) => !consumer.isConnected());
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

  /** Reports a lost connection. The broker then gives our messages to others, so each that we still run is a duplicate. */
  check(): void {
    // After this turn, so that core first learns the result of the call that it is in.
    if (!this.connected) nextTurn(() => this.#broken(unreachable(this.#connection.name)));
  }

  /** Checks until `signal` aborts, and more often while `closely` says so. */
  watch(signal: AbortSignal, closely: () => boolean): void {
    const { admin, name } = this.#connection;
    const poll = async (): Promise<void> => {
      for (; !signal.aborted; await sleep(systemClock, closely() ? CLOSE_POLL_MS : POLL_MS, signal)) this.check();
    };
    void poll();
    for (const topic of this.#consumers.keys()) {
      const stop = new OwnerWatch(admin, topic, signal).onMove(() => {
        this.#moved = true;
        this.#broken(unreachable(name, new Error(`topic ${topic} has moved to another broker`)));
      });
      signal.addEventListener('abort', stop);
    }
  }

  /** Sends the acks that the client still has. It never rejects. */
  async close(signal: AbortSignal): Promise<void> {
    const closing = Promise.allSettled([...this.#consumers.values()].map((consumer) => consumer.close()));
    if (!this.#moved) await abortable(closing, signal).catch(() => {});
  }
}
