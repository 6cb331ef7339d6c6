// kafkajs's versions of these requests have no leader epochs.
import type { Connection } from '../connection.ts';
import { check, groupNamed } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import type { Reader } from './codec.ts';
import { byTopic, nameOf, type TopicPartition } from './requests.ts';

export interface Commit {
  readonly offset: number;
  /** Of the last record that was read, or `NO_EPOCH`. */
  readonly leaderEpoch: number;
  readonly metadata: string;
}

/** Who commits. Kafka takes a commit from outside a group only while the group has no members. */
export interface Committer {
  readonly groupId: string;
  readonly memberId: string;
  readonly groupGenerationId: number;
}

/** Reads the topics of an OffsetFetch response. */
export function readCommits(response: Reader): (TopicPartition & Commit)[] {
  const topics = response.structs(() => {
    const topic = response.string();
    return response.structs(() => {
      const partition = response.int32();
      const commit = { offset: Number(response.int64()), leaderEpoch: response.int32(), metadata: response.string() };
      response.skip(2); // an error comes with the offset -1
      return { topic, partition, ...commit };
    });
  });
  return topics.flat();
}

/** All of a group's commits, by partition name. Asking by partition could not tell a commit of -1 from none. */
export async function commitsOf(cluster: Cluster, groupId: string): Promise<Map<string, TopicPartition & Commit>> {
  return cluster.shared(await cluster.coordinator(groupId)).rawRequest({
    api: 'OffsetFetch',
    versions: [5],
    write: (request) => request.string(groupId).structs(null, () => {}),
    read(response, throttled) {
      throttled(response.int32());
      const commits = readCommits(response);
      check(response.int16(), groupNamed(groupId));
      return new Map(commits.map((each) => [nameOf(each), each]));
    },
  });
}

export function commit(
  coordinator: Connection,
  { groupId, groupGenerationId, memberId }: Committer,
  commits: readonly (TopicPartition & Commit)[],
): Promise<void> {
  return coordinator.rawRequest({
    api: 'OffsetCommit',
    versions: [6],
    write(request) {
      request.string(groupId).int32(groupGenerationId).string(memberId);
      request.structs(byTopic(commits), ({ topic, partitions }) =>
        request
          .string(topic)
          .structs(partitions, ({ partition, offset, leaderEpoch, metadata }) =>
            request.int32(partition).int64(offset).int32(leaderEpoch).string(metadata),
          ),
      );
    },
    read(response, throttled) {
      throttled(response.int32());
      response.structs(() => {
        const what = `The commit of group "${groupId}" on topic "${response.string()}"`;
        response.structs(() => check(response.skip(4).int16(), what));
      });
    },
  });
}
