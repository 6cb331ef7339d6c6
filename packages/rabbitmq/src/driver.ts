import {
  abortable,
  type BrokerPlan,
  type Counts,
  type Destination,
  type Driver,
  type Finding,
  type LetterCursor,
  type Outgoing,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type Result,
  type Route,
  type WireRules,
} from '@redeliver/core/driver';
import { Lazy } from '@redeliver/core/internal';
import { type Connection, dial } from './connection.ts';
import { type RabbitDelivery, RabbitReceiver } from './consume/receiver.ts';
import { Cursor } from './dead-letters/cursor.ts';
import { classify } from './errors.ts';
import type { Config } from './options.ts';
import { Sender } from './sender.ts';
import { count } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { Management } from './topology/management.ts';
import { checkName, queuesOf } from './topology/names.ts';
import { planFor } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { RULES } from './wire.ts';

const ignore = (): void => {};

export class RabbitDriver implements Driver {
  readonly name = 'rabbitmq';
  readonly secrets: readonly string[];
  readonly server: Driver['server'];
  readonly filters = (): boolean => true;
  readonly #config: Config;
  readonly #closed = new AbortController();
  // During an alarm the broker stops reading from a connection that publishes, so nothing else shares that one.
  readonly #publishing = this.#lazy('publisher');
  readonly #topology = this.#lazy('topology');
  readonly #sender: Sender;
  /** By queue. Cursors open one after another, so that the later one sees the earlier and waits for it. */
  readonly #cursors = new Map<string, Promise<void>>();

  constructor(config: Config) {
    this.secrets = config.secrets;
    const [first] = config.nodes;
    this.server = first?.hostname ? { host: first.hostname, port: first.port } : undefined;
    this.#config = config;
    this.#sender = new Sender(config.label, this.#publishing);
  }

  plan(route: Route): BrokerPlan {
    return planFor(route, this.#config);
  }

  provision(route: Route, signal: AbortSignal): Promise<void> {
    return this.#onTopology(signal, (connection) => provision(connection, route));
  }

  inspect(route: Route, signal: AbortSignal): Promise<Finding[]> {
    const { management, vhost } = this.#config;
    return this.#onTopology(signal, (connection) =>
      inspect(connection, route, management && new Management(management, vhost, signal)),
    );
  }

  count(route: Route, signal: AbortSignal): Promise<Counts> {
    return this.#onTopology(signal, (connection) => count(connection, route));
  }

  rules(to: Destination): WireRules {
    if (to.kind === 'source') checkName('The source', to.source);
    return RULES[to.kind];
  }

  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    return this.#sender.send(to, messages, signal);
  }

  open(
    route: Route,
    options: ReceiveOptions,
    host: ReceiverHost<RabbitDelivery>,
    signal: AbortSignal,
  ): Promise<Receiver> {
    return RabbitReceiver.open(this.#config, route, options, host, this.#publishing, signal).catch(this.#rethrow);
  }

  openDeadLetters(route: Route, _purpose: 'read' | 'remove', signal: AbortSignal): Promise<LetterCursor> {
    const queue = queuesOf(route).deadLetters;
    const open = (): Promise<Cursor> => Cursor.open(this.#config, route, this.#sender, signal).catch(this.#rethrow);
    const opening = this.#cursors.get(queue)?.then(open) ?? open();
    this.#cursors.set(queue, opening.then(ignore, ignore));
    return abortable(opening, signal);
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#closed.abort();
    await Promise.all(
      [this.#publishing, this.#topology].map((lazy) => lazy.close((connection) => connection.close(signal))),
    );
  }

  #lazy(purpose: string): Lazy<Connection> {
    return new Lazy((forget) => dial(this.#config, { purpose, onClose: forget }, this.#closed.signal));
  }

  #onTopology<T>(signal: AbortSignal, use: (connection: Connection) => Promise<T>): Promise<T> {
    return abortable(this.#topology.get(signal).then(use), signal).catch(this.#rethrow);
  }

  readonly #rethrow = (error: unknown): never => {
    throw classify(this.#config.label, error);
  };
}
