import { unzipSync } from 'node:zlib';
import { asBuffer } from '@redeliver/core/internal';
import { decompress as unzstd } from 'fzstd';
import { decompressFrameSync as unlz4 } from 'lz4-napi';
import { MAX_BODY_BYTES } from './limits.ts';

const MAX_INFLATED_BYTES = 16 * MAX_BODY_BYTES;

const LZ4_MAGIC = 0x184d2204;
const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK_BYTES = 128 * 1024;
/** What every decoder should support. Ours moves the whole window for each block. */
const ZSTD_WINDOW_BYTES = 8 * 1024 * 1024;

// Neither library takes a limit, so these read the headers of a frame's blocks for the most that it can inflate to.
// They give `Infinity` unless the bytes are exactly one frame.

function lz4Bound(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  const blockBytes = 2 ** (8 + 2 * (frame.readUInt8(5) >> 4));
  const [blockChecksum, contentSize, checksum] = [flags & 0x10 && 4, flags & 0x08 && 8, flags & 0x04 && 4];
  let at = 7 + contentSize;
  let bound = 0;
  for (let header = frame.readInt32LE(at); header !== 0; header = frame.readInt32LE(at)) {
    const size = header & 0x7fffffff;
    bound += header < 0 ? size : Math.min(255 * size, blockBytes);
    at += 4 + size + blockChecksum;
  }
  return at + 4 + checksum === frame.length ? bound : Number.POSITIVE_INFINITY;
}

function zstdBound(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  const hasWindow = (flags & 0x20) === 0;
  const usesDictionary = (flags & 0x03) !== 0;
  if (usesDictionary || (hasWindow && 2 ** (10 + frame.readUInt8(5) / 8) > ZSTD_WINDOW_BYTES)) {
    return Number.POSITIVE_INFINITY;
  }
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(!hasWindow);
  let at = 5 + Number(hasWindow) + sizeBytes;
  const declared = frame.subarray(at - sizeBytes, at).reduceRight((size, byte) => size * 256 + byte, 0);
  let bound = 0;
  for (let isLast = false; !isLast; ) {
    const header = frame.readUIntLE(at, 3);
    const [size, isRun] = [header >> 3, (header & 0b110) === 0b010];
    isLast = (header & 1) === 1;
    bound += Math.max(size, ZSTD_BLOCK_BYTES);
    at += 3 + (isRun ? 1 : size);
  }
  return at + (flags & 0x04) === frame.length ? Math.max(bound, declared) : Number.POSITIVE_INFINITY;
}

/** The proxy calls every compressed body GZIP, so its first bytes tell the codec. `undefined` if damaged or too large. */
export function inflate(body: Uint8Array): Uint8Array | undefined {
  const bytes = asBuffer(body);
  try {
    const magic = bytes.readUInt32LE(0);
    if (magic === LZ4_MAGIC) return lz4Bound(bytes) <= MAX_INFLATED_BYTES ? unlz4(bytes) : undefined;
    if (magic === ZSTD_MAGIC) return zstdBound(bytes) <= MAX_INFLATED_BYTES ? unzstd(bytes) : undefined;
    return unzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES });
  } catch {
    return undefined;
  }
}
