import { unzipSync } from 'node:zlib';
import { asBuffer, LZ4_MAGIC, unlz4 } from '@redeliver/core/internal';
import { decompress as unzstd } from 'fzstd';
import { MAX_BODY_BYTES } from './limits.ts';

const MAX_INFLATED_BYTES = 16 * MAX_BODY_BYTES;

const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK_BYTES = 128 * 1024;
/** What every decoder should support. Ours moves the whole window for each block. */
const ZSTD_WINDOW_BYTES = 8 * 1024 * 1024;

/** The library takes no limit, so this reads the most that one frame can inflate to. Several frames give `Infinity`. */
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
    if (magic === LZ4_MAGIC) return unlz4(bytes, MAX_INFLATED_BYTES);
    if (magic === ZSTD_MAGIC) return zstdBound(bytes) <= MAX_INFLATED_BYTES ? unzstd(bytes) : undefined;
    return unzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES });
  } catch {
    return undefined;
  }
}
