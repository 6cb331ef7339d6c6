import type { Route } from '@redeliver/core/driver';
import { Lazy } from '@redeliver/core/internal';
import { type Connection, newClientId } from '../connection.ts';
import type { Proxies } from '../protocol/proxies.ts';
import { duration, methods, model, requests, tagFilter } from '../protocol/stubs.ts';
import { topicsOf } from '../topology/names.ts';

/** The group as the proxy sees it, which is what counts: the proxy moves messages to the dead-letter queue. */
export interface GroupSettings {
  readonly deliveries: number;
  readonly orderly: boolean;
}

interface Handshake extends GroupSettings {
  readonly connection: Connection;
  readonly clientId: string;
  end(): void;
}

/** A consumer as one proxy knows it. A proxy refuses receives without one, and forgets it when it restarts. */
export class Registration {
  readonly #proxies: Proxies;
  readonly #route: Route;
  readonly #handshake = new Lazy<Handshake>((forget) => this.#shake(forget));

  constructor(proxies: Proxies, route: Route) {
    this.#proxies = proxies;
    this.#route = route;
  }

  async get(signal: AbortSignal): Promise<Handshake> {
    const handshake = await this.#handshake.get(signal);
    if (!handshake.connection.dead) return handshake;
    handshake.end();
    return this.#handshake.get(signal);
  }

  /** Without heartbeats the proxy forgets a registration after two minutes. */
  async beat(signal: AbortSignal): Promise<void> {
    const { connection, clientId, end } = await this.get(signal);
    const request = new requests.HeartbeatRequest()
      .setGroup(connection.resource(this.#route.group))
      .setClientType(model.ClientType.SIMPLE_CONSUMER);
    const reply = await connection.call(methods.heartbeat, request, signal, clientId);
    if (reply.getStatus()?.getCode() !== model.Code.OK) end();
  }

  /** Does not wait for a proxy that is down. */
  close(): void {
    const leave = async ({ connection, clientId, end }: Handshake): Promise<void> => {
      const request = new requests.NotifyClientTerminationRequest().setGroup(connection.resource(this.#route.group));
      await connection
        .call(methods.notifyClientTermination, request, new AbortController().signal, clientId)
        .finally(end);
    };
    this.#handshake.close(leave).catch(() => {});
  }

  async #shake(forget: () => void): Promise<Handshake> {
    const { source, group, filter } = this.#route;
    const connection = this.#proxies.connect();
    const entry = (topic: string, tags: readonly string[]) =>
      new model.SubscriptionEntry().setTopic(connection.resource(topic)).setExpression(tagFilter(tags));
    const subscription = new model.Subscription()
      .setGroup(connection.resource(group))
      .setSubscriptionsList([entry(source, filter), entry(topicsOf(this.#route).inbox, [])]);
    const ours = new model.Settings()
      .setClientType(model.ClientType.SIMPLE_CONSUMER)
      .setRequestTimeout(duration(3000))
      .setUserAgent(new model.UA().setLanguage(model.Language.NODE_JS).setPlatform('redeliver'))
      .setSubscription(subscription);
    // A new id each time, so that the end of an old registration cannot remove its successor.
    const clientId = newClientId();
    const { settings, call } = await connection.announce(ours, clientId, forget);
    return {
      connection,
      clientId,
      deliveries: settings.getBackoffPolicy()?.getMaxAttempts() ?? 0,
      orderly: settings.getSubscription()?.getFifo() ?? false,
      end() {
        forget();
        call.cancel();
      },
    };
  }
}
