// What the members of a consumer group tell each other, and how to look at a group from outside.
import { groupBy } from '@redeliver/core/internal';
import { check, groupNamed } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import { Reader, Writer } from './codec.ts';
import type { GroupDescription, TopicPartition } from './requests.ts';

export interface Subscription {
  readonly topics: readonly string[];
  readonly userData: string;
  /** What a member with a cooperative strategy goes on reading through a rebalance. */
  readonly owned: readonly TopicPartition[];
}

const bytesOf = ({ encoder }: Writer): Buffer => encoder.buffer;

function readPartitions(reader: Reader): TopicPartition[] {
  const topics = reader.list(() => {
    const topic = reader.string();
    return reader.list(() => ({ topic, partition: reader.int32() }));
  });
  return topics.flat();
}

export function encodeSubscription(topics: readonly string[], userData: string): Buffer {
  const writer = new Writer(0, false).int16(0);
  return bytesOf(writer.structs(topics, (topic) => writer.string(topic)).bytes(Buffer.from(userData)));
}

export function decodeSubscription(bytes: Buffer): Subscription {
  if (bytes.length === 0) return { topics: [], userData: '', owned: [] };
  const reader = new Reader(bytes);
  const version = reader.int16();
  const topics = reader.list(() => reader.string());
  return {
    topics,
    userData: String(reader.bytes()),
    owned: version > 0 && reader.hasMore ? readPartitions(reader) : [],
  };
}

export function encodeShare(share: readonly TopicPartition[]): Buffer {
  const writer = new Writer(0, false).int16(0);
  writer.structs([...groupBy(share, ({ topic }) => topic)], ([topic, partitions]) =>
    writer.string(topic).structs(partitions, ({ partition }) => writer.int32(partition)),
  );
  return bytesOf(writer.bytes(Buffer.alloc(0)));
}

export function decodeShare(bytes: Buffer): TopicPartition[] {
  return bytes.length === 0 ? [] : readPartitions(new Reader(bytes).skip(2));
}

export async function describeGroup(cluster: Cluster, groupId: string): Promise<GroupDescription> {
  const coordinator = cluster.shared(await cluster.coordinator(groupId));
  const [group] = (await coordinator.request('DescribeGroups', { groupIds: [groupId] })).groups;
  check(group?.errorCode ?? -1, groupNamed(groupId));
  return group as GroupDescription;
}
