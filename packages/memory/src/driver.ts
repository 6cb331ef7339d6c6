import {
  type BrokerPlan,
  type Clock,
  type Counts,
  type Destination,
  DONE,
  type Driver,
  type Expiry,
  type Finding,
  type LetterCursor,
  type Lock,
  missing,
  type Outgoing,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type Replies,
  type Result,
  type RetryCursor,
  type Route,
  resultOf,
  tooLarge,
  type WireRules,
} from '@redeliver/core/driver';
import { Connection } from './faults.ts';
import { lock, openLetters, openRetries, repliesOf } from './operations.ts';
import { planFor } from './plan.ts';
import { MemoryReceiver } from './receiver.ts';
import type { MemoryStore } from './store.ts';

export interface DriverSettings {
  readonly inPlace: boolean;
  readonly maxMessageBytes: number;
}

const HOLDS_ALL: WireRules = {
  maxHeaders: Number.POSITIVE_INFINITY,
  holdsBody: () => true,
  holdsId: () => true,
  holdsProperty: () => true,
  key: (key) => key,
  subject: (subject) => subject,
  header: (_, value) => value,
};

/** One connection to a store. */
export class MemoryDriver implements Driver {
  readonly name = 'memory';
  readonly secrets: readonly string[] = [];
  readonly clock: Clock;
  readonly connection: Connection;
  readonly replies: Replies;
  readonly #disconnect: () => void;
  readonly #store: MemoryStore;
  readonly #settings: DriverSettings;

  constructor(store: MemoryStore, settings: DriverSettings) {
    this.clock = store.clock;
    this.connection = new Connection(() => store.clock.activity++);
    this.#disconnect = store.clock.connect();
    this.replies = repliesOf(store, this.connection);
    this.#store = store;
    this.#settings = settings;
  }

  plan(route: Route): BrokerPlan {
    return planFor(route, this.#settings.maxMessageBytes, this.#store.retentionMs);
  }

  provision(route: Route, signal: AbortSignal): Promise<void> {
    return this.connection.call('admin', signal, () => this.#store.provision(route));
  }

  inspect(route: Route, signal: AbortSignal): Promise<Finding[]> {
    return this.connection.call('admin', signal, () => {
      const group = this.#store.find(route);
      if (!group) return [missing(`Group "${route.group}" of "${route.source}"`)];
      return group.deadLetters ? [] : [missing(`The dead-letter queue of "${route.group}"`)];
    });
  }

  count(route: Route, signal: AbortSignal): Promise<Counts> {
    return this.connection.call('admin', signal, () => {
      const { ready, inFlight, waiting, deadLetters } = this.#store.get(route);
      return {
        backlog: ready + inFlight,
        waiting,
        deadLetters: deadLetters ? this.#store.deadLettersOf(route).size : 0,
      };
    });
  }

  rules(): WireRules {
    return HOLDS_ALL;
  }

  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    const { maxMessageBytes } = this.#settings;
    const fits = ({ body, envelope }: Outgoing): boolean =>
      (body?.length ?? 0) + (envelope?.length ?? 0) <= maxMessageBytes;
    return this.connection.call('send', signal, () => {
      this.#store.store(to, messages.filter(fits));
      return messages.map((message) =>
        fits(message) ? DONE : resultOf(tooLarge(`a limit of ${maxMessageBytes} bytes`)),
      );
    });
  }

  async open(route: Route, options: ReceiveOptions, host: ReceiverHost, signal: AbortSignal): Promise<Receiver> {
    const group = await this.connection.call('open', signal, () => this.#store.get(route));
    return new MemoryReceiver(
      { group, connection: this.connection, inPlace: this.#settings.inPlace },
      route,
      options,
      host,
    );
  }

  openDeadLetters(route: Route, _: unknown, signal: AbortSignal): Promise<LetterCursor> {
    return this.connection.call('dead-letters', signal, () =>
      openLetters(this.#store.deadLettersOf(route), this.connection),
    );
  }

  openRetries(route: Route, _: unknown, signal: AbortSignal): Promise<RetryCursor> {
    return this.connection.call('retries', signal, () => openRetries(this.#store.get(route), this.connection));
  }

  lock(route: Route, signal: AbortSignal): Promise<Lock | undefined> {
    return this.connection.call('lock', signal, () => lock(this.#store.get(route), this.connection));
  }

  consumers(route: Route, signal: AbortSignal): Promise<number> {
    return this.connection.call('admin', signal, () => this.#store.get(route).receivers.size);
  }

  async expiry(): Promise<Expiry | undefined> {
    const { retentionMs } = this.#store;
    return Number.isFinite(retentionMs) ? { retentionMs } : undefined;
  }

  async close(): Promise<void> {
    this.#disconnect();
  }
}
