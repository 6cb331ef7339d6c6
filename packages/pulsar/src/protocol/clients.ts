import { Lazy, withDeadline } from '@redeliver/core/internal';
import type Pulsar from 'pulsar-client';
import type { Settings } from '../options.ts';
import { loadClient, retainIfFirst } from './client-internals.ts';
import { handshake } from './handshake.ts';

/** A call that is still open keeps the process alive, so this also bounds an exit while the broker is silent. */
export const OPERATION_TIMEOUT_MS = 8000;
const LOG_ERRORS_ONLY = 3;
/** How long a host that has answered is taken to be alive, where there are others to choose from. */
const TRUSTED_MS = 1000;

/**
 * Gives a client whose host answers. One client with several hosts would ask them in turn, so that one which hangs would
 * hold up every call. Each host therefore gets a client of its own, on first use.
 */
export class Clients {
  readonly #settings: Settings;
  readonly #name: string;
  readonly #closed: AbortSignal;
  /** Holding them matters: a client that is garbage-collected closes its consumers. */
  readonly #byHost = new Map<string, Pulsar.Client>();
  readonly #current = new Lazy<Pulsar.Client>((forget) => this.#choose(forget));
  #lastHost: string | undefined;

  constructor(settings: Settings, name: string, closed: AbortSignal) {
    this.#settings = settings;
    this.#name = name;
    this.#closed = closed;
  }

  get(signal: AbortSignal): Promise<Pulsar.Client> {
    return this.#current.get(signal);
  }

  /** The host that answered last. `undefined` before `get`, and with a client of the user's. */
  get host(): string | undefined {
    return this.#lastHost;
  }

  /** Closes their producers too, and ends the calls that are waiting for a broker. A user's client stays open. */
  close(): Promise<unknown> {
    return Promise.allSettled([...this.#byHost.values()].map((client) => client.close()));
  }

  async #choose(forget: () => void): Promise<Pulsar.Client> {
    const { client, scheme, hosts, token, basic, config } = this.#settings;
    const { Client, AuthenticationBasic, AuthenticationToken } = await loadClient();
    if (client) return client;
    const host = await withDeadline(OPERATION_TIMEOUT_MS, this.#closed, (signal) =>
      handshake(this.#settings, this.#lastHost, this.#name, signal),
    );
    this.#closed.throwIfAborted();
    this.#lastHost = host;
    if (hosts.length > 1) setTimeout(forget, TRUSTED_MS).unref();
    const chosen =
      this.#byHost.get(host) ??
      new Client({
        serviceUrl: `${scheme}://${host}`,
        authentication: token ? new AuthenticationToken({ token }) : basic && new AuthenticationBasic(basic),
        operationTimeoutSeconds: OPERATION_TIMEOUT_MS / 1000,
        tlsValidateHostname: true,
        logLevel: LOG_ERRORS_ONLY,
        ...config,
      });
    retainIfFirst(chosen);
    this.#byHost.set(host, chosen);
    return chosen;
  }
}
