import { asBuffer } from '@redeliver/core/internal';

const M = 0x5bd1e995;
const SEED = 0x9747b28c;

/** The partition that Kafka's Java client picks for a key: its murmur2 hash. kafkajs's goes through BigInt, and is slow. */
export function partitionFor(given: string | Uint8Array, partitions: number): number {
  const key = typeof given === 'string' ? Buffer.from(given) : asBuffer(given);
  const whole = key.length & ~3;
  let hash = SEED ^ key.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(key.readInt32LE(at), M);
    hash = Math.imul(hash, M) ^ Math.imul(word ^ (word >>> 24), M);
  }
  if (whole < key.length) hash = Math.imul(hash ^ key.readUIntLE(whole, key.length - whole), M);
  hash = Math.imul(hash ^ (hash >>> 13), M);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
