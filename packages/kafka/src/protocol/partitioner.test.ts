import fc from 'fast-check';
import kafkajs, { type PartitionMetadata } from 'kafkajs';
import { expect, it } from 'vitest';
import { partitionFor } from './partitioner.ts';

it("agrees with kafkajs's port of the Java partitioner", () => {
  const theirs = kafkajs.Partitioners.DefaultPartitioner();
  const property = fc.property(fc.uint8Array(), fc.integer({ min: 1, max: 50 }), (bytes, count) => {
    const partitionMetadata = Array.from({ length: count }, (_, partitionId) => ({ partitionId }) as PartitionMetadata);
    const key = Buffer.from(bytes);
    expect(partitionFor(key, count)).toBe(theirs({ topic: 't', partitionMetadata, message: { key, value: null } }));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
