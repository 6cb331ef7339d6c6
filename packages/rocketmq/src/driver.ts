import type {
  BrokerPlan,
  Counts,
  Destination,
  Driver,
  Expiry,
  Finding,
  LetterCursor,
  Lock,
  Outgoing,
  ReceiveOptions,
  Receiver,
  ReceiverHost,
  Replies,
  Result,
  RetryCursor,
  Route,
  WireRules,
} from '@redeliver/core/driver';
import { sleep, systemClock } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Clients } from './clients.ts';
import { GroupReceiver } from './consume/receiver.ts';
import { GATHER_MS } from './consume/wait-recorder.ts';
import { openDeadLetters } from './dead-letters/cursor.ts';
import { takeLock } from './dead-letters/lock.ts';
import { readExpiry } from './dead-letters/queues.ts';
import { canaryReplies } from './dead-letters/replies.ts';
import { openRetries } from './dead-letters/retries.ts';
import { ifDenied } from './errors.ts';
import type { Config } from './options.ts';
import type { TopicQueue } from './protocol/admin.ts';
import { Admin } from './protocol/admin.ts';
import { newClientId } from './protocol/client-id.ts';
import { Heartbeats } from './protocol/heartbeats.ts';
import { Indexing } from './protocol/indexing.ts';
import { RETENTION_MS } from './protocol/limits.ts';
import { Proxies } from './protocol/proxies.ts';
import { Sender } from './sender.ts';
import { findConsumers } from './topology/consumers.ts';
import { count } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { type IndexedLayout, incompleteError, readLayout, recordBrokers, topicNotFound } from './topology/layout.ts';
import { checkSource, topicsOf } from './topology/names.ts';
import { areTags, plan, topicResources } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { groupRules, plainRules } from './wire.ts';

export class RocketMqDriver implements Driver {
  readonly name = 'rocketmq';
  readonly secrets: readonly string[];
  readonly server: Driver['server'];
  readonly filters = areTags;
  readonly replies: Replies;
  readonly #sourceQueues: number | undefined;
  readonly #clients: Clients;
  /** The ids of this driver's sweeps begin with it, so that a migration does not count itself as a consumer. */
  readonly #sweepPrefix = `${newClientId()}-sweep-`;
  readonly #isOwnSweep = (consumer: string): boolean => consumer.startsWith(this.#sweepPrefix);
  #sweeps = 0;

  constructor(config: Config) {
    const { credentials, tls } = config;
    const [admin, proxies] = [new Admin(config), new Proxies(config)];
    this.secrets = [credentials?.accessSecret, credentials?.securityToken, tls?.passphrase].flatMap(
      (each) => each ?? [],
    );
    this.server = { ...config.proxies[0], namespace: config.namespace };
    this.#sourceQueues = config.queues;
    const [sender, indexing, heartbeats] = [new Sender(proxies), new Indexing(admin), new Heartbeats(admin)];
    this.#clients = { admin, proxies, sender, indexing, heartbeats };
    this.replies = canaryReplies(this.#clients, (route, signal) => this.#notesQueues(route, signal));
  }

  plan(route: Route): BrokerPlan {
    return plan(route, this.#sourceQueues);
  }

  provision(route: Route, signal: AbortSignal): Promise<void> {
    return provision(this.#clients, route, topicResources(route, this.#sourceQueues), signal);
  }

  inspect(route: Route, signal: AbortSignal): Promise<Finding[]> {
    return inspect(this.#clients, route, signal);
  }

  async count(route: Route, signal: AbortSignal): Promise<Counts> {
    return count(this.#clients, route, await this.#indexedLayout(route, signal), this.#isOwnSweep, signal);
  }

  async consumers(route: Route, signal: AbortSignal): Promise<number | undefined> {
    const layout = await this.#indexedLayout(route, signal);
    return (await findConsumers(this.#clients, route, layout, this.#isOwnSweep, signal)).live;
  }

  rules(to: Destination): WireRules {
    if (to.kind !== 'source') return to.kind === 'dead-letters' && to.route.names.deadLetters ? plainRules : groupRules;
    checkSource(to.source);
    return plainRules;
  }

  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    return this.#clients.sender.send(to, messages, signal);
  }

  async open(route: Route, options: ReceiveOptions, host: ReceiverHost, signal: AbortSignal): Promise<Receiver> {
    const consumer = options.sweep ? this.#sweepPrefix + this.#sweeps++ : newClientId();
    const receiver = new GroupReceiver(this.#clients, route, { ...options, consumer }, host);
    try {
      await receiver.start(signal);
      return receiver;
    } catch (thrown) {
      await receiver.close(signal);
      throw thrown;
    }
  }

  async openDeadLetters(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<LetterCursor> {
    if (purpose === 'remove') await this.#notesQueues(route, signal);
    return openDeadLetters(this.#clients, route, await this.#indexedLayout(route, signal), signal);
  }

  async openRetries(route: Route, _purpose: 'read' | 'remove', signal: AbortSignal): Promise<RetryCursor> {
    // Consumers in other processes record their retries a moment after they have hidden them.
    await sleep(systemClock, 2 * GATHER_MS, signal);
    const layout = await this.#indexedLayout(route, signal);
    if (layout.queues.source.length === 0) throw topicNotFound(layout, `Topic "${route.source}"`);
    return openRetries(this.#clients, route, layout, signal);
  }

  async lock(route: Route, signal: AbortSignal): Promise<Lock | undefined> {
    return takeLock(this.#clients, route, await this.#notesQueues(route, signal), signal);
  }

  async expiry(route: Route, signal: AbortSignal): Promise<Expiry | undefined> {
    try {
      return await readExpiry(this.#clients.admin, route, await readLayout(this.#clients.admin, route, signal), signal);
    } catch (thrown) {
      if (!hasCode(thrown, 'INVALID_URL')) throw thrown;
      return { retentionMs: RETENTION_MS, notRenewable: thrown.message };
    }
  }

  async close(signal: AbortSignal): Promise<void> {
    const { admin, proxies, sender } = this.#clients;
    await sender.waits.flush(signal);
    proxies.close();
    admin.close();
  }

  /** The subscription's queues, once they show all that has been confirmed and recorded so far. */
  async #indexedLayout(route: Route, signal: AbortSignal): Promise<IndexedLayout> {
    const { admin, sender, indexing } = this.#clients;
    const [layout] = await Promise.all([readLayout(admin, route, signal), sender.waits.flush(signal)]);
    const lagging = 'What was written or removed a moment ago may not show yet. Allow Get on Cluster:*.';
    const isIndexed = await indexing.catchUp(layout.masters, signal);
    return { ...layout, partial: layout.incomplete ?? (isIndexed ? undefined : lagging) };
  }

  /** For an operation that changes something, and so must be able to record that. */
  async #notesQueues(route: Route, signal: AbortSignal): Promise<readonly TopicQueue[]> {
    const { admin } = this.#clients;
    const layout = await readLayout(admin, route, signal);
    if (layout.incomplete && layout.notesMissing) throw incompleteError(layout.incomplete);
    if (layout.queues.notes.length === 0) {
      throw topicNotFound(layout, `Topic "${topicsOf(route).notes}", which records removed dead letters,`);
    }
    // Later listings must know of this broker, also where no consumer of this release has run.
    await recordBrokers(admin, route, layout, signal).catch(ifDenied(undefined));
    return layout.queues.notes;
  }
}
