import { RedeliverError } from '@redeliver/core/driver';
import { brokerClosed } from '@redeliver/core/internal';
import { Connection, type ConnectionOwner, hostAndPort } from '../connection.ts';
import { ConnectionError, check, errorFor, groupNamed, topicNamed, UNKNOWN_TOPIC } from '../errors.ts';
import type { Settings } from '../options.ts';
import { FETCH_BY_NAME } from './fetch.ts';
import type { Address } from './internals.ts';
import { leaderOf, type Metadata, metadataOf, type PartitionInfo } from './metadata.ts';

/** How long `any` waits for one broker before it also asks the next. */
const HEAD_START_MS = 1000;

/** Looks up a cluster's metadata, and owns every connection to it. */
export class Cluster {
  readonly settings: Settings;
  readonly #connections = new Set<Connection>();
  readonly #shared = new Map<string, Connection>();
  /** Every broker that metadata has ever named. A seed may be a load balancer, which it never names. */
  readonly #advertised = new Set<string>();
  #brokers: readonly Address[] = [];
  #preferred: Address | undefined;
  #checking: Promise<Address[]> | undefined;
  #closed = false;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** A connection for the caller alone, who closes it. */
  connect({ host, port }: Address): Connection {
    if (this.#closed) throw brokerClosed('kafka');
    const connection = new Connection({ host, port }, this.settings.client, this.#owner);
    this.#connections.add(connection);
    return connection;
  }

  /**
   * A pooled connection, for requests that do not block. Produce requests have their own, so that they do not queue
   * behind others.
   */
  shared(address: Address, purpose: 'control' | 'records' = 'control'): Connection {
    const key = `${purpose} ${hostAndPort(address)}`;
    const connection = this.#shared.get(key) ?? this.connect(address);
    this.#shared.set(key, connection);
    return connection;
  }

  /**
   * Asks the broker that answered last. If that fails or is slow it asks the next as well, and takes the first answer,
   * so the request must be harmless to repeat.
   */
  async any<T>(ask: (connection: Connection) => Promise<T>): Promise<T> {
    const asked: Promise<{ address: Address; answer: T }>[] = [];
    const unreachable: RedeliverError[] = [];
    /** Resolves to `undefined` once all brokers asked so far have failed, or after `limitMs`. */
    const firstResponse = (limitMs?: number) => {
      let timer: NodeJS.Timeout | undefined;
      return new Promise<{ address: Address; answer: T } | undefined>((resolve, reject) => {
        if (limitMs) timer = setTimeout(() => resolve(undefined), limitMs);
        for (const each of asked) each.then(resolve, (cause) => cause instanceof ConnectionError || reject(cause));
        void Promise.allSettled(asked).then(() => resolve(undefined));
      }).finally(() => clearTimeout(timer));
    };
    let first: Awaited<ReturnType<typeof firstResponse>>;
    for await (const address of this.#candidates()) {
      const asking = ask(this.shared(address));
      asking.catch((cause) => unreachable.push(cause));
      asked.push(asking.then((answer) => ({ address, answer })));
      first = await firstResponse(HEAD_START_MS);
      if (first) break;
    }
    first ??= await firstResponse();
    // No longer a `ConnectionError`: with the whole cluster out of reach, there is no failover to wait for.
    if (!first) throw new RedeliverError('BROKER_UNREACHABLE', `${unreachable[0]?.message}`, unreachable[0]);
    this.#preferred = first.address;
    return first.answer;
  }

  /** The partitions, in order, of each of these topics that exists. */
  async topics(names: readonly string[] | 'all'): Promise<Map<string, PartitionInfo[]>> {
    const topics = new Map<string, PartitionInfo[]>();
    for (const { topic, errorCode, partitions } of (await this.#metadata(names)).topics) {
      if (errorCode === UNKNOWN_TOPIC) continue;
      if (names !== 'all') check(errorCode, topicNamed(topic));
      topics.set(topic, partitions);
    }
    return topics;
  }

  /** Throws `NOT_PROVISIONED` for a topic that does not exist. */
  async partitions(topic: string): Promise<PartitionInfo[]> {
    const partitions = (await this.topics([topic])).get(topic);
    if (!partitions) throw errorFor(UNKNOWN_TOPIC, topicNamed(topic));
    return partitions;
  }

  /** Throws `UNSUPPORTED` for a service that speaks too little of the protocol to consume from it. */
  async checkVersion(): Promise<void> {
    await this.any((broker) => broker.versionOf('Fetch', [FETCH_BY_NAME]));
  }

  /** The live brokers. */
  async brokers(): Promise<Address[]> {
    return [...(await this.#metadata([])).brokers.values()];
  }

  /** The connection for requests that create or alter `topic`. */
  async controller(topic: string): Promise<Connection> {
    return this.shared(leaderOf({ topic, leader: (await this.#metadata([])).controller }));
  }

  async coordinator(groupId: string): Promise<Address> {
    const { errorCode, coordinator } = await this.any((each) => each.request('GroupCoordinator', { groupId }));
    check(errorCode, groupNamed(groupId));
    return coordinator;
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#connections) connection.close();
  }

  readonly #owner: ConnectionOwner = {
    // A frozen broker keeps its sockets open. The controller fences it long before a request would time out, so a slow
    // connection is closed once metadata no longer lists its broker.
    slow: (connection) => {
      const name = hostAndPort(connection.address);
      if (!this.#advertised.has(name)) return;
      const closeIfDropped = (alive: Address[]): void => {
        if (alive.length === 0 || alive.some((each) => hostAndPort(each) === name)) return;
        connection.close(new Error('it does not answer, and the cluster has gone on without it'));
      };
      this.#checking ??= this.brokers().finally(() => {
        this.#checking = undefined;
      });
      this.#checking.then(closeIfDropped, () => {});
    },
    ended: (connection) => {
      this.#connections.delete(connection);
      for (const [key, shared] of this.#shared) if (shared === connection) this.#shared.delete(key);
    },
  };

  async #metadata(topics: readonly string[] | 'all'): Promise<Metadata> {
    const metadata = await this.any((broker) => metadataOf(broker, topics));
    this.#brokers = [...metadata.brokers.values()];
    for (const broker of this.#brokers) this.#advertised.add(hostAndPort(broker));
    return metadata;
  }

  async *#candidates(): AsyncIterable<Address> {
    const preferred = this.#preferred;
    if (preferred) yield preferred;
    const others = new Map([...(await this.settings.seeds()), ...this.#brokers].map((at) => [hostAndPort(at), at]));
    if (preferred) others.delete(hostAndPort(preferred));
    yield* others.values();
  }
}
