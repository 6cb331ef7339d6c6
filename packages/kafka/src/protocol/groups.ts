// The consumer protocol: the encoding of subscriptions and assignments, which the broker passes on as opaque bytes.
import { groupBy } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, groupNamed } from '../errors.ts';
import { Reader, Writer } from './codec.ts';
import type { GroupDescription, TopicPartition } from './requests.ts';

export interface MemberSubscription {
  readonly topics: readonly string[];
  readonly userData: string;
  /** What a member with a cooperative strategy goes on reading through a rebalance. */
  readonly owned: readonly TopicPartition[];
}

const bytesOf = ({ parts }: Writer): Buffer => Buffer.concat(parts);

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

export function decodeSubscription(bytes: Buffer): MemberSubscription {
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

export function encodeAssignment(assigned: readonly TopicPartition[]): Buffer {
  const writer = new Writer(0, false).int16(0);
  writer.structs([...groupBy(assigned, ({ topic }) => topic)], ([topic, partitions]) =>
    writer.string(topic).structs(partitions, ({ partition }) => writer.int32(partition)),
  );
  return bytesOf(writer.bytes(Buffer.alloc(0)));
}

export function decodeAssignment(bytes: Buffer): TopicPartition[] {
  return bytes.length === 0 ? [] : readPartitions(new Reader(bytes).skip(2));
}

export async function describeGroup(
  coordinator: Connection,
  groupId: string,
  timeoutMs?: number,
): Promise<GroupDescription> {
  const [group] = (await coordinator.request('DescribeGroups', { groupIds: [groupId] }, timeoutMs)).groups;
  check(group?.errorCode ?? -1, groupNamed(groupId));
  return group as GroupDescription;
}
