import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { RedeliverError } from '@redeliver/core/driver';
import { unlz4 } from '@redeliver/core/internal';
import { Decompress } from 'fzstd';
import snappy from 'snappyjs';

export const GZIP = 1;

/** Far above what a producer buffers for one batch. */
const LARGEST_BYTES = 256 * 2 ** 20;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java frames snappy in blocks, each after its length. Other clients write one bare block. */
async function unsnappy(bytes: Buffer): Promise<Buffer> {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return snappy.uncompress(bytes, LARGEST_BYTES);
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES, room = LARGEST_BYTES; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32BE(at);
    const block = snappy.uncompress(bytes.subarray(at + 4, end), room);
    blocks.push(block);
    room -= block.length;
    at = end;
  }
  return Buffer.concat(blocks);
}

async function unzstd(bytes: Buffer): Promise<Buffer> {
  const blocks: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((block) => {
    size += block.length;
    if (size > LARGEST_BYTES) throw new RangeError('The output is too large.');
    blocks.push(block);
  });
  stream.push(bytes, true);
  return Buffer.concat(blocks);
}

/** By the number in a batch's attributes. */
const CODECS: Record<number, (bytes: Buffer) => Promise<Buffer>> = {
  [GZIP]: (bytes) => promisify(gunzip)(bytes, { maxOutputLength: LARGEST_BYTES }),
  2: unsnappy,
  3: async (bytes) => unlz4(bytes, LARGEST_BYTES),
  4: unzstd,
};

export async function decompress(codec: number, bytes: Buffer): Promise<Buffer> {
  const inflate = CODECS[codec];
  if (!inflate)
    throw new RedeliverError('UNSUPPORTED', `A batch has compression ${codec}. Use gzip, snappy, lz4 or zstd.`);
  return inflate(bytes).catch((cause) => {
    const problem = `A batch is damaged, or inflates to more than ${LARGEST_BYTES / 2 ** 20} MiB (${cause.message})`;
    throw new RedeliverError('UNSUPPORTED', `${problem}. Move the group's offset past it.`, { cause });
  });
}
