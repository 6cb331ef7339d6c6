import type { Connection } from '../connection.ts';
import { check } from '../errors.ts';
import { type Batches, readBatches } from './batches.ts';
import { hasTopicId, type PartitionInfo } from './metadata.ts';
import { nameOf } from './requests.ts';

export interface FetchTarget {
  /** The broker refuses the fetch if the topic's id or the leader's epoch is no longer this. */
  readonly info: PartitionInfo;
  readonly offset: number;
  /** The first partition that has records gives a whole batch even if that is larger. */
  readonly maxBytes: number;
}

export interface Fetched<W> {
  readonly wanted: W;
  readonly errorCode: number;
  read(): Promise<Batches>;
}

/** From Kafka 3.1 a fetch names topics by their ids. */
const BY_ID = 13;
export const FETCH_BY_NAME = 11;
const READ_COMMITTED = 1;
const NONE = -1;
const RESPONSE_BYTES = 8 * 2 ** 20;

/** Waits up to `waitMs` for committed records. The broker fills its response in the order of `wanted`. */
export function fetch<W extends FetchTarget>(
  leader: Connection,
  wanted: readonly W[],
  waitMs: number,
): Promise<Fetched<W>[]> {
  return leader.rawRequest({
    api: 'Fetch',
    versions: wanted.every(({ info }) => hasTopicId(info)) ? [BY_ID, FETCH_BY_NAME] : [FETCH_BY_NAME],
    flexibleFrom: 12,
    blocksMs: waitMs,
    write(request) {
      const byId = request.version === BY_ID;
      // Replica, wait, least and most bytes, isolation, and no fetch session.
      request.int32(NONE).int32(waitMs).int32(1).int32(RESPONSE_BYTES).int8(READ_COMMITTED).int32(0).int32(NONE);
      request.structs(wanted, ({ info, offset, maxBytes }) => {
        (byId ? request.topicId(info.topicId) : request.string(info.topic)).length(1);
        request.int32(info.partition).int32(info.leaderEpoch).int64(offset);
        // The epoch last fetched and the log's start are for replicas.
        (byId ? request.int32(NONE) : request).int64(NONE).int32(maxBytes).endStruct();
      });
      // No topics to forget, and no rack.
      request.length(0).string('');
    },
    read(response, throttled) {
      const byId = response.version === BY_ID;
      throttled(response.int32());
      check(response.int16(), 'A fetch');
      const keyOf = ({ topic, topicId, partition }: PartitionInfo) =>
        nameOf({ topic: byId ? topicId : topic, partition });
      const byKey = new Map(wanted.map((each) => [keyOf(each.info), each]));
      const topics = response.skip(4).structs(() => {
        const topic = byId ? response.topicId() : response.string();
        return response.structs(() => {
          const asked = byKey.get(nameOf({ topic, partition: response.int32() })) as W;
          const errorCode = response.int16();
          response.skip(24); // last, stable and first offsets
          const aborted = response.structs(() => ({
            producerId: response.int64(),
            firstOffset: Number(response.int64()),
          }));
          const bytes = response.skip(4).bytes(); // after the preferred replica
          return {
            wanted: asked,
            errorCode,
            read: () => readBatches(bytes, asked.offset, aborted, nameOf(asked.info)),
          };
        });
      });
      return topics.flat();
    },
  });
}
