import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { compressFrameSync } from 'lz4-napi';
import { expect, it } from 'vitest';
import { inflate } from './compression.ts';

const MIB = 2 ** 20;
const hex = (text: string) => Buffer.from(text, 'hex');
/** A Zstandard frame whose every block is 128 KiB of one byte. */
const runs = (blocks: number, header = '0038') => hex(`28b52ffd${header}${'0200102e'.repeat(blocks - 1)}0300102e`);

it('reads LZ4 frames with and without checksums', () => {
  const property = fc.property(
    fc.uint8Array(),
    fc.boolean(),
    fc.boolean(),
    (bytes, contentChecksum, blockChecksums) => {
      const body = Buffer.concat([bytes, bytes, bytes]);
      expect(inflate(compressFrameSync(body, { contentChecksum, blockChecksums }))).toEqual(body);
    },
  );
  fc.assert(property, { seed: 1 });
});

it('reads Zstandard frames that state their size, and those that do not', () => {
  expect(inflate(runs(32))?.length).toBe(4 * MIB);
  expect(inflate(runs(32, 'a000004000'))?.length).toBe(4 * MIB);
});

it.each([
  ['gzip', () => gzipSync(Buffer.alloc(65 * MIB), { level: 1 })],
  ['LZ4', () => compressFrameSync(Buffer.alloc(65 * MIB))],
  ['Zstandard', () => runs(513)],
  ['Zstandard in several frames', () => Buffer.concat([runs(300), runs(300)])],
  ['Zstandard with a stated size', () => runs(1, 'a000000040')],
  ['Zstandard with a large window', () => runs(1, '00a0')],
])('leaves alone what would take over 64 MiB: %s', (_, body) => {
  expect(inflate(body())?.length).toBeUndefined();
});

it('leaves alone a frame that is cut short', () => {
  for (const frame of [runs(3), compressFrameSync('some text')]) {
    for (let length = 0; length < frame.length; length++) expect(inflate(frame.subarray(0, length))).toBeUndefined();
  }
});
