import type { Route } from '@redeliver/core/driver';
import { Lazy } from '@redeliver/core/internal';
import { newClientId, writeConsumerId } from '../protocol/client-id.ts';
import type { Connection } from '../protocol/connection.ts';
import type { Proxies } from '../protocol/proxies.ts';
import { duration, methods, model, requests, tagFilter } from '../protocol/stubs.ts';
import type { GroupSettings } from '../topology/group.ts';
import { topicsOf } from '../topology/names.ts';
import { groupSettings } from '../topology/plan.ts';

/**
 * The proxy's answer to a registration. It is the proxy that enforces the group's settings, so its view is what counts.
 */
interface Handshake extends GroupSettings {
  readonly connection: Connection;
  readonly clientId: string;
  /** False if the proxy could not read the group, and has sent our own settings back. */
  readonly isFromBroker: boolean;
  end(): void;
}

/** A consumer as one proxy knows it. A proxy refuses receives without one, and forgets it when it restarts. */
export class Registration {
  readonly #proxies: Proxies;
  readonly #route: Route;
  readonly #nextId: () => string;
  readonly #handshake = new Lazy<Handshake>((forget) => this.#register(forget));

  /** With no `leaseMs`, operations do not count it as a consumer. */
  constructor(proxies: Proxies, route: Route, consumer = newClientId(), leaseMs = 0) {
    let generation = 0;
    this.#proxies = proxies;
    this.#route = route;
    // A new id each time, so that the end of an old registration cannot remove its successor.
    this.#nextId = () => writeConsumerId({ consumer, generation: ++generation, leaseMs });
  }

  async get(signal: AbortSignal): Promise<Handshake> {
    const handshake = await this.#handshake.get(signal);
    if (!handshake.connection.dead) return handshake;
    handshake.end();
    return this.#handshake.get(signal);
  }

  /** Without heartbeats the proxy forgets a consumer after two minutes. */
  async heartbeat(signal: AbortSignal): Promise<void> {
    const { connection, clientId, end } = await this.get(signal);
    const request = new requests.HeartbeatRequest()
      .setGroup(connection.resource(this.#route.group))
      .setClientType(model.ClientType.SIMPLE_CONSUMER);
    const reply = await connection.call(methods.heartbeat, request, signal, clientId);
    if (reply.getStatus()?.getCode() !== model.Code.OK) end();
  }

  /** Unregisters, which tells operations that this consumer holds nothing. It never rejects. */
  async close(): Promise<void> {
    const leave = async ({ connection, clientId, end }: Handshake): Promise<void> => {
      const request = new requests.NotifyClientTerminationRequest().setGroup(connection.resource(this.#route.group));
      await connection
        .call(methods.notifyClientTermination, request, new AbortController().signal, clientId)
        .finally(end);
    };
    await this.#handshake.close(leave).catch(() => {});
  }

  async #register(forget: () => void): Promise<Handshake> {
    const { source, group, filter } = this.#route;
    const { retryMaxTimes, consumeMessageOrderly } = groupSettings(this.#route);
    const connection = this.#proxies.connect();
    const entry = (topic: string, tags: readonly string[]) =>
      new model.SubscriptionEntry().setTopic(connection.resource(topic)).setExpression(tagFilter(tags));
    // The proxy normally replaces the order and the limit with the group's. When it cannot read the group, as when a
    // broker is down, it polls with ours. Left unset, they would mean no order, and every message dead-lettered
    // untried.
    const subscription = new model.Subscription()
      .setGroup(connection.resource(group))
      .setFifo(consumeMessageOrderly)
      .setSubscriptionsList([entry(source, filter), entry(topicsOf(this.#route).inbox, [])]);
    const ours = new model.Settings()
      .setClientType(model.ClientType.SIMPLE_CONSUMER)
      .setBackoffPolicy(new model.RetryPolicy().setMaxAttempts(retryMaxTimes + 1))
      .setRequestTimeout(duration(3000))
      .setUserAgent(new model.UA().setLanguage(model.Language.NODE_JS).setPlatform('redeliver'))
      .setSubscription(subscription);
    const clientId = this.#nextId();
    const { settings, call } = await connection.sendSettings(ours, clientId, forget);
    return {
      connection,
      clientId,
      deliveries: settings.getBackoffPolicy()?.getMaxAttempts() ?? 0,
      orderly: settings.getSubscription()?.getFifo() ?? false,
      // Only the proxy sets the batch size.
      isFromBroker: settings.getSubscription()?.hasReceiveBatchSize() ?? false,
      end() {
        forget();
        call.cancel();
      },
    };
  }
}

/** The group as the proxy sees it, or `undefined` if the proxy cannot read it. Asking creates it, on a stock broker. */
export async function readGroup(
  proxies: Proxies,
  route: Route,
  signal: AbortSignal,
): Promise<GroupSettings | undefined> {
  const registration = new Registration(proxies, route);
  const seen = await registration.get(signal).finally(() => void registration.close());
  return seen.isFromBroker ? seen : undefined;
}
