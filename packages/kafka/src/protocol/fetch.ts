import type { Connection } from '../connection.ts';
import { check } from '../errors.ts';
import { Encoder } from './internals.ts';
import { type Batches, readBatches } from './records.ts';
import { nameOf, type TopicPartition } from './requests.ts';

export interface Wanted extends TopicPartition {
  readonly offset: number;
  /** The first partition that has records gives a whole batch even if that is larger. */
  readonly maxBytes: number;
}

export interface Fetched<W> {
  readonly wanted: W;
  readonly errorCode: number;
  read(): Promise<Batches>;
}

const VERSION = 11;
const READ_COMMITTED = 1;
const NONE = -1;
const RESPONSE_BYTES = 8 * 2 ** 20;

/** Waits up to `waitMs` for committed records. The broker fills its answer in the order of `wanted`. */
export async function fetch<W extends Wanted>(
  leader: Connection,
  wanted: readonly W[],
  waitMs: number,
): Promise<Fetched<W>[]> {
  // Replica, wait, least and most bytes, isolation, and no fetch session.
  const request = new Encoder().writeInt32(NONE).writeInt32(waitMs).writeInt32(1).writeInt32(RESPONSE_BYTES);
  request.writeInt8(READ_COMMITTED).writeInt32(0).writeInt32(NONE).writeInt32(wanted.length);
  for (const { topic, partition, offset, maxBytes } of wanted) {
    request.writeString(topic).writeInt32(1);
    request.writeInt32(partition).writeInt32(NONE).writeInt64(offset).writeInt64(NONE).writeInt32(maxBytes);
  }
  // No topics to forget, and no rack.
  const response = await leader.exchange('Fetch', VERSION, request.writeInt32(0).writeString(''), waitMs);

  response.forward(4); // throttle time
  check(response.readInt16(), 'A fetch');
  response.forward(4); // session
  const byName = new Map(wanted.map((each) => [nameOf(each), each]));
  const topics = response.readArray(() => {
    const topic = response.readString();
    return response.readArray(() => {
      const asked = byName.get(nameOf({ topic, partition: response.readInt32() })) as W;
      const errorCode = response.readInt16();
      response.forward(24); // last, stable and first offsets
      const aborted = response.readArray(() => ({
        producerId: response.readInt64(),
        firstOffset: Number(response.readInt64()),
      }));
      response.forward(4); // preferred replica
      const bytes = response.readBytes() ?? Buffer.alloc(0);
      return { wanted: asked, errorCode, read: () => readBatches(bytes, asked.offset, aborted) };
    });
  });
  return topics.flat();
}
