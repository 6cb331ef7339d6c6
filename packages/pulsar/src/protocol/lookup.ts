import { unreachable } from '@redeliver/core/driver';
import { ServerError } from '../errors.ts';
import type { Settings } from '../options.ts';
import { commandFrame } from './frames.ts';
import { LookupOutcome, type Reply } from './protobuf.ts';
import { BrokerSocket } from './socket.ts';

/** As in Pulsar's clients. */
const MAX_REDIRECTS = 20;

/** 0 for a topic without partitions. */
export async function countPartitions(socket: BrokerSocket, topic: string): Promise<number> {
  const reply = await socket.request((id) => commandFrame('partitions', { id, topic }));
  const response = reply.partitionsResponse as Required<Reply>['partitionsResponse'];
  if (response.failed) throw new ServerError(response);
  return response.count;
}

/** Connects to the brokers that own some topics, once to each. The connections last until `signal` aborts. */
export class Lookup {
  readonly #settings: Settings;
  readonly #host: string;
  readonly #name: string;
  readonly #signal: AbortSignal;
  readonly #sockets = new Map<string, Promise<BrokerSocket>>();

  /** `host` is the one of the service URL to ask first. It may be a proxy. */
  constructor(settings: Settings, host: string, name: string, signal: AbortSignal) {
    this.#settings = settings;
    this.#host = host;
    this.#name = name;
    this.#signal = signal;
  }

  service(): Promise<BrokerSocket> {
    return this.#connect(this.#host);
  }

  async owner(topic: string): Promise<BrokerSocket> {
    const { scheme, config } = this.#settings;
    let socket = await this.service();
    let authoritative = false;
    for (let redirects = 0; redirects < MAX_REDIRECTS; redirects++) {
      const reply = await socket.request((id) =>
        commandFrame('lookup', { id, topic, authoritative, listenerName: config?.listenerName }),
      );
      const response = reply.lookupResponse as Required<Reply>['lookupResponse'];
      if (response.outcome === LookupOutcome.failed) throw new ServerError(response);
      const url = scheme === 'pulsar+ssl' ? response.tlsUrl : response.url;
      if (!url) throw unreachable(this.#name, new Error(`the owner of ${topic} advertises no ${scheme} address`));
      const { host } = new URL(url);
      socket = await (response.throughProxy ? this.#connect(this.#host, host) : this.#connect(host));
      if (response.outcome === LookupOutcome.connect) return socket;
      authoritative = response.authoritative;
    }
    throw unreachable(this.#name, new Error(`no broker owns ${topic}`));
  }

  #connect(address: string, proxyTo?: string): Promise<BrokerSocket> {
    const connect = async (): Promise<BrokerSocket> => {
      const socket = await BrokerSocket.open(this.#settings, address, this.#name, this.#signal);
      await socket.logIn(proxyTo);
      return socket;
    };
    const key = `${address} ${proxyTo}`;
    const socket = this.#sockets.get(key) ?? connect();
    this.#sockets.set(key, socket);
    return socket;
  }

  /** Closes the connections that served only for lookups. */
  async keepOnly(owners: readonly BrokerSocket[]): Promise<void> {
    for (const socket of await Promise.all(this.#sockets.values())) if (!owners.includes(socket)) socket.close();
  }
}
