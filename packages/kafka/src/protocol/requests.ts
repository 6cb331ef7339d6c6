// The requests that kafkajs writes and reads for the driver, with the fields that the driver uses.
import { groupBy } from '@redeliver/core/internal';

interface Outcome {
  readonly errorCode: number;
}

interface Explained extends Outcome {
  readonly errorMessage: string | null;
}

interface Member {
  readonly groupId: string;
  readonly memberId: string;
  /** Makes it a static member. */
  readonly groupInstanceId?: string | undefined;
}

export interface TopicPartition {
  readonly topic: string;
  readonly partition: number;
}

export type ByTopic<T> = readonly { readonly topic: string; readonly partitions: readonly T[] }[];
type Answers<T> = { responses: ByTopic<T & Outcome & { partition: number }> };
type TopicResource = { type: 2; name: string };
type ConfigEntries = { name: string; value: string }[];

export interface GroupDescription extends Outcome {
  readonly groupId: string;
  readonly state: string;
  /** Their subscriptions and assignments are empty unless the group is `Stable`. */
  readonly members: readonly { memberId: string; memberMetadata: Buffer; memberAssignment: Buffer }[];
}

/** By name: the request and its response. */
export interface Requests {
  ListOffsets: [
    { isolationLevel: 0 | 1; topics: ByTopic<{ partition: number; timestamp: number }> },
    Answers<{ offset: string }>,
  ];
  GroupCoordinator: [{ groupId: string }, Outcome & { coordinator: { host: string; port: number } }];
  JoinGroup: [
    Member & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      protocolType: 'consumer';
      groupProtocols: { name: string; metadata: Buffer }[];
    },
    Outcome & {
      generationId: number;
      groupProtocol: string;
      leaderId: string;
      memberId: string;
      members: { memberId: string; memberMetadata: Buffer }[];
    },
  ];
  SyncGroup: [
    Member & { generationId: number; groupAssignment: { memberId: string; memberAssignment: Buffer }[] },
    Outcome & { memberAssignment: Buffer },
  ];
  Heartbeat: [Member & { groupGenerationId: number }, Outcome];
  LeaveGroup: [Member, Outcome];
  ListGroups: [object, Outcome & { groups: { groupId: string; protocolType: string }[] }];
  DescribeGroups: [{ groupIds: readonly string[] }, { groups: GroupDescription[] }];
  CreateTopics: [
    {
      timeout: number;
      topics: { topic: string; numPartitions: number; replicationFactor: number; configEntries: ConfigEntries }[];
    },
    { topicErrors: (Explained & { topic: string })[] },
  ];
  CreatePartitions: [
    { timeout: number; topicPartitions: { topic: string; count: number }[] },
    { topicErrors: Explained[] },
  ];
  DescribeConfigs: [
    { resources: (TopicResource & { configNames?: readonly string[] })[] },
    {
      resources: (Explained & {
        resourceName: string;
        configEntries: { configName: string; configValue: string; configSource: number }[];
      })[];
    },
  ];
  AlterConfigs: [{ resources: (TopicResource & { configEntries: ConfigEntries })[] }, { resources: Explained[] }];
  DeleteRecords: [
    { timeout: number; topics: ByTopic<{ partition: number; offset: number }> },
    { topics: ByTopic<Outcome> },
  ];
}

export function byTopic<T extends TopicPartition>(items: readonly T[]): ByTopic<T> {
  return Array.from(
    groupBy(items, ({ topic }) => topic),
    ([topic, partitions]) => ({ topic, partitions }),
  );
}

/** A partition's name, as Kafka's own tools write it. */
export function nameOf({ topic, partition }: TopicPartition): string {
  return `${topic}-${partition}`;
}
