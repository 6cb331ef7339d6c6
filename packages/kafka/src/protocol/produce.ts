import type { Connection } from '../connection.ts';
import { Encoder } from './internals.ts';

const VERSION = 7;
const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 20_000;

/** Stores one batch a partition on all replicas that are in sync, and resolves to each partition's error code. */
export async function produce(
  leader: Connection,
  topic: string,
  batches: readonly (readonly [partition: number, batch: Buffer])[],
): Promise<Map<number, number>> {
  const request = new Encoder(batches.reduce((bytes, [, batch]) => bytes + batch.length + 8, 512));
  request.writeString(null).writeInt16(ALL_REPLICAS).writeInt32(REPLICATION_TIMEOUT_MS);
  request.writeInt32(1).writeString(topic).writeInt32(batches.length);
  for (const [partition, batch] of batches) request.writeInt32(partition).writeBytes(batch);

  const response = await leader.exchange('Produce', VERSION, request);
  const errorCodes = new Map<number, number>();
  response.readArray(() => {
    response.readString();
    response.readArray(() => {
      errorCodes.set(response.readInt32(), response.readInt16());
      response.forward(24); // base offset, append time and first offset
    });
  });
  return errorCodes;
}
