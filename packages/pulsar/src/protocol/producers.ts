import { Lazy, withDeadline } from '@redeliver/core/internal';
import type { Producer, ProducerConfig } from 'pulsar-client';
import { classify, isSchemaRefused } from '../errors.ts';
import type { Admin } from './admin.ts';
import { type Clients, OPERATION_TIMEOUT_MS } from './clients.ts';
import { OwnerWatch } from './owner-watch.ts';

export interface ProducerSpec {
  /** Callers with the same key share a producer. */
  readonly key: string;
  /** Runs before each new producer is made. The first configuration whose schema the broker accepts is used. */
  configs(signal: AbortSignal): Promise<ProducerConfig[]>;
}

interface Made {
  readonly producer: Producer;
  readonly owner: OwnerWatch;
}

/** A connection's producers, each made on first use, and made again when it has lost its broker. */
export class Producers {
  readonly #clients: Clients;
  readonly #admin: Admin;
  readonly #name: string;
  readonly #closed: AbortSignal;
  readonly #byKey = new Map<string, Lazy<Made>>();

  constructor(clients: Clients, admin: Admin, name: string, closed: AbortSignal) {
    this.#clients = clients;
    this.#admin = admin;
    this.#name = name;
    this.#closed = closed;
  }

  /** Runs `send` with a connected producer. If the topic moves meanwhile, the producer closes and its sends fail. */
  async use<T>(spec: ProducerSpec, signal: AbortSignal, send: (producer: Producer) => Promise<T>): Promise<T> {
    const lazy = this.#byKey.get(spec.key) ?? new Lazy(() => this.#create(spec));
    this.#byKey.set(spec.key, lazy);
    const { producer, owner } = await lazy.get(signal);
    const discard = (): void => {
      if (this.#byKey.get(spec.key) !== lazy) return;
      this.#byKey.delete(spec.key);
      producer.close().catch(() => {});
    };
    if (!producer.isConnected()) {
      // Left alone, it would queue messages in silence, and wait up to a minute between attempts to reconnect.
      discard();
      return this.use(spec, signal, send);
    }
    const stopWatching = owner.onMove(discard);
    return send(producer).finally(stopWatching);
  }

  close(): Promise<unknown> {
    return Promise.allSettled([...this.#byKey.values()].map((lazy) => lazy.close(({ producer }) => producer.close())));
  }

  async #create(spec: ProducerSpec): Promise<Made> {
    const client = await this.#clients.get(this.#closed);
    const configs = await withDeadline(OPERATION_TIMEOUT_MS, this.#closed, spec.configs);
    for (;;) {
      const config = configs.shift() as ProducerConfig;
      try {
        const producer = await client.createProducer(config);
        return { producer, owner: new OwnerWatch(this.#admin, config.topic, this.#closed) };
      } catch (error) {
        if (configs.length === 0 || !isSchemaRefused(error)) throw classify(error, this.#name, config.topic);
      }
    }
  }
}
