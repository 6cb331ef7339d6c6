import { brokerClosed, hasCode } from '@redeliver/core/internal';
import { Connection } from '../connection.ts';
import { check, errorFor, groupNamed, topicNamed, UNKNOWN_TOPIC } from '../errors.ts';
import type { Settings } from '../options.ts';
import type { Address } from './internals.ts';
import type { Requests, TopicPartition } from './requests.ts';

/** A partition and the broker that leads it, which it lacks during an election. */
export interface PartitionInfo extends TopicPartition {
  readonly leader: Address | undefined;
  readonly replicas: number;
}

const LEADER_NOT_AVAILABLE = 5;

export function leaderOf({ leader, topic }: Pick<PartitionInfo, 'leader' | 'topic'>): Address {
  if (!leader) throw errorFor(LEADER_NOT_AVAILABLE, topicNamed(topic));
  return leader;
}

/** Finds a partition in what `Cluster.topics` returned. */
export function locate(
  topics: ReadonlyMap<string, PartitionInfo[]>,
  { topic, partition }: TopicPartition,
): PartitionInfo {
  const found = topics.get(topic)?.[partition];
  if (!found) throw errorFor(UNKNOWN_TOPIC, topicNamed(topic));
  return found;
}

/** Knows where things are in a cluster, and owns every connection to it. */
export class Cluster {
  readonly settings: Settings;
  readonly #connections = new Set<Connection>();
  readonly #shared = new Map<string, Connection>();
  #brokers: readonly Address[] = [];
  #contact: Address | undefined;
  #closed = false;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** A connection for the caller alone, who closes it. */
  connect({ host, port }: Address): Connection {
    if (this.#closed) throw brokerClosed('kafka');
    for (const each of this.#connections) if (each.ended) this.#connections.delete(each);
    const connection = new Connection({ host, port }, this.settings.client);
    this.#connections.add(connection);
    return connection;
  }

  /** For requests that end soon. Records have a lane of their own, so that they do not queue behind the rest. */
  shared(address: Address, lane: 'control' | 'records' = 'control'): Connection {
    const key = `${lane} ${address.host}:${address.port}`;
    let connection = this.#shared.get(key);
    if (!connection || connection.ended) {
      connection = this.connect(address);
      this.#shared.set(key, connection);
    }
    return connection;
  }

  /** Asks the broker that answered last, or else each of the others. */
  async any<T>(ask: (connection: Connection) => Promise<T>): Promise<T> {
    const tried = new Set<string>();
    let failure: unknown;
    for await (const address of this.#candidates()) {
      if (tried.size === tried.add(`${address.host}:${address.port}`).size) continue;
      try {
        const answer = await ask(this.shared(address));
        this.#contact = address;
        return answer;
      } catch (cause) {
        if (!hasCode(cause, 'BROKER_UNREACHABLE')) throw cause;
        failure = cause;
      }
    }
    throw failure;
  }

  /** The partitions, in order, of each of these topics that exists. An empty list asks for every topic. */
  async topics(names: readonly string[]): Promise<Map<string, PartitionInfo[]>> {
    const { brokers, topicMetadata } = await this.#metadata(names);
    const topics = new Map<string, PartitionInfo[]>();
    for (const { topic, topicErrorCode, partitionMetadata } of topicMetadata) {
      if (topicErrorCode === UNKNOWN_TOPIC) continue;
      if (names.length > 0) check(topicErrorCode, topicNamed(topic));
      const partitions: PartitionInfo[] = [];
      for (const { partitionId: partition, leader, replicas } of partitionMetadata) {
        partitions[partition] = {
          topic,
          partition,
          replicas: replicas.length,
          leader: brokers.find(({ nodeId }) => nodeId === leader),
        };
      }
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

  /** The broker that changes topics. Metadata has to be about some topic, or it is about all. */
  async controller(topic: string): Promise<Connection> {
    const { brokers, controllerId } = await this.#metadata([topic]);
    const leader = brokers.find(({ nodeId }) => nodeId === controllerId);
    return this.shared(leaderOf({ topic, leader }));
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

  async #metadata(topics: readonly string[]): Promise<Requests['Metadata'][1]> {
    const metadata = await this.any((each) => each.request('Metadata', { topics, allowAutoTopicCreation: false }));
    this.#brokers = metadata.brokers;
    return metadata;
  }

  async *#candidates(): AsyncIterable<Address> {
    if (this.#contact) yield this.#contact;
    yield* await this.settings.seeds();
    yield* this.#brokers;
  }
}
