import type {
  BrokerPlan,
  Counts,
  Destination,
  Driver,
  Finding,
  LetterCursor,
  Outgoing,
  ReceiveOptions,
  Receiver,
  ReceiverHost,
  Result,
  Route,
  WireRules,
} from '@redeliver/core/driver';
import { GroupReceiver } from './consume/receiver.ts';
import { openDeadLetters } from './dead-letters/cursor.ts';
import type { Config } from './options.ts';
import { Admin } from './protocol/admin.ts';
import { Indexing } from './protocol/indexing.ts';
import { Proxies } from './protocol/proxies.ts';
import { Sender } from './sender.ts';
import { count } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { checkSource } from './topology/names.ts';
import { areTags, plan, topicResources } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { groupRules, plainRules } from './wire.ts';

export class RocketMqDriver implements Driver {
  readonly name = 'rocketmq';
  readonly secrets: readonly string[];
  readonly server: Driver['server'];
  readonly filters = areTags;
  readonly #sourceQueues: number | undefined;
  readonly #parts: { readonly admin: Admin; readonly proxies: Proxies; readonly sender: Sender };
  readonly #indexing: Indexing;

  constructor(config: Config) {
    const { credentials, tls } = config;
    const proxies = new Proxies(config);
    this.secrets = [credentials?.accessSecret, credentials?.securityToken, tls?.passphrase].flatMap(
      (each) => each ?? [],
    );
    this.server = { ...config.proxies[0], namespace: config.namespace };
    this.#sourceQueues = config.queues;
    this.#parts = { admin: new Admin(config), proxies, sender: new Sender(proxies) };
    this.#indexing = new Indexing(this.#parts.admin);
  }

  plan(route: Route): BrokerPlan {
    return plan(route, this.#sourceQueues);
  }

  async provision(route: Route, signal: AbortSignal): Promise<void> {
    if (route.startFrom === 'latest') await this.#indexing.catchUp(route, signal);
    return provision(this.#parts, route, topicResources(route, this.#sourceQueues), signal);
  }

  inspect(route: Route, signal: AbortSignal): Promise<Finding[]> {
    return inspect(this.#parts, route, signal);
  }

  async count(route: Route, signal: AbortSignal): Promise<Counts> {
    await this.#parts.sender.waits.flush(signal);
    await this.#indexing.catchUp(route, signal);
    return count(this.#parts.admin, route, signal);
  }

  rules(to: Destination): WireRules {
    if (to.kind !== 'source') return to.kind === 'dead-letters' && to.route.names.deadLetters ? plainRules : groupRules;
    checkSource(to.source);
    return plainRules;
  }

  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    return this.#parts.sender.send(to, messages, signal);
  }

  async open(route: Route, options: ReceiveOptions, host: ReceiverHost, signal: AbortSignal): Promise<Receiver> {
    const receiver = new GroupReceiver(this.#parts, route, options, host);
    try {
      await receiver.start(signal);
      return receiver;
    } catch (thrown) {
      await receiver.close(signal);
      throw thrown;
    }
  }

  async openDeadLetters(route: Route, purpose: 'read' | 'remove', signal: AbortSignal): Promise<LetterCursor> {
    await this.#indexing.catchUp(route, signal);
    return openDeadLetters(this.#parts, route, purpose, signal);
  }

  async close(signal: AbortSignal): Promise<void> {
    const { admin, proxies, sender } = this.#parts;
    await sender.waits.flush(signal);
    proxies.close();
    admin.close();
  }
}
