import { groupBy } from '@redeliver/core/internal';
import { check, topicNamed } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import { leaderOf, NO_EPOCH, type PartitionInfo } from './metadata.ts';
import { byTopic, nameOf } from './requests.ts';

/** The offset of a partition's first record, and the one after its last. */
export interface OffsetRange extends PartitionInfo {
  readonly start: number;
  readonly end: number;
}

const EARLIEST = -2;
const LATEST = -1;
const AS_CONSUMER = -1;

/** A `stable` end is before the first transaction that is still open. */
export async function offsetRangesOf(
  cluster: Cluster,
  partitions: readonly PartitionInfo[],
  end: 'stable' | 'last',
): Promise<OffsetRange[]> {
  const list = async (timestamp: number): Promise<Map<string, number>> => {
    const offsets = new Map<string, number>();
    const requests = Array.from(groupBy(partitions, leaderOf), async ([leader, led]) => {
      const topics = byTopic(led.map((each) => ({ ...each, timestamp })));
      const isolationLevel = end === 'stable' ? 1 : 0;
      const { responses } = await cluster.shared(leader).request('ListOffsets', { isolationLevel, topics });
      for (const { topic, partitions } of responses) {
        for (const { partition, offset, errorCode } of partitions) {
          check(errorCode, topicNamed(topic));
          offsets.set(nameOf({ topic, partition }), Number(offset));
        }
      }
    });
    await Promise.all(requests);
    return offsets;
  };
  const [starts, ends] = await Promise.all([list(EARLIEST), list(LATEST)]);
  return partitions.map((each) => ({
    ...each,
    start: starts.get(nameOf(each)) ?? 0,
    end: ends.get(nameOf(each)) ?? 0,
  }));
}

/** The end offset of a leader epoch in the current log, and the epoch of the record before it. */
export interface EpochEnd {
  readonly offset: number;
  readonly epoch: number;
}

/**
 * Detects log truncation. If a consumer has read further in `epoch` than that epoch now reaches, the log has lost
 * records, and new records may have their offsets. `undefined` if the leader cannot tell.
 */
export async function epochEndOf(cluster: Cluster, info: PartitionInfo, epoch: number): Promise<EpochEnd | undefined> {
  if (epoch === NO_EPOCH) return undefined;
  const { topic, partition, leaderEpoch } = info;
  return cluster.shared(leaderOf(info)).rawRequest({
    api: 'OffsetForLeaderEpoch',
    versions: [3],
    write(request) {
      request.int32(AS_CONSUMER).length(1).string(topic).length(1).int32(partition).int32(leaderEpoch).int32(epoch);
    },
    read(response, throttled) {
      throttled(response.int32());
      response.skip(4).string(); // one topic
      check(response.skip(4).int16(), topicNamed(topic)); // one partition
      const end = { epoch: response.skip(4).int32(), offset: Number(response.int64()) };
      return end.offset < 0 ? undefined : end;
    },
  });
}
