import {
  abortable,
  type BrokerPlan,
  type Counts,
  type Destination,
  type Driver,
  type Expiry,
  type Finding,
  type LetterCursor,
  type Lock,
  type Outgoing,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type Replies,
  type Result,
  type RetryCursor,
  type Route,
  type WireRules,
} from '@redeliver/core/driver';
import { Lazy } from '@redeliver/core/internal';
import { type Connection, dial } from './connection.ts';
import type { ConsumedDelivery } from './consume/queue-consumer.ts';
import { RabbitReceiver, type ReceiverContext } from './consume/receiver.ts';
import { Cursor, type Scan } from './dead-letters/cursor.ts';
import { DeliveryLimits } from './dead-letters/delivery-limit.ts';
import { tryLock } from './dead-letters/lock.ts';
import { repliesOn } from './dead-letters/replies.ts';
import { findRetries, Retries } from './dead-letters/retries.ts';
import { classify } from './errors.ts';
import type { Config } from './options.ts';
import { Publisher } from './protocol/publisher.ts';
import { Sender } from './sender.ts';
import { count } from './topology/count.ts';
import { countQueue } from './topology/describe.ts';
import { deadLetterSettings, inspect } from './topology/inspect.ts';
import { Management } from './topology/management.ts';
import { checkName, queuesOf } from './topology/names.ts';
import { planFor } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { adoptSourceQueue } from './topology/source-queue.ts';
import { RULES } from './wire.ts';

const ignore = (): void => {};

export class RabbitDriver implements Driver {
  readonly name = 'rabbitmq';
  readonly secrets: readonly string[];
  readonly server: Driver['server'];
  readonly replies: Replies;
  readonly filters = (): boolean => true;
  readonly #config: Config;
  readonly #closed = new AbortController();
  // During a memory or disk alarm the broker stops reading from a connection that publishes, so publishing has its own.
  readonly #publishing = this.#lazy('publisher');
  readonly #topology = this.#lazy('topology');
  readonly #publisher: Publisher;
  readonly #sender: Sender;
  readonly #receiving: ReceiverContext;
  readonly #deliveryLimits = new DeliveryLimits();
  /** By queue. Cursors open one after another, so that the later one sees the earlier and waits for it. */
  readonly #cursors = new Map<string, Promise<void>>();

  constructor(config: Config) {
    this.secrets = config.secrets;
    const [first] = config.nodes;
    this.server = first?.hostname ? { host: first.hostname, port: first.port } : undefined;
    this.#config = config;
    this.#publisher = new Publisher(config.label, this.#publishing);
    this.replies = repliesOn(this.#publishing, this.#publisher);
    this.#receiving = {
      config,
      publishing: this.#publishing,
      consumerTimeoutMs: config.consumerTimeoutMs,
      inboxes: [],
    };
    this.#sender = new Sender(this.#publisher, {
      ask: (signal, question) => this.#onTopology(signal, question),
      readsHere: (inbox) => this.#receiving.inboxes.includes(inbox),
    });
  }

  plan(route: Route): BrokerPlan {
    return planFor(route, this.#config);
  }

  provision(route: Route, signal: AbortSignal): Promise<void> {
    return this.#onTopology(signal, (connection) => provision(connection, route));
  }

  inspect(route: Route, signal: AbortSignal): Promise<Finding[]> {
    return this.#onRoute(route, signal, (connection, live) => inspect(connection, live, this.#management(signal)));
  }

  count(route: Route, signal: AbortSignal): Promise<Counts> {
    return this.#onRoute(route, signal, count);
  }

  consumers(route: Route, signal: AbortSignal): Promise<number | undefined> {
    return this.#onRoute(route, signal, async (connection, live) => {
      return (await countQueue(connection, queuesOf(live).main))?.consumerCount;
    });
  }

  expiry(route: Route, signal: AbortSignal): Promise<Expiry | undefined> {
    return this.#onTopology(signal, async (connection) => {
      const ttl = (await deadLetterSettings(connection, route, this.#management(signal)))['x-message-ttl'];
      return typeof ttl === 'number' ? { retentionMs: ttl } : undefined;
    });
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
    host: ReceiverHost<ConsumedDelivery>,
    signal: AbortSignal,
  ): Promise<Receiver> {
    return RabbitReceiver.open(this.#receiving, route, options, host, signal).catch(this.#rethrow);
  }

  async openDeadLetters(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<LetterCursor> {
    const scan = await this.#onRoute(route, signal, async (connection, live) => {
      const settings = await deadLetterSettings(connection, live, this.#management(signal));
      return this.#deliveryLimits.scan(live, purpose, settings, connection.majorVersion);
    });
    return 'queue' in scan ? this.#openCursor(scan, signal) : scan;
  }

  async openRetries(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<RetryCursor> {
    const scans = await this.#onTopology(signal, (connection) => findRetries(connection, route, purpose));
    return new Retries(scans, (scan, limited) => this.#openCursor(scan, limited));
  }

  lock(route: Route, signal: AbortSignal): Promise<Lock | undefined> {
    return tryLock(this.#config, route, signal).catch(this.#rethrow);
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#closed.abort();
    await Promise.all(
      [this.#publishing, this.#topology].map((lazy) => lazy.close((connection) => connection.close(signal))),
    );
  }

  #openCursor(scan: Scan, signal: AbortSignal): Promise<Cursor> {
    const open = (): Promise<Cursor> => Cursor.open(this.#config, this.#publisher, scan, signal).catch(this.#rethrow);
    const opening = this.#cursors.get(scan.queue)?.then(open) ?? open();
    this.#cursors.set(scan.queue, opening.then(ignore, ignore));
    return abortable(opening, signal);
  }

  #management(signal: AbortSignal): Management | undefined {
    const { management, vhost } = this.#config;
    return management && new Management(management, vhost, signal);
  }

  #lazy(purpose: string): Lazy<Connection> {
    return new Lazy((forget) => dial(this.#config, { purpose, onClose: forget }, this.#closed.signal));
  }

  #onTopology<T>(signal: AbortSignal, use: (connection: Connection) => Promise<T>): Promise<T> {
    return abortable(this.#topology.get(signal).then(use), signal).catch(this.#rethrow);
  }

  /** `live` is the route with its source adopted, if that is a queue. */
  #onRoute<T>(route: Route, signal: AbortSignal, use: (connection: Connection, live: Route) => Promise<T>): Promise<T> {
    return this.#onTopology(signal, async (connection) => use(connection, await adoptSourceQueue(connection, route)));
  }

  readonly #rethrow = (error: unknown): never => {
    throw classify(this.#config.label, error);
  };
}
