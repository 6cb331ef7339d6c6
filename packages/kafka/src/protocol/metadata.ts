import type { Connection } from '../connection.ts';
import { errorFor, topicNamed, UNKNOWN_TOPIC } from '../errors.ts';
import type { Address } from './internals.ts';
import type { TopicPartition } from './requests.ts';

export interface PartitionInfo extends TopicPartition {
  /** Tells the topic from an earlier one of the same name. It is empty before Kafka 2.8. */
  readonly topicId: string;
  /** There is none during an election. */
  readonly leader: Address | undefined;
  /** Rises with each election. */
  readonly leaderEpoch: number;
  readonly replicas: number;
}

/** The partitions of each topic, in order. */
export type TopicMap = ReadonlyMap<string, readonly PartitionInfo[]>;

export interface Metadata {
  /** The live brokers, by id. */
  readonly brokers: ReadonlyMap<number, Address>;
  readonly controller: Address | undefined;
  readonly topics: readonly { topic: string; errorCode: number; partitions: PartitionInfo[] }[];
}

export const NO_EPOCH = -1;
const LEADER_NOT_AVAILABLE = 5;

/** A cluster that has been upgraded may give all its topics an id of zeros. */
export const hasTopicId = ({ topicId }: PartitionInfo): boolean => /[^A]/.test(topicId);

export function leaderOf({ leader, topic }: Pick<PartitionInfo, 'leader' | 'topic'>): Address {
  if (!leader) throw errorFor(LEADER_NOT_AVAILABLE, topicNamed(topic));
  return leader;
}

export function locate(topics: TopicMap, { topic, partition }: TopicPartition): PartitionInfo {
  const found = topics.get(topic)?.[partition];
  if (!found) throw errorFor(UNKNOWN_TOPIC, topicNamed(topic));
  return found;
}

/** Version 7 added leader epochs, and version 10 topic ids. */
export function metadataOf(broker: Connection, topics: readonly string[] | 'all'): Promise<Metadata> {
  return broker.rawRequest({
    api: 'Metadata',
    versions: [10, 7, 5],
    flexibleFrom: 9,
    write(request) {
      const hasIds = request.version >= 10;
      request.structs(topics === 'all' ? null : topics, (topic) =>
        (hasIds ? request.topicId() : request).string(topic),
      );
      request.int8(0); // create no topic
      if (hasIds) request.int8(0).int8(0); // list no permissions
    },
    read(response, throttled) {
      const hasIds = response.version >= 10;
      throttled(response.int32());
      const brokers = new Map<number, Address>();
      response.structs(() => {
        brokers.set(response.int32(), { host: response.string(), port: response.int32() });
        response.string(); // rack
      });
      response.string(); // cluster
      const controller = brokers.get(response.int32());
      const topics = response.structs(() => {
        const errorCode = response.int16();
        const topic = response.string();
        const topicId = hasIds ? response.topicId() : '';
        const partitions: PartitionInfo[] = [];
        response.skip(1); // whether it is internal
        response.structs(() => {
          const partition = response.skip(2).int32();
          const leader = brokers.get(response.int32());
          const leaderEpoch = response.version >= 7 ? response.int32() : NO_EPOCH;
          // All replicas, those in sync, and those that are offline.
          const [replicas = 0] = [0, 1, 2].map(() => response.list(() => response.int32()).length);
          partitions[partition] = { topic, topicId, partition, leader, leaderEpoch, replicas };
        });
        if (hasIds) response.skip(4); // permissions
        return { topic, errorCode, partitions };
      });
      return { brokers, controller, topics };
    },
  });
}
