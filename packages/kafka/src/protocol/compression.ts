import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { asBuffer, RedeliverError } from '@redeliver/core/driver';

export const GZIP = 1;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java frames snappy in blocks, each after its length. Other clients write one bare block. */
async function unsnappy(bytes: Buffer): Promise<Buffer> {
  const { uncompressSync } = await import('snappy');
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompressSync(bytes) as Buffer;
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(uncompressSync(bytes.subarray(at + 4, end)) as Buffer);
    at = end;
  }
  return Buffer.concat(blocks);
}

/** By the number in a batch's attributes. A codec is loaded when the first batch needs it. */
const CODECS: Record<number, (bytes: Buffer) => Promise<Buffer>> = {
  [GZIP]: promisify(gunzip),
  2: unsnappy,
  3: async (bytes) => (await import('lz4-napi')).decompressFrameSync(bytes),
  4: async (bytes) => asBuffer((await import('fzstd')).decompress(bytes)),
};

export function decompress(codec: number, bytes: Buffer): Promise<Buffer> {
  const inflate = CODECS[codec];
  if (inflate) return inflate(bytes);
  throw new RedeliverError('UNSUPPORTED', `A batch has compression ${codec}. Use gzip, snappy, lz4 or zstd.`);
}
