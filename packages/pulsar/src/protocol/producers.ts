import { Lazy } from '@redeliver/core/internal';
import type { Admin } from './admin.ts';
import { OwnerWatch } from './owner-watch.ts';

/** What both the client's producers and our own have. */
interface AnyProducer {
  isConnected(): boolean;
  close(): Promise<unknown>;
}

export interface ProducerSpec<P extends AnyProducer> {
  /** Callers with the same key share a producer. */
  readonly key: string;
  readonly topic: string;
  /** It needs a time limit of its own. `closed` aborts when the connection closes. */
  create(closed: AbortSignal): Promise<P>;
}

interface Made {
  readonly producer: AnyProducer;
  readonly owner: OwnerWatch;
}

/** A connection's producers, each made on first use, and made again when it has lost its broker. */
export class Producers {
  readonly #admin: Admin;
  readonly #closed: AbortSignal;
  readonly #byKey = new Map<string, Lazy<Made>>();

  constructor(admin: Admin, closed: AbortSignal) {
    this.#admin = admin;
    this.#closed = closed;
  }

  /** Runs `send` with a connected producer. If the topic moves meanwhile, the producer closes and its sends fail. */
  async use<P extends AnyProducer, T>(
    spec: ProducerSpec<P>,
    signal: AbortSignal,
    send: (producer: P) => Promise<T>,
  ): Promise<T> {
    const lazy = this.#byKey.get(spec.key) ?? new Lazy(() => this.#create(spec));
    this.#byKey.set(spec.key, lazy);
    const { producer, owner } = await lazy.get(signal);
    const discard = (): void => {
      if (this.#byKey.get(spec.key) !== lazy) return;
      this.#byKey.delete(spec.key);
      producer.close().catch(() => {});
    };
    if (!producer.isConnected()) {
      // Left alone, the client's would queue messages silently, and wait up to a minute between attempts to reconnect.
      discard();
      return this.use(spec, signal, send);
    }
    const stopWatching = owner.onMove(discard);
    return send(producer as P).finally(stopWatching);
  }

  close(): Promise<unknown> {
    return Promise.allSettled([...this.#byKey.values()].map((lazy) => lazy.close(({ producer }) => producer.close())));
  }

  async #create(spec: ProducerSpec<AnyProducer>): Promise<Made> {
    const producer = await spec.create(this.#closed);
    return { producer, owner: new OwnerWatch(this.#admin, spec.topic, this.#closed) };
  }
}
