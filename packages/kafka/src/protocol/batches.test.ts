import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import decodeWithKafkajs from 'kafkajs/src/protocol/recordBatch/v0/decoder.js';
import { expect, it } from 'vitest';
import { readBatches, recordsOf, writeBatch } from './batches.ts';
import { decompress, GZIP } from './compression.ts';
import { Decoder } from './internals.ts';
import { detach, headersOf, keyOf } from './records.ts';

const bytes = fc.option(fc.uint8Array({ maxLength: 300 }).map((array) => Buffer.from(array)));
const record = fc.record(
  {
    timestamp: fc.integer({ min: 0, max: 2 ** 42 }),
    key: bytes,
    value: bytes,
    headers: fc.array(fc.tuple(fc.string({ unit: 'grapheme' }), bytes), { maxLength: 3 }),
  },
  { noNullPrototype: true },
);
const records = fc.array(record, { minLength: 1 });
const seeded = { seed: 1, numRuns: 50 };

it('reads what it writes, and ignores a batch that is cut off', async () => {
  const property = fc.asyncProperty(records, fc.boolean(), fc.nat(), async (written, compress, cut) => {
    const batch = writeBatch(written, compress);
    const { batches: fetched, next } = await readBatches(
      Buffer.concat([batch, batch.subarray(0, cut % batch.length)]),
      0,
      [],
    );
    const read = recordsOf(fetched);
    const fields = read.map(detach).map((each) => ({
      timestamp: each.timestamp,
      key: keyOf(each),
      value: each.value,
      headers: headersOf(each),
    }));
    expect(fields).toEqual(written);
    expect(next).toBe(written.length);
  });
  await fc.assert(property, seeded);
});

it('writes what kafkajs reads', async () => {
  const property = fc.asyncProperty(records, fc.boolean(), async (written, compress) => {
    const { records: read } = await decodeWithKafkajs(new Decoder(writeBatch(written, compress)));
    expect(read).toMatchObject(
      written.map(({ key, value, timestamp }) => ({ key, value, timestamp: String(timestamp) })),
    );
  });
  await fc.assert(property, seeded);
});

it('refuses the record format of Kafka 0.10', async () => {
  const batch = writeBatch([{ timestamp: 0, key: null, value: 'old', headers: [] }]).fill(1, 16, 17);
  await expect(readBatches(batch, 0, [])).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});

it('reads up to a batch that is damaged anywhere under its CRC, and then refuses it', async () => {
  const property = fc.asyncProperty(records, fc.boolean(), fc.nat(), async (written, compress, where) => {
    const [sound, damaged] = [writeBatch(written, compress), writeBatch(written, compress)];
    damaged[17 + (where % (damaged.length - 17))] ^= 1;
    expect((await readBatches(Buffer.concat([sound, damaged]), 0, [], 'a-0')).next).toBe(written.length);
    await expect(readBatches(damaged, 0, [], 'a-0')).rejects.toThrow(/Offset 0 of a-0 is in a damaged batch/);
  });
  await fc.assert(property, seeded);
});

it('leaves the rest of a fetch that inflates far for the next read', async () => {
  const batch = writeBatch([{ timestamp: 0, key: null, value: Buffer.alloc(9 << 20), headers: [] }], true);
  const batches = [0, 1, 2].map((offset) => Buffer.from(batch).fill(offset, 7, 8));
  const { batches: fetched, next } = await readBatches(Buffer.concat(batches), 0, []);
  const read = recordsOf(fetched);
  expect([read.map(({ offset }) => offset), next]).toEqual([[0, 1], 2]);
});

it('refuses a batch that inflates past the limit', async () => {
  const members = Buffer.concat(new Array(257).fill(gzipSync(Buffer.alloc(1 << 20))));
  // A frame with a window of 128 KiB, and blocks that each repeat one byte that many times.
  const runs = Buffer.from(`28b52ffd0038${'02001000'.repeat(2048)}03001000`, 'hex');
  await expect(decompress(GZIP, members)).rejects.toThrow(/256 MiB/);
  await expect(decompress(4, runs)).rejects.toThrow(/256 MiB \(The output is too large/);
});
